//! Asks for all that a run is compared with, at once.

use futures::join;

use super::session::{Session, Target};
use crate::ci::Permission;
use crate::host::Change;
use crate::http;
use crate::model::{Diff, Ending, EndingSource, Input};
use crate::stored::Baseline;

#[derive(Default)]
pub struct Fetched {
    pub job: Option<Job>,
    /// With its own paths, not yet the root's.
    pub diff: Input<Diff>,
    pub baseline: Input<Baseline>,
    /// How the job has gone so far.
    pub ending: Option<Ending>,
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

pub async fn everything(session: &Session<'_>) -> Fetched {
    let ci = &session.ci;
    let job = ci.job();
    let key = session.settings.key.as_ref().unwrap_or(&job.key);
    let change = ci.change().await;
    log::debug!("the key is {key:?}, and the change is {change:?}");
    let known_change = change.as_ref().ok().and_then(Option::as_ref);
    let (diff, baseline, ending) = join!(
        diff(session, &change),
        baseline(session, key, known_change),
        ending(session),
    );
    let commit = job.commit.as_deref();
    Fetched {
        job: Some(Job {
            project: job.project.clone(),
            key: key.clone(),
            commit: job.commit.clone(),
            url: job.url.clone(),
            files_url: commit.and_then(|commit| ci.host().files_url(commit)),
        }),
        diff,
        baseline,
        ending,
        target: Some(Target {
            key: key.clone(),
            change,
        }),
    }
}

async fn diff(session: &Session<'_>, change: &http::Result<Option<Change>>) -> Input<Diff> {
    let diff = match change {
        _ if session.settings.diff.is_some() => return Input::NotWanted,
        Ok(None) => return Input::NotWanted,
        Ok(Some(change)) => session.ci.host().diff(change).await,
        Err(error) => Err(error.clone()),
    };
    let fix = session.ci.how_to_grant(Permission::ReadDiff);
    diff.map_err(|error| error.advised(fix)).into()
}

async fn baseline(session: &Session<'_>, key: &str, change: Option<&Change>) -> Input<Baseline> {
    if session.settings.baseline.is_some() {
        return Input::NotWanted;
    }
    let folder = &session.settings.output;
    session.ci.fetch_baseline(key, change, folder).await
}

async fn ending(session: &Session<'_>) -> Option<Ending> {
    if session.settings.test_outcome.is_some() {
        return None;
    }
    Some(Ending {
        outcome: session.ci.earlier_steps().await?,
        source: EndingSource::JobStatus { step: None },
    })
}
