//! The diff and the baseline: did this change make things worse?

mod baseline;
mod compare;
mod dependencies;
mod diff;
mod history;
mod patch;

use std::path::Path;

pub use baseline::{Baseline, MAX_FILE_BYTES};
pub use diff::Diff;

use crate::files;
use crate::model::Run;
use crate::repo::Repo;

/// Something that was to be had, or the reason why it was not.
pub type Wanted<T> = Option<Result<T, String>>;

pub fn read_diff(path: &Path) -> Result<Diff, String> {
    let bytes = if path == "-" {
        files::read_all(std::io::stdin(), 0, diff::MAX_BYTES)
    } else {
        files::read(path, diff::MAX_BYTES)
    };
    let diff = bytes
        .map_err(|error| error.to_string())
        .and_then(|bytes| Diff::parse(&files::decode(&bytes)));
    diff.map_err(|cause| {
        format!(
            "{}: {cause}",
            path.file_name().unwrap_or_default().display()
        )
    })
}

/// Adds to a run all that a diff and a baseline tell, or a line each on why they cannot.
pub fn relate(run: &mut Run, repo: &Repo, diff: &Wanted<Diff>, baseline: &Wanted<Baseline>) {
    match diff {
        Some(Ok(diff)) => patch::apply(run, &diff.within(repo)),
        Some(Err(cause)) => run
            .notes
            .push(format!("No diff, so no patch coverage: {cause}.")),
        None => {}
    }
    let usable = baseline
        .as_ref()
        .and_then(|baseline| baseline.as_ref().ok());
    if let Some(Err(cause)) = baseline {
        run.notes
            .push(format!("No baseline to compare with: {cause}."));
    }
    if let Some(baseline) = usable {
        run.comparison = Some(compare::compare(run, baseline));
        compare::mark_failures(run, baseline);
    }
    run.history = history::carry_forward(run, usable);
}
