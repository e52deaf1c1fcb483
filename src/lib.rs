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
mod prepare;
pub mod readers;
mod repo;
mod secrets;
#[cfg(test)]
mod seeded;
pub mod settings;
mod stored;
mod text;
mod trial;
mod verdict;
mod view;
mod write_up;

use std::ffi::OsString;

use anyhow::Result;

use compare::Base;
use env::Env;
pub use explain::Explainer;
use model::{Ending, RunRecord, Status};
pub use output::results::schema as results_schema;
use platform::Platform;
use prepare::Prepared;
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
    let run = prepare::prepare(settings, env, &repo, &platform, ending)?;
    let Prepared {
        about,
        evidence,
        trusts_source,
        ..
    } = run;
    let secrets = &secrets.sparing(evidence.package_names());

    let diff = run.diff.found();
    let explainer = Explainer {
        repo: &repo,
        secrets,
        diff,
        trusts_source,
    };
    let failures = explainer.failures(&evidence);
    let causes = explain::group(&evidence, &failures);
    let target = run
        .target
        .map(|target| target.remembering(&evidence, &failures));

    let base = Base {
        diff: &run.diff,
        baseline: &run.baseline,
        carried: run.carried,
    };
    let record = RunRecord::at(about.commit.clone(), about.time);
    let comparison = compare::compare(&evidence, &failures, base, &repo, record);

    let facts = Facts {
        evidence: &evidence,
        failures: &failures,
        comparison: &comparison,
        ending: run.ending.as_ref(),
        is_in_ci: target.is_some() || env.is_true("CI"),
    };
    let verdict = verdict::judge(&facts, &Policy::new(settings, about.time));

    let mut view = View::new(
        about, evidence, failures, causes, comparison, &verdict, secrets,
    );
    if settings.html {
        let usual = if target.is_some() {
            HtmlSource::Changed
        } else {
            HtmlSource::All
        };
        let embeds = embed::read(
            &view,
            &repo,
            settings.html_source.unwrap_or(usual),
            trusts_source,
        );
        view = view.with_embeds(embeds, secrets);
    }
    let written = write_up::write_up(verdict, view, settings, secrets)?;
    console::print(&output::terminal::render(&written.view), env);
    platform.publish(target, &written.view, &written.templates, secrets);
    let exit_code = written.verdict.exit_code();
    // The process is about to end, and freeing a million cases one by one takes time.
    std::mem::forget((written, run.baseline, repo));
    Ok(exit_code)
}
