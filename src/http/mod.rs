//! HTTP with bounds on time, retries and size. It knows no forge.

mod client;
mod error;
mod message;
mod transport;

pub use client::Http;
pub use error::{Advised, Error, Result};
pub use message::{Reply, Request, encoded, with_query};
pub use transport::{Transport, no_answer, read_reply};
