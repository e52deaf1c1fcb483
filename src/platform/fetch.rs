//! Asks for all that a run is compared with, at once.
//!
//! A request costs more than reading most reports does, so nothing waits for an answer that it does
//! not need. On GitHub a pull request takes three round trips here:
//!
//! ```text
//! 1. the merge's parents   the list of baselines      the comments   the token's user
//! 2. the diff              where the chosen one is
//! 3.                       its archive
//! ```

use std::collections::BTreeSet;

use futures::join;

use super::page::{self, Started};
use super::session::Session;
use super::target::Target;
use crate::ci::{Key, Permission};
use crate::host::{Change, OwnComment};
use crate::http;
use crate::model::{Diff, Digest, Ending, Input};
use crate::stored::Baseline;

#[derive(Default)]
pub struct Fetched {
    pub job: Option<Job>,
    /// With its own paths, not yet the root's.
    pub diff: Input<Diff>,
    pub baseline: Input<Baseline>,
    /// How the job has gone so far.
    pub ending: Option<Ending>,
    /// The tests that failed when this job tested this commit before.
    pub failed_earlier: BTreeSet<Digest>,
    pub target: Option<Target>,
}

/// What a report says of the job.
pub struct Job {
    pub project: Option<String>,
    /// Names the comment and the baseline.
    pub key: String,
    /// The commit that was tested.
    pub commit: Option<String>,
    pub url: Option<String>,
    /// Where the tested commit's files can be read.
    pub files_url: Option<String>,
}

/// The comment, and what it remembers that bears on this run.
struct Memory {
    comment: OwnComment,
    failed: BTreeSet<Digest>,
}

pub async fn everything(session: &Session<'_>) -> Fetched {
    let ci = &session.ci;
    let (key, change) = join!(key(session), ci.change());
    log::debug!("the key is {:?}, and the change is {change:?}", key.name);
    let known_change = change.as_ref().ok().and_then(Option::as_ref);
    let (diff, baseline, memory, ending, page) = join!(
        diff(session, &change),
        baseline(session, &key, known_change),
        memory(session, &key, known_change),
        ending(session),
        start_page(session, &key, known_change),
    );
    let (comment, failed_earlier) = match memory {
        Some(Memory { comment, failed }) => (Some(comment), failed),
        None => Default::default(),
    };
    let job = ci.job();
    let commit = job.commit.as_deref();
    Fetched {
        job: Some(Job {
            project: job.project.clone(),
            key: key.name.clone(),
            commit: job.commit.clone(),
            url: job.url.clone(),
            files_url: commit.and_then(|commit| ci.host().files_url(commit)),
        }),
        diff,
        baseline,
        ending,
        target: Some(Target {
            key,
            change,
            comment,
            page,
            failed: failed_earlier.iter().copied().collect(),
        }),
        failed_earlier,
    }
}

async fn key(session: &Session<'_>) -> Key {
    match &session.settings.key {
        Some(name) => Key::new(name),
        None => session.ci.default_key().await,
    }
}

/// A fault here is left to publishing, which asks again.
async fn memory(session: &Session<'_>, key: &Key, change: Option<&Change>) -> Option<Memory> {
    let conversation = session.conversation(change?, key)?;
    let comment = conversation.find().await.ok()??;
    let mut failed = BTreeSet::new();
    if conversation.stamp.repeats(&comment.stamp) {
        failed.clone_from(&comment.stamp.failed);
    }
    Some(Memory { comment, failed })
}

async fn diff(session: &Session<'_>, change: &http::Result<Option<Change>>) -> Input<Diff> {
    let diff = match change {
        _ if session.settings.diff.is_some() => return Input::NotWanted,
        Ok(None) => return Input::NotWanted,
        Ok(Some(change)) => session.ci.host().diff(change).await,
        Err(error) if session.may_ignore(error) => return Input::NotWanted,
        Err(error) => Err(error.clone()),
    };
    let fix = session.ci.how_to_grant(Permission::ReadDiff);
    diff.map_err(|error| error.advised(fix)).into()
}

async fn baseline(session: &Session<'_>, key: &Key, change: Option<&Change>) -> Input<Baseline> {
    if session.settings.baseline.is_some() {
        return Input::NotWanted;
    }
    let folder = &session.settings.output;
    session.ci.fetch_baseline(key, change, folder).await
}

async fn start_page(session: &Session<'_>, key: &Key, change: Option<&Change>) -> Option<Started> {
    change?.number?;
    Some(page::start(session, key).await)
}

async fn ending(session: &Session<'_>) -> Option<Ending> {
    if session.settings.test_outcome.is_some() {
        return None;
    }
    session.ci.earlier_steps().await
}
