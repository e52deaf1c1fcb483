//! debrief turns a CI job's reports into one verdict. Each stage takes values and returns one:
//!
//! ```text
//! collect -> explain -> compare -> judge -> view -> write, publish
//! ```
//!
//! The binary is the product. What is public here serves it, the tests and the fuzzers.

mod about;
mod ci;
mod collect;
mod command;
mod compare;
mod console;
pub mod diff;
mod ecosystems;
mod embed;
mod env;
mod explain;
mod files;
mod grammar;
mod host;
mod http;
mod licenses;
pub mod model;
mod output;
mod paths;
mod platform;
pub mod readers;
mod repo;
mod secrets;
pub mod settings;
mod stored;
mod text;
mod trial;
mod verdict;
mod view;

use std::ffi::OsString;

use anyhow::Result;

use compare::Base;
use env::Env;
pub use explain::Explainer;
use model::{Ending, RunRecord, Status};
use output::markdown::Templates;
pub use output::results::schema as results_schema;
use platform::Platform;
use repo::Filters;
pub use repo::{Repo, checkout_below};
pub use secrets::Secrets;
use settings::{HtmlSource, Settings};
use verdict::{Facts, Policy};
use view::View;

/// Runs debrief, and returns its exit code.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let env = Env::capture();
    let secrets = Secrets::new(env.iter());
    let result = match settings::resolve(arguments, &env) {
        Ok(settings) => run(&settings, &env, &secrets),
        Err(settings::Error::Usage(usage)) => {
            let _ = usage.print();
            return usage.exit_code() as u8;
        }
        Err(error) => Err(error.into()),
    };
    result.unwrap_or_else(|error| {
        console::remark(&secrets.scrubbed(&format!("{error:#}")));
        Status::Error.exit_code()
    })
}

fn run(settings: &Settings, env: &Env, secrets: &Secrets) -> Result<u8> {
    if settings.verbose {
        console::show_log(env);
        settings.log_sources();
    }
    let filters = Filters::new(
        &settings.exclude,
        &settings.ignore_coverage,
        &settings.root,
        &settings.here,
    )?;
    let ending = Ending::of(command::run(settings, secrets), settings.test_outcome);
    let repo = Repo::open(&settings.root).with_filters(filters);
    let platform = Platform::detect(env, settings, &repo)?;
    let (fetched, collected) = platform.fetch_during(|| collect::read(settings, &repo, secrets));
    let about = about::about(settings, env, &repo, fetched.job.as_ref())?;
    let ending = ending.or(fetched.ending);
    let evidence = platform.audit(collected?.finish(ending.as_ref(), about.commit.as_deref()));
    let diff = fetched
        .diff
        .and_then(|diff| diff::place(diff, &repo, settings.diff.is_some()));
    let evidence = compare::mark_flakes(evidence, &fetched.failed_earlier);
    let (evidence, carried) =
        compare::carry_forward(evidence, fetched.baseline.found(), diff.found(), &repo);

    let trusts_source = repo
        .head_commit()
        .is_none_or(|head| about.commit == Some(head));
    let explainer = Explainer {
        repo: &repo,
        secrets,
        diff: diff.found(),
        trusts_source,
    };
    let failures = explainer.failures(&evidence);
    let causes = explain::group(&evidence, &failures);
    let target = fetched
        .target
        .map(|target| target.remembering(&evidence, &failures));
    let base = Base {
        diff: &diff,
        baseline: &fetched.baseline,
        carried,
    };
    let run = RunRecord::at(about.commit.clone(), about.time);
    let comparison = compare::compare(&evidence, &failures, base, &repo, run);
    let facts = Facts {
        evidence: &evidence,
        failures: &failures,
        comparison: &comparison,
        ending: ending.as_ref(),
        is_in_ci: fetched.job.is_some() || env.is_true("CI"),
    };
    let mut verdict = verdict::judge(&facts, &Policy::new(settings, about.time));
    let mut view = View::new(
        about,
        evidence,
        (failures, causes),
        comparison,
        &verdict,
        secrets,
    );

    if settings.html {
        let wanted = settings.html_source.unwrap_or(match fetched.job {
            Some(_) => HtmlSource::Changed,
            None => HtmlSource::All,
        });
        let embeds = embed::read(&view, &repo, wanted, trusts_source);
        view = view.with_embeds(embeds, secrets);
    }

    let replaced = settings
        .templates
        .as_ref()
        .map(|folder| trial::templates(folder, &view));
    let templates = match replaced {
        Some(Ok(templates)) => templates,
        Some(Err(fault)) => {
            verdict = verdict.with_error(fault);
            view = view.with_verdict(&verdict, secrets);
            Templates::new(None)?
        }
        None => Templates::new(None)?,
    };
    output::write(&view, &templates, settings)?;
    console::print(&output::terminal::render(&view), env);
    platform.publish(target, &view, &templates, secrets);
    // The process is about to end, and freeing a million cases one by one takes time.
    std::mem::forget((view, fetched.baseline, repo));
    Ok(verdict.exit_code())
}
