//! debrief turns a CI job's reports into one verdict. Data flows one way, through one module per stage:
//!
//! ```text
//! discover -> readers -> gather -> explain -> change -> verdict -> report -> output, forge
//! ```
//!
//! The binary is the product. What is public here serves it, the tests and the fuzzers.

mod change;
mod console;
mod discover;
mod ecosystems;
mod env;
mod explain;
mod files;
mod forge;
mod gather;
pub mod model;
mod output;
mod paths;
pub mod readers;
mod repo;
mod report;
mod secrets;
pub mod settings;
mod text;
mod verdict;

use std::ffi::OsString;

use anyhow::{Context, Result};

use change::Baseline;
pub use change::Diff;
use env::Env;
pub use explain::Explainer;
use forge::Forge;
use gather::Gatherer;
use model::{Run, RunError, Status};
pub use repo::Repo;
use report::markdown::{self, Budget, Templates};
pub use report::results::schema as results_schema;
use report::{About, Subject};
pub use secrets::Secrets;
use settings::Settings;
use verdict::Circumstances;

/// Runs debrief, and returns its exit code.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let env = Env::capture();
    let secrets = Secrets::new(env.iter());
    let result =
        settings::resolve(arguments, &env).and_then(|settings| run(&settings, &env, &secrets));
    result.unwrap_or_else(|error| match error.downcast::<clap::Error>() {
        Ok(usage) => {
            let _ = usage.print();
            usage.exit_code() as u8
        }
        Err(error) => {
            console::remark(&secrets.scrubbed(&format!("{error:#}")));
            Status::Error as u8
        }
    })
}

fn run(settings: &Settings, env: &Env, secrets: &Secrets) -> Result<u8> {
    let repo = Repo::open(&settings.root);
    let forge = forge::detect(env, settings, &repo);
    let forge = forge.as_deref();
    let about = about(settings, env, &repo, forge)?;

    let search = rayon::join(|| repo.index_names(), || discover::search(settings, &repo)).1?;
    let gatherer = Gatherer {
        repo: &repo,
        secrets,
        retries: settings.retries,
    };
    let ((baseline, diff), (mut run, findings)) = rayon::join(
        || {
            (
                settings.baseline.as_deref().map(Baseline::read),
                settings.diff.as_deref().map(change::read_diff),
            )
        },
        || {
            gatherer.gather(
                &search.candidates,
                console::progress(search.candidates.len()),
            )
        },
    );
    let trusts_source = repo
        .head_commit()
        .is_none_or(|head| about.commit == Some(head));
    run.failures = Explainer {
        repo: &repo,
        secrets,
        trusts_source,
    }
    .failures(&run);

    let scrubbed = |cause: String| secrets.scrubbed(&cause).into_owned();
    let diff = diff
        .or_else(|| forge?.diff())
        .map(|diff| diff.map_err(scrubbed));
    let baseline = baseline
        .or_else(|| forge?.baseline())
        .map(|baseline| baseline.map_err(scrubbed));
    change::relate(&mut run, &repo, &diff, &baseline);
    run.causes = explain::group(&run);

    let diff_is_had = diff
        .as_ref()
        .map(|diff| diff.as_ref().map(drop).map_err(String::as_str));
    let earlier_steps = forge
        .filter(|_| settings.test_outcome.is_none())
        .and_then(Forge::earlier_steps);
    verdict::judge(
        &mut run,
        &Circumstances {
            settings,
            search: &search,
            findings: &findings,
            earlier_steps,
            diff: diff_is_had,
        },
    );

    let templates = working_templates(&mut run, settings, &about)?;
    let subject = Subject {
        run: &run,
        settings,
        about: &about,
    };
    output::write(&subject, &templates)?;
    console::print(&report::terminal::render(&subject), env);
    if let Some(forge) = forge {
        forge::publish(forge, &subject, &templates, secrets);
    }
    let exit_code = run.exit_code();
    // The process is about to end, and freeing a million cases one by one takes time.
    std::mem::forget((run, baseline, repo, search));
    Ok(exit_code)
}

fn about(settings: &Settings, env: &Env, repo: &Repo, forge: Option<&dyn Forge>) -> Result<About> {
    let fixed = env.get("SOURCE_DATE_EPOCH").map(|seconds| {
        seconds
            .parse()
            .ok()
            .and_then(|seconds| jiff::Timestamp::from_second(seconds).ok())
    });
    let job = forge.map(Forge::job);
    let folder_name = || {
        settings
            .root
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into()
    };
    let test_root = settings
        .test_root
        .as_ref()
        .map(|folder| paths::real(&settings.here.join(folder)));
    Ok(About {
        project: settings
            .project
            .clone()
            .or_else(|| job?.project.clone())
            .unwrap_or_else(folder_name),
        time: fixed
            .unwrap_or_else(|| Some(jiff::Timestamp::now()))
            .context("SOURCE_DATE_EPOCH takes the seconds since 1970")?,
        commit: job
            .and_then(|job| job.commit.clone())
            .or_else(|| repo.head_commit()),
        test_root: test_root
            .map(|folder| paths::relative(&settings.root, &folder))
            .unwrap_or_default(),
        root_in_work_tree: repo.path_in_work_tree(),
        key: job.map(|job| job.key.clone()),
        run_url: job.and_then(|job| job.url.clone()),
        files_url: job.and_then(|job| job.files_url.clone()),
    })
}

/// A broken template makes the run an error, and the built-in ones say so.
fn working_templates(run: &mut Run, settings: &Settings, about: &About) -> Result<Templates> {
    let Some(folder) = &settings.templates else {
        return Templates::new(None);
    };
    let tried = Templates::new(Some(folder)).and_then(|templates| {
        let subject = Subject {
            run,
            settings,
            about,
        };
        markdown::latest(&subject, &templates)?;
        markdown::condensed(
            &subject,
            &templates,
            Budget {
                bytes: usize::MAX,
                items: 10,
            },
        )?;
        Ok(templates)
    });
    tried.or_else(|fault| {
        let message = format!(
            "The templates cannot be used: {}.",
            text::shorten(&format!("{fault:#}"), 300)
        );
        verdict::add_error(
            run,
            RunError::new("report.template", message, "Mend that, or unset templates."),
            settings.fail_on,
        );
        Templates::new(None)
    })
}
