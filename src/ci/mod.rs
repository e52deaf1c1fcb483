//! The CI system: the job, its summary, outputs, annotations and artifacts.
//!
//! This is where a runner's variables are read. Nothing here renders a report or decides a status.

mod github;
mod gitlab;
mod interface;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub use interface::{Checkout, Ci, Key, NotStored, Output, Permission, Upload};

use crate::env::Env;
use crate::http::Http;

/// Where runners keep a private certificate authority.
const CERTIFICATE_VARIABLES: [&str; 2] = ["CI_SERVER_TLS_CA_FILE", "NODE_EXTRA_CA_CERTS"];

/// A client that trusts what the runner trusts.
pub fn http(env: &Env, timeout: Duration) -> Http {
    let files = CERTIFICATE_VARIABLES
        .iter()
        .filter_map(|name| env.get(name).map(PathBuf::from));
    Http::new(timeout, files.collect())
}

/// Opens no connection yet.
pub fn detect<'a>(env: &'a Env, http: &Arc<Http>, checkout: Checkout) -> Option<Box<dyn Ci + 'a>> {
    if env.is_true("GITHUB_ACTIONS") {
        Some(Box::new(github::Actions::new(env, http, checkout)))
    } else if env.is_true("GITLAB_CI") {
        Some(Box::new(gitlab::Pipeline::new(env, http)))
    } else {
        None
    }
}
