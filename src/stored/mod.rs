//! What debrief leaves on disk and meets again: the outputs' names, and the baseline.

mod baseline;
pub mod format;
pub mod line_map;
pub mod names;

pub use baseline::{Baseline, MAX_FILE_BYTES, Unusable};
