//! All that a verdict rests on.

use crate::model::{Comparison, Ending, Evidence};

pub struct Facts<'a> {
    pub evidence: &'a Evidence,
    pub comparison: &'a Comparison,
    /// `None` where nothing but the reports tells how the tests ended.
    pub ending: Option<&'a Ending>,
}
