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
use model::{Ending, Problem, RunRecord, Status};
use output::markdown::Templates;
pub use output::results::schema as results_schema;
use platform::Platform;
use repo::Filters;
pub use repo::Repo;
pub use secrets::Secrets;
use settings::{HtmlSource, Places, Settings};
use verdict::{Facts, Policy};
use view::View;

/// Runs debrief, and returns its exit code.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let env = Env::capture();
    let secrets = Secrets::new(env.iter());
    let arguments = Vec::from_iter(arguments);
    let result = match settings::resolve(&arguments, &env) {
        Ok(settings) => run(&settings, &env, &secrets),
        // `--help` and `--version`.
        Err(settings::Error::Usage(answer)) if !answer.use_stderr() => {
            let _ = answer.print();
            return 0;
        }
        Err(error) => {
            if let Some(places) = Places::despite_errors(&arguments, &env) {
                output::withdraw(&places);
            }
            Err(error.into())
        }
    };
    result.unwrap_or_else(|error| {
        match error.downcast_ref() {
            Some(settings::Error::Usage(usage)) => _ = usage.print(),
            _ => console::remark(&secrets.scrubbed(&format!("{error:#}"))),
        }
        Status::Error.exit_code()
    })
}

fn run(settings: &Settings, env: &Env, secrets: &Secrets) -> Result<u8> {
    if settings.verbose {
        console::show_log(env);
        settings.log_sources();
    }
    output::withdraw(&Places::of(settings));
    let filters = Filters::new(
        &settings.exclude,
        &settings.ignore_coverage,
        &settings.root,
        &settings.here,
    )?;
    let ending = Ending::of(command::run(settings, secrets), settings.test_outcome);
    let repo = Repo::open(&settings.root).with_filters(filters);
    let secrets = &secrets.sparing(repo.own_names());
    let platform = Platform::detect(env, settings, &repo)?;
    let (fetched, collected) = platform.fetch_during(|| collect::read(settings, &repo, secrets));
    let about = about::about(settings, env, &repo, fetched.job.as_ref())?;
    let ending = ending.or(fetched.ending);
    let evidence = platform.audit(collected?.finish(ending.as_ref(), about.commit.as_deref()));
    let packages = evidence.sbom.iter().flat_map(|sbom| &sbom.packages);
    let secrets = &secrets.sparing(packages.map(|package| &*package.name));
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
    if let Err(fault) = output::write(&view, &templates, settings) {
        let fault = format!("{fault:#}");
        verdict = verdict.with_error(Problem::OutputUnwritten { fault });
        view = view.with_verdict(&verdict, secrets);
        // The terminal and the forge tell of the fault, even if no file can.
        let _ = output::write_what_can_be(&view, &templates, settings);
    }
    console::print(&output::terminal::render(&view), env);
    platform.publish(target, &view, &templates, secrets);
    // The process is about to end, and freeing a million cases one by one takes time.
    std::mem::forget((view, fetched.baseline, repo));
    Ok(verdict.exit_code())
}
