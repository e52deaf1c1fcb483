//! One comment per key, edited in place. The rules are the same on every forge.

use serde::{Deserialize, Serialize};

use super::fingerprint;
use super::http::{Error, Http, Result};
use crate::model::Status;
use crate::output::markdown::{self, Budget, Templates};
use crate::settings::CommentWhen;
use crate::view::View;

const MARKER: (&str, &str) = ("<!-- debrief ", " -->");
/// GitHub's limit. GitLab would take more, but nobody would read it.
const MAX_BYTES: usize = 65_536;
const EXPLAINED_FAILURES: usize = 10;

pub struct Comment {
    pub id: u64,
    pub author: String,
    pub body: String,
}

/// A pull or merge request's conversation.
pub trait Thread {
    /// Every comment that [`is_marked`], on any page, oldest first.
    fn marked(&self) -> Result<Vec<Comment>>;
    /// The token's user, spelled as `Comment::author`.
    fn me(&self) -> Result<String>;
    /// Sends one request and never repeats it.
    fn create(&self, body: &str) -> Result<()>;
    fn edit(&self, id: u64, body: &str) -> Result<()>;
}

/// Which run wrote a comment. It is hidden in the first line.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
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
    fn read(body: &str) -> Option<Self> {
        serde_json::from_str(body.strip_prefix(MARKER.0)?.split_once(MARKER.1)?.0).ok()
    }

    fn may_replace(&self, other: &Self) -> bool {
        if self.run != other.run {
            return self.run > other.run || self.commit == other.commit;
        }
        match self.attempt.cmp(&other.attempt) {
            order if order.is_ne() && self.job == other.job => order.is_gt(),
            // Two legs share a key, and the green one must not hide the red one.
            _ => self.status != Status::Pass || other.status == Status::Pass,
        }
    }
}

pub fn is_marked(body: &str) -> bool {
    body.starts_with(MARKER.0)
}

pub fn publish(
    thread: &dyn Thread,
    http: &Http,
    stamp: Stamp,
    when: CommentWhen,
    view: &View,
    templates: &Templates,
) -> Result<()> {
    // Hashed, so that no text of theirs can end the marker.
    let [key, commit, job] = [&stamp.key, &stamp.commit, &stamp.job].map(|text| fingerprint(text));
    let stamp = Stamp {
        key,
        commit,
        job,
        status: view.verdict.status,
        ..stamp
    };
    let marker = format!("{}{}{}\n\n", MARKER.0, serde_json::json!(stamp), MARKER.1);
    let budget = Budget {
        bytes: MAX_BYTES - marker.len(),
        items: EXPLAINED_FAILURES,
    };
    let body = marker
        + &markdown::condensed(view, templates, budget)
            .map_err(|error| Error::Other(error.to_string()))?;
    let may_create = when == CommentWhen::Always || stamp.status != Status::Pass;

    let (mut attempt, mut unanswered) = (1, None);
    loop {
        // After a failed attempt this also finds a comment that was created even so.
        let sent = match (own_comment(thread, &stamp.key)?, unanswered) {
            (Some((comment, theirs)), _)
                if comment.body.trim_end() == body.trim_end() || !stamp.may_replace(&theirs) =>
            {
                return Ok(());
            }
            (Some((comment, _)), _) => match thread.edit(comment.id, &body) {
                // Someone deleted it meanwhile.
                Err(error) if error.is(&[404]) && attempt == 1 => thread.create(&body),
                result => return result,
            },
            (None, _) if !may_create => return Ok(()),
            // The server may still be at work on it, and a second one would stay for ever.
            (None, Some(error)) => return Err(error),
            (None, None) => thread.create(&body),
        };
        match sent {
            Err(error) if http.pause_to_retry(&error, attempt) => {
                unanswered = matches!(error, Error::NoAnswer(_)).then_some(error)
            }
            result => return result,
        }
        attempt += 1;
    }
}

/// Anyone can paste the marker, so the author must be us too.
fn own_comment(thread: &dyn Thread, key: &str) -> Result<Option<(Comment, Stamp)>> {
    let stamped = thread
        .marked()?
        .into_iter()
        .filter_map(|comment| Stamp::read(&comment.body).map(|stamp| (comment, stamp)));
    let mut with_key = stamped.filter(|(_, stamp)| stamp.key == key).peekable();
    if with_key.peek().is_none() {
        return Ok(None);
    }
    let me = thread.me()?;
    Ok(with_key.find(|(comment, _)| comment.author == me))
}
