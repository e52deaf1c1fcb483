//! GitHub, for the repository `acme/shop`.

mod api;
mod runner;

pub use api::{Artifact, BOT, GitHub, TOKEN, changed, pull};
pub use runner::{Finished, Step, job_context};
