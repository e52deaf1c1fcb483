//! Bytes to model. A format is one file and one row of [`FORMATS`].
//!
//! Readers know nothing of the file system or the repository, and open nothing that a report names.

mod catalogue;
mod coverage;
mod excerpt;
mod format;
mod head;
mod json;
mod keys;
mod limits;
mod lines;
mod number;
mod pieces;
mod reject;
mod sbom;
mod source;
mod tests;
mod unsupported;
mod xml;

pub use catalogue::{FORMATS, is_conventional_name, recognise};
pub use format::{Format, Report};
pub use head::{Claim, Head};
pub use reject::Result;
pub use source::{Bytes, Source};
pub use tests::junit::TESTNG_COPY;

pub use crate::model::Rejection;
