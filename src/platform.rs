//! Where debrief runs: what it can ask there, and where it publishes.

pub use crate::forge::Job;

use crate::diff;
use crate::env::Env;
use crate::forge::{self, Forge};
use crate::model::{Diff, Ending, EndingSource, Input};
use crate::output::markdown::Templates;
use crate::repo::Repo;
use crate::secrets::Secrets;
use crate::settings::Settings;
use crate::stored::Baseline;
use crate::view::View;

pub struct Platform<'a> {
    settings: &'a Settings,
    forge: Option<Box<dyn Forge + 'a>>,
}

/// What a run is compared with. What the settings name wins over what the platform has.
pub struct Fetched {
    pub job: Option<Job>,
    /// With its own paths, not yet the root's.
    pub diff: Input<Diff>,
    pub baseline: Input<Baseline>,
    /// How the job has gone so far.
    pub ending: Option<Ending>,
}

impl<'a> Platform<'a> {
    /// Opens no connection yet.
    pub fn detect(env: &'a Env, settings: &'a Settings, repo: &Repo) -> Self {
        Self {
            settings,
            forge: forge::detect(env, settings, repo),
        }
    }

    /// Runs `work` too, at the same time where it can.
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
        let ((diff, baseline), result) = rayon::join(read_named, work);
        let forge = self.forge.as_deref();
        let earlier_steps = match forge {
            Some(forge) if settings.test_outcome.is_none() => forge.earlier_steps(),
            _ => None,
        };
        let fetched = Fetched {
            job: forge.map(|forge| forge.job().clone()),
            diff: diff.or_else(|| forge.map_or(Input::NotWanted, Forge::diff)),
            baseline: baseline.or_else(|| forge.map_or(Input::NotWanted, Forge::baseline)),
            ending: earlier_steps.map(|outcome| Ending {
                outcome,
                source: EndingSource::JobStatus { step: None },
            }),
        };
        (fetched, result)
    }

    pub fn publish(&self, view: &View, templates: &Templates, secrets: &Secrets) {
        if let Some(forge) = &self.forge {
            forge::publish(&**forge, view, templates, secrets);
        }
    }
}
