//! The binary, driven as a user drives it. One file per feature.

#![allow(
    clippy::expect_used,
    clippy::panic,
    clippy::unwrap_used,
    reason = "a test stops at its first surprise"
)]

mod baseline;
#[cfg(unix)]
mod command;
mod counting;
mod coverage;
mod diff;
mod discovery;
mod explanations;
mod folder;
mod forgiveness;
mod formats;
mod gates;
mod github;
mod gitlab;
mod grouping;
mod history;
mod hostile;
mod html;
mod life;
mod locations;
mod mapping;
mod monorepo;
mod outputs;
mod packaging;
mod patch;
mod properties;
mod sbom;
mod secrets;
mod settings;
mod stand_in;
mod support;
mod templates;
mod this_run;
mod verdict;
