//! What all the reports of one run may not exceed together.

use std::fmt;

use crate::text::grouped;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunLimit {
    Reports,
    Cases,
    /// A line that several reports state counts once.
    Lines,
}

impl RunLimit {
    pub fn most(self) -> usize {
        match self {
            Self::Reports => 100_000,
            Self::Cases => 5_000_000,
            Self::Lines => 20_000_000,
        }
    }
}

impl fmt::Display for RunLimit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let unit = match self {
            Self::Reports => "reports",
            Self::Cases => "test cases",
            Self::Lines => "measured lines",
        };
        write!(f, "{} {unit}", grouped(self.most()))
    }
}
