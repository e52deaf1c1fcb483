//! Where debrief runs: what it can ask there, and where it publishes.
//!
//! This joins a CI system and its host to the pipeline, and is where async code ends. What cannot be
//! fetched is a line in the report. What cannot be published is a warning, and changes no status.

mod fetch;
mod outputs;
mod page;
mod publish;
mod renumber;
mod session;
mod target;

use std::io;

pub use fetch::{Fetched, Job};
pub use target::Target;

use session::Session;

use crate::ci::Checkout;
use crate::diff;
use crate::env::Env;
use crate::model::{Evidence, Input, Kind, Problem};
use crate::output::markdown::Templates;
use crate::paths;
use crate::repo::Repo;
use crate::secrets::Secrets;
use crate::settings::Settings;
use crate::stored::Baseline;
use crate::view::View;

pub struct Platform<'a> {
    settings: &'a Settings,
    /// `None` outside CI, where nothing touches the network.
    session: Option<Session<'a>>,
}

impl<'a> Platform<'a> {
    /// Opens no connection yet.
    pub fn detect(env: &'a Env, settings: &'a Settings, repo: &Repo) -> io::Result<Self> {
        let root = &settings.root;
        let checkout = Checkout {
            folder: paths::work_tree(root).unwrap_or(root).into(),
            commit: repo.head_commit(),
        };
        let session = Session::detect(env, settings, checkout)?;
        Ok(Self { settings, session })
    }

    /// Runs `work` while it waits for the answers. A diff or a baseline that the settings name is
    /// read from disk instead.
    pub fn fetch_during<T: Send>(&self, work: impl FnOnce() -> T + Send) -> (Fetched, T) {
        let settings = self.settings;
        let read_named = || {
            let diff = settings.diff.as_deref().map(diff::read);
            let baseline = settings.baseline.as_deref().map(Baseline::read);
            (
                diff.map_or(Input::NotWanted, Input::from),
                baseline.map_or(Input::NotWanted, Input::from),
            )
        };
        std::thread::scope(|scope| {
            // A thread of its own, so that the waiting takes no worker from the reading. It must not
            // use rayon: on one core the only worker is this thread, which will wait for it. It must not
            // use rayon: with one core, the only worker is this thread, which waits for it below.
            let fetching = self
                .session
                .as_ref()
                .map(|session| scope.spawn(|| session.block_on(fetch::everything(session))));
            let ((diff, baseline), result) = rayon::join(read_named, work);
            let mut fetched = match fetching.map(|thread| thread.join()) {
                Some(Ok(fetched)) => fetched,
                Some(Err(panic)) => std::panic::resume_unwind(panic),
                None => Fetched::default(),
            };
            fetched.diff = diff.or_else(|| fetched.diff);
            fetched.baseline = baseline.or_else(|| fetched.baseline);
            (fetched, result)
        })
    }

    /// Adds what only the CI system knows: which reports were lost on their way to this job.
    pub fn audit(&self, mut evidence: Evidence) -> Evidence {
        let Some(session) = &self.session else {
            return evidence;
        };
        for problem in &mut evidence.problems {
            if let Problem::NoReport { hint, .. } = problem {
                *hint = session.ci.why_reports_may_be_missing();
            }
        }
        let reports = evidence.reports.iter();
        let test_reports: Vec<_> = reports
            .filter(|report| report.kind == Kind::Tests)
            .map(|report| self.settings.root.join(&report.path))
            .collect();
        session.http.start_phase();
        let overwritten = session.block_on(session.ci.overwritten(&test_reports));
        evidence.problems.extend(overwritten);
        evidence
    }

    pub fn publish(
        &self,
        target: Option<Target>,
        view: &View,
        templates: &Templates,
        secrets: &Secrets,
    ) {
        if let (Some(session), Some(target)) = (&self.session, target) {
            let publishing = publish::everything(session, target, view, templates, secrets);
            session.block_on(publishing);
        }
    }
}
