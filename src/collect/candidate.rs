//! A file that may be one of this job's reports.

use std::path::PathBuf;

use crate::readers::Claim;
use crate::repo::GitPath;

pub struct Candidate {
    /// Relative to the root.
    pub path: String,
    pub disk: PathBuf,
    pub claim: Claim,
    /// For a file that the search found in a checkout.
    pub in_git: Option<GitPath>,
    /// Indices into `Settings::reports` of those that led here.
    pub asked_by: Vec<usize>,
}

impl Candidate {
    /// The user named this very file, so none of the search's rules apply to it.
    pub fn is_named(&self) -> bool {
        self.claim == Claim::Named
    }
}
