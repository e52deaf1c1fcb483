//! Flags, action inputs and `debrief.toml`, merged into one checked [`Settings`].
//!
//! Each source gives a layer of values by name. A flag wins over an input, an input over the file,
//! and the file over the default. One set of rules checks them all, so `--fail-on Never`,
//! `fail-on: Never` and `fail-on = "Never"` cannot come to mean different things.

mod check;
mod error;
mod file;
mod flags;
mod inputs;
mod kind;
mod layer;
mod list;
mod places;
mod resolve;
mod root;
mod schema;
mod tables;

pub use error::Error;
pub use file::FILE_NAME;
pub use list::{CommentWhen, DEFAULT_OUTPUT, FailOn, HtmlSource, Settings};
pub use places::Places;
pub use resolve::resolve;
pub use schema::config_schema;
pub use tables::{Components, CoverageGates, Folder, IdGlob, Quarantine};
