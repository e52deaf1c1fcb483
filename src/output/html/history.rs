//! The last runs, for the plots, and each test's record in them.

use std::io;

use serde::Serialize;

use super::blocks::Block;
use crate::model::{History, Ratio, Records};
use crate::view::{View, phrases};

#[derive(Default, Serialize)]
struct Run<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    commit: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lines: Option<Ratio>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failed: Option<usize>,
}

pub fn blocks(view: &View) -> io::Result<Vec<Block>> {
    let runs = runs(&view.handover.history);
    if runs.len() < 2 {
        return Ok(Vec::new());
    }
    Ok(vec![Block::pack("history", &runs)?])
}

fn runs(history: &History) -> Vec<Run<'_>> {
    // Of the runs of the first release, only the coverage is known.
    let measured = history.runs.iter().filter(|run| run.lines.is_some());
    let older = history.coverage.len().saturating_sub(measured.count());
    let older = history.coverage[..older].iter().map(|lines| Run {
        lines: lines.measured(),
        ..Run::default()
    });
    let recorded = history.runs.iter().map(|run| Run {
        commit: run.commit.as_deref().map(phrases::short_commit),
        time: jiff::Timestamp::from_second(run.time)
            .ok()
            .map(|time| time.strftime("%-d %b").to_string()),
        lines: run.lines.and_then(Ratio::measured),
        failed: (run.tests > 0).then_some(run.failed),
    });
    older.chain(recorded).collect()
}

/// Empty until the history has more than this one run.
pub fn records(view: &View) -> Records<'_> {
    let history = &view.handover.history;
    Records::new((runs(history).len() > 1).then_some(history))
}
