//! Remarks on lines of the code, the most useful first.

use std::ops::RangeInclusive;

use super::{Subject, headline};
use crate::paths;
use crate::text::shorten;

pub struct Annotation {
    pub is_error: bool,
    /// From the top of the work tree.
    pub file: Option<String>,
    pub lines: Option<RangeInclusive<u32>>,
    pub title: String,
    pub message: String,
}

/// At most `limit` errors, and as many warnings.
pub fn of(Subject { run, about, .. }: &Subject, limit: usize) -> Vec<Annotation> {
    let file = |path: &str| Some(paths::join(&about.root_in_work_tree, path));
    let general = |title: &str, message| Annotation {
        is_error: true,
        file: None,
        lines: None,
        title: title.into(),
        message,
    };
    let errors = run
        .errors
        .iter()
        .map(|error| general(&error.id, error.full_message()));
    let gates = run
        .gates
        .iter()
        .filter(|gate| gate.applied && !gate.passed)
        .map(|gate| general(gate.name, gate.message.clone()));
    let failures = run.causes.iter().map(|cause| {
        let failure = &run.failures[cause.tests[0]];
        let location = failure.explanation.location.as_ref();
        let reach = headline::reach(run, cause)
            .into_iter()
            .map(|phrase| format!(" · {phrase}"));
        Annotation {
            is_error: true,
            file: location.and_then(|location| file(&location.path)),
            lines: location
                .and_then(|location| location.line)
                .map(|line| line..=line),
            title: [shorten(&failure.id, 200).into_owned()]
                .into_iter()
                .chain(reach)
                .collect(),
            message: failure.explanation.labelled(),
        }
    });
    let gaps = run.patch.iter().flat_map(|patch| &patch.gaps);
    let mut uncovered: Vec<_> = gaps
        .flat_map(|gap| gap.uncovered.iter().map(move |lines| (&gap.path, lines)))
        .collect();
    uncovered.sort_by_key(|(_, lines)| std::cmp::Reverse(lines.end() - lines.start()));
    let uncovered = uncovered.into_iter().map(|(path, lines)| Annotation {
        is_error: false,
        file: file(path),
        lines: Some(lines.clone()),
        title: "Not covered".into(),
        message: match (lines.start(), lines.end()) {
            (start, end) if start == end => format!("No test runs changed line {start}."),
            (start, end) => format!("No test runs changed lines {start} to {end}."),
        },
    });
    errors
        .chain(gates)
        .chain(failures)
        .take(limit)
        .chain(uncovered.take(limit))
        .collect()
}
