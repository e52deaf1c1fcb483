//! Reports that are a project's test data, and no result of its tests.
//!
//! A tracked `junit.xml` is one for as long as its content is the index's; once a run overwrites it,
//! it is a report. Build tools copy fixtures into their output, so an untracked copy is one too.
//! Telling takes a hash of the content, so this is asked only of files that look like reports.

use super::candidate::Candidate;
use super::names;
use crate::model::Omission;

pub fn omission_of(candidate: &Candidate, size: usize) -> Option<Omission> {
    let in_git = candidate.in_git.as_ref()?;
    if candidate.is_named() {
        return None;
    }
    if in_git.is_tracked() {
        if in_git.is_unchanged(&candidate.disk, size) {
            return Some(Omission::Tracked);
        }
        log::debug!("{} is tracked, but was overwritten", candidate.path);
        return None;
    }
    let original = in_git.original(&candidate.disk, size, names::may_be_report)?;
    log::debug!("{} has the content of {original}", candidate.path);
    Some(Omission::CopyOfTracked)
}
