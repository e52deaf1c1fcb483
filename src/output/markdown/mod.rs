//! Markdown: `latest.md`, and its condensed form for comments and job summaries.
//!
//! The files beside this one make the values that the templates are given. Their names are public:
//! `docs/templates.md` lists them, and users' templates rely on them.

mod changes;
mod components;
mod condensed;
mod coverage;
mod dependencies;
pub mod escape;
mod latest;
mod lists;
mod overview;
mod templates;

pub use condensed::{Budget, condensed};
pub use latest::latest;
pub use templates::{Templates, Watch};
