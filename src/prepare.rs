//! Brings together all that a run is judged on: its reports, how its tests ended, the diff and the baseline.

use anyhow::Result;

use crate::compare::{self, Carried};
use crate::env::Env;
use crate::model::{Diff, Ending, Evidence, Input};
use crate::platform::{Platform, Target};
use crate::repo::Repo;
use crate::settings::Settings;
use crate::stored::Baseline;
use crate::view::About;
use crate::{about, collect, diff};

pub struct Prepared {
    pub about: About,
    /// With the coverage of the components that did not run.
    pub evidence: Evidence,
    pub carried: Carried,
    pub ending: Option<Ending>,
    /// With paths from the root.
    pub diff: Input<Diff>,
    pub baseline: Input<Baseline>,
    /// Where to publish; `None` outside a CI system that debrief knows.
    pub target: Option<Target>,
    /// False where the checkout is not the commit that was tested.
    pub trusts_source: bool,
}

/// An `ending` that the user's command or setting gives wins over the CI job's.
pub fn prepare(
    settings: &Settings,
    env: &Env,
    repo: &Repo,
    platform: &Platform,
    ending: Option<Ending>,
) -> Result<Prepared> {
    let (fetched, collected) = platform.fetch_during(|| collect::read(settings, repo));
    let about = about::about(settings, env, repo, fetched.job.as_ref())?;
    let ending = ending.or(fetched.ending);
    let diff = fetched
        .diff
        .and_then(|diff| diff::place(diff, repo, settings.diff.is_some()));
    let evidence = collected?.finish(ending.as_ref(), about.commit.as_deref());
    let evidence = compare::mark_flakes(platform.audit(evidence), &fetched.failed_earlier);
    let (evidence, carried) =
        compare::carry_forward(evidence, fetched.baseline.found(), diff.found(), repo);
    Ok(Prepared {
        trusts_source: repo
            .head_commit()
            .is_none_or(|head| about.commit == Some(head)),
        about,
        evidence,
        carried,
        ending,
        diff,
        baseline: fetched.baseline,
        target: fetched.target,
    })
}
