//! What fetching hands on to publishing.

use super::page::Started;
use crate::ci::Key;
use crate::host::{Change, OwnComment, Stamp};
use crate::http;
use crate::model::{Digest, Evidence, Failure};

pub struct Target {
    pub(super) key: Key,
    pub(super) change: http::Result<Option<Change>>,
    /// As it was when the run began.
    pub(super) comment: Option<OwnComment>,
    /// The tests that have failed on this commit, those of earlier attempts first.
    pub(super) failed: Vec<Digest>,
    /// Only a pull request starts its upload so early.
    pub(super) page: Option<Started>,
}

impl Target {
    /// Lets the comment remember these failures for the next attempt.
    pub fn remembering(mut self, evidence: &Evidence, failures: &[Failure]) -> Self {
        let keys = failures
            .iter()
            .filter_map(|failure| evidence.key(failure.case));
        let digests = keys.map(|key| key.digest());
        self.failed.extend(digests.take(Stamp::MAX_FAILED));
        self
    }
}
