//! The source files of the page. A report could name `.env`, so only tracked files are read.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::files;
use crate::repo::{File, Repo};
use crate::settings::HtmlSource;
use crate::view::{NotEmbedded, SourceFile, View};

const BUDGET_MIB: usize = 128;

/// Why a file is listed. The budget is spent in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Interest {
    Failure,
    Changed,
    Measured,
    /// Measured, at a path that is not the repository's.
    Foreign,
}

pub fn read(view: &View, repo: &Repo, wanted: HtmlSource, trusts_source: bool) -> Vec<SourceFile> {
    let permitted = |path, interest| {
        if wanted == HtmlSource::None {
            return Err(NotEmbedded::NotWanted);
        }
        let file = match repo.file(path) {
            Some(file) if interest != Interest::Foreign => file,
            _ => return Err(NotEmbedded::Outside),
        };
        if wanted == HtmlSource::Changed && interest == Interest::Measured {
            Err(NotEmbedded::Unchanged)
        } else if !file.is_tracked() {
            Err(NotEmbedded::Untracked)
        } else if !trusts_source {
            Err(NotEmbedded::OtherCommit)
        } else {
            Ok(file)
        }
    };
    let mut listed = Vec::from_iter(interests(view));
    listed.sort_by_key(|(_, interest)| *interest);
    let mut room = BUDGET_MIB << 20;
    let chosen = listed.into_iter().map(|(path, interest)| {
        let file = permitted(path, interest).and_then(|file| {
            let size =
                files::regular_size(&repo.root.join(path)).or(Err(NotEmbedded::Unreadable))?;
            room = room
                .checked_sub(size)
                .ok_or(NotEmbedded::OverBudget(BUDGET_MIB))?;
            Ok(file)
        });
        (path, file)
    });
    let mut chosen: Vec<_> = chosen.collect();
    chosen.sort_unstable_by_key(|(path, _)| *path);
    let sources = chosen.into_par_iter();
    sources.map(|(path, file)| source(path, file)).collect()
}

fn source(path: &str, file: Result<File, NotEmbedded>) -> SourceFile {
    let text = file.and_then(|file| file.read().ok_or(NotEmbedded::Unreadable));
    if let Err(omission) = &text {
        log::debug!("report.html does not hold {path}: {omission}");
    }
    SourceFile {
        path: path.into(),
        text,
    }
}

/// A changed file that is not source, such as a lock file, is not among them.
fn interests(view: &View) -> BTreeMap<&str, Interest> {
    let mut interests = BTreeMap::new();
    for file in view.coverage.iter().flat_map(|coverage| &coverage.files) {
        let path = file.detail.path.as_str();
        let interest = if !file.in_repository {
            Interest::Foreign
        } else if view.added_lines.contains_key(path) {
            Interest::Changed
        } else {
            Interest::Measured
        };
        interests.insert(path, interest);
    }
    for file in view.patch.iter().flat_map(|patch| &patch.files) {
        interests.insert(&file.path, Interest::Changed);
    }
    for file in view.changes.iter().flat_map(|all| &all.coverage.lost) {
        interests.insert(&file.path, Interest::Changed);
    }
    for failure in &view.failures {
        let explanation = &failure.explanation;
        let suspect = explanation.suspect.iter().map(|suspect| &suspect.location);
        for location in explanation.location.iter().chain(suspect) {
            interests.insert(&location.path, Interest::Failure);
        }
    }
    interests
}
