//! Which run wrote a comment, hidden in its first line:
//!
//! ```text
//! <!-- debrief {"attempt":1,"commit":"9f2c41d07a3e","failed":[3128432319],"run":100,…} -->
//! ```
//!
//! Later releases read it, so a new field needs a default. Names are held as their fingerprints,
//! so that no text of a user's can end the marker.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::model::{Digest, Status};

const OPENING: &str = "<!-- debrief ";
const CLOSING: &str = " -->";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Stamp {
    pub key: String,
    /// The head of the pull request.
    pub commit: String,
    /// Forges number their runs in the order in which they start.
    pub run: u64,
    pub attempt: u64,
    /// The job that `attempt` counts for, where each job has its own count.
    pub job: String,
    pub status: Status,
    /// The run of a push tests another tree than the pull request's own. The first release did not
    /// say which it was.
    pub of_push: Option<bool>,
    /// The tested commit and the job that tested it.
    pub tested: String,
    /// The tests that have failed there, in any attempt so far.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub failed: BTreeSet<Digest>,
}

impl Stamp {
    /// Each takes up to 11 bytes. Where more tests than this fail, flakiness is not the reason.
    pub const MAX_FAILED: usize = 200;

    pub(super) fn read(body: &str) -> Option<Self> {
        let (json, _) = body.strip_prefix(OPENING)?.split_once(CLOSING)?;
        serde_json::from_str(json).ok()
    }

    /// The start of the comment. Without the blank line, what follows would not be rendered.
    pub(super) fn marker(&self) -> String {
        format!("{OPENING}{}{CLOSING}\n\n", serde_json::json!(self))
    }

    /// Whether `other` is of the same job on the same commit, at another time.
    pub fn repeats(&self, other: &Self) -> bool {
        self.tested == other.tested && (self.run != other.run || self.attempt != other.attempt)
    }

    /// Adds to the failed tests, as far as there is room.
    pub fn remember(&mut self, failed: impl IntoIterator<Item = Digest>) {
        for digest in failed {
            if self.failed.len() == Self::MAX_FAILED {
                break;
            }
            self.failed.insert(digest);
        }
    }

    pub(super) fn may_replace(&self, other: &Self) -> bool {
        if self.of_push == Some(true) {
            match other.of_push {
                Some(false) => return false,
                None if self.commit == other.commit => return false,
                _ => {}
            }
        }
        if self.run != other.run {
            return self.run > other.run || self.commit == other.commit;
        }
        if self.job == other.job && self.attempt != other.attempt {
            return self.attempt > other.attempt;
        }
        // Two legs share a key, and the green one must not hide the red one.
        self.status != Status::Pass || other.status == Status::Pass
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stamp(run: u64, commit: &str, status: Status) -> Stamp {
        Stamp {
            run,
            commit: commit.into(),
            status,
            ..Stamp::default()
        }
    }

    #[test]
    fn it_is_read_back_only_from_the_very_start() {
        let written = stamp(7, "a", Status::Fail);
        let body = written.marker() + "text";
        assert_eq!(Stamp::read(&body), Some(written));
        assert_eq!(Stamp::read(&format!("> {body}")), None);
    }

    #[test]
    fn an_older_run_replaces_only_a_comment_on_its_own_commit() {
        let newer = stamp(2, "b", Status::Fail);
        assert!(newer.may_replace(&stamp(1, "a", Status::Pass)));
        assert!(!stamp(1, "a", Status::Pass).may_replace(&newer));
        assert!(stamp(1, "b", Status::Pass).may_replace(&newer));
    }

    #[test]
    fn a_push_replaces_only_the_comment_of_a_push() {
        let of = |of_push, run, commit| Stamp {
            of_push,
            ..stamp(run, commit, Status::Fail)
        };
        let push = of(Some(true), 2, "b");
        assert!(push.may_replace(&of(Some(true), 1, "a")));
        assert!(!push.may_replace(&of(Some(false), 1, "a")));
        assert!(push.may_replace(&of(None, 1, "a")));
        assert!(!push.may_replace(&of(None, 1, "b")));
        assert!(of(Some(false), 1, "b").may_replace(&push));
    }

    #[test]
    fn a_pass_replaces_a_failure_of_its_run_only_as_a_retry() {
        let failed = stamp(1, "a", Status::Fail);
        let mut passed = stamp(1, "a", Status::Pass);
        assert!(!passed.may_replace(&failed));
        assert!(failed.may_replace(&passed));
        passed.attempt += 1;
        assert!(passed.may_replace(&failed));
        passed.job = "another".into();
        assert!(!passed.may_replace(&failed));
    }
}
