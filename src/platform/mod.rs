//! Where debrief runs: what it can ask there, and where it publishes.
//!
//! This joins a CI system and its host to the pipeline, and is where async code ends. Nothing here
//! changes the status: what cannot be fetched is a line in the report, and what cannot be published
//! is a warning.

mod fetch;
mod outputs;
mod publish;
mod session;

use std::io;

pub use fetch::{Fetched, Job};
pub use session::Target;

use session::Session;

use crate::diff;
use crate::env::Env;
use crate::model::Input;
use crate::output::markdown::Templates;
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
        let session = Session::detect(env, settings, repo.head_commit().as_deref())?;
        Ok(Self { settings, session })
    }

    /// Runs `work` while it waits for the answers. What the settings name is not asked for.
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
            // A thread of its own, so that the waiting takes no worker from the reading.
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

    pub fn publish(
        &self,
        target: Option<Target>,
        view: &View,
        templates: &Templates,
        secrets: &Secrets,
    ) {
        if let (Some(session), Some(target)) = (&self.session, &target) {
            let publisher = publish::Publisher {
                session,
                target,
                view,
                templates,
            };
            session.block_on(publisher.publish(secrets));
        }
    }
}
