//! Stateful stand-ins for the forges' APIs, on loopback. They follow the forges' documentation.

pub mod github;
pub mod gitlab;
mod message;
mod server;
pub mod tls;

pub use message::{Answer, Comment, sha};
pub use server::{Fault, Server};
