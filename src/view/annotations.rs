//! Remarks on lines of the code, the most useful first.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use super::headline;
use super::report::View;
use crate::paths;
use crate::text::shorten;

const MAX_ID_BYTES: usize = 200;

pub struct Annotation {
    pub is_error: bool,
    /// From the top of the work tree.
    pub file: Option<String>,
    pub lines: Option<RangeInclusive<u32>>,
    pub title: String,
    pub message: String,
}

/// At most `limit` errors, and as many warnings.
pub fn of(view: &View, limit: usize) -> Vec<Annotation> {
    let errors = of_verdict(view).chain(of_failures(view)).take(limit);
    errors.chain(of_uncovered_lines(view).take(limit)).collect()
}

fn of_verdict(View { verdict, .. }: &View) -> impl Iterator<Item = Annotation> {
    let errors = verdict
        .errors
        .iter()
        .map(|error| (&error.id, error.full_message()));
    let missed = verdict
        .gates
        .iter()
        .filter(|gate| gate.applied && !gate.passed);
    let missed = missed.map(|gate| (&gate.label, gate.message.clone()));
    errors.chain(missed).map(|(title, message)| Annotation {
        is_error: true,
        file: None,
        lines: None,
        title: shorten(title, MAX_ID_BYTES).into(),
        message,
    })
}

fn of_failures(view: &View) -> impl Iterator<Item = Annotation> {
    view.causes.iter().map(|cause| {
        let failure = view.first_of(cause);
        let location = failure.explanation.location.as_ref();
        let mut title = vec![shorten(&failure.id, MAX_ID_BYTES).into_owned()];
        title.extend(headline::reach(view, cause));
        Annotation {
            is_error: true,
            file: location.map(|location| in_work_tree(view, &location.path)),
            lines: location
                .and_then(|location| location.line)
                .map(|line| line..=line),
            title: title.join(" · "),
            message: failure.explanation.labelled(),
        }
    })
}

/// The longest stretches first.
fn of_uncovered_lines(view: &View) -> impl Iterator<Item = Annotation> {
    let gaps = view.patch.iter().flat_map(|patch| patch.gaps());
    let mut uncovered: Vec<_> = gaps
        .flat_map(|gap| gap.uncovered.iter().map(move |lines| (&gap.path, lines)))
        .collect();
    uncovered.sort_by_key(|(_, lines)| Reverse(lines.end() - lines.start()));
    uncovered.into_iter().map(|(path, lines)| Annotation {
        is_error: false,
        file: Some(in_work_tree(view, path)),
        lines: Some(lines.clone()),
        title: "Not covered".into(),
        // With no line's number, since the host may show it on other ones.
        message: match lines.end() - lines.start() + 1 {
            1 => "No test runs this changed line.".into(),
            count => format!("No test runs these {count} changed lines."),
        },
    })
}

fn in_work_tree(view: &View, path: &str) -> String {
    paths::join(&view.about.root_in_work_tree, path)
}
