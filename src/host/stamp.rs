//! Which run wrote a comment, hidden in its first line:
//!
//! ```text
//! <!-- debrief {"attempt":1,"commit":"9f2c41d07a3e","job":"e3b0c44298fc","key":"5be1a7c0d912","run":100,"status":"fail"} -->
//! ```
//!
//! Later releases read it, so a new field needs a default. Names are held as their fingerprints,
//! so that no text of a user's can end the marker.

use serde::{Deserialize, Serialize};

use crate::model::Status;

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
    /// Whose attempts those are, where a forge counts them per job.
    pub job: String,
    pub status: Status,
}

impl Stamp {
    pub(super) fn read(body: &str) -> Option<Self> {
        let (json, _) = body.strip_prefix(OPENING)?.split_once(CLOSING)?;
        serde_json::from_str(json).ok()
    }

    /// The start of the comment. Without the blank line, what follows would not be rendered.
    pub(super) fn marker(&self) -> String {
        format!("{OPENING}{}{CLOSING}\n\n", serde_json::json!(self))
    }

    pub(super) fn may_replace(&self, other: &Self) -> bool {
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
