//! What can truly be said of a failure beyond its fields. For most failures that is nothing.

use super::diagnosis::Diagnosis;
use crate::ecosystems::{Phase, Runner};
use crate::grammar::nesting::split_outside;
use crate::grammar::{Sides, Trouble, capture, is_shortened};
use crate::text;

pub const NO_FAILURE: &str = "The test finishes without a failure.";
const MAX_NAME_BYTES: usize = 100;
/// An address stands near the start of a message.
const MAX_SEARCHED_BYTES: usize = 2_000;
/// Two numbers that differ by less than this share of their size differ only by rounding.
const ROUNDING: f64 = 1e-12;

/// For a failure with no two sides.
pub fn expectation(diagnosis: &Diagnosis, phase: Option<Phase>) -> &'static str {
    match (diagnosis.trouble, phase) {
        (Some(Trouble::Timeout), _) => "The test finishes within its time limit.",
        (Some(Trouble::Snapshot), _) => "The output matches its stored snapshot.",
        (_, Some(Phase::Loading)) => "The file runs without this error.",
        (_, Some(Phase::Setup)) => "The test's setup and teardown finish without this error.",
        (None | Some(Trouble::MissingName), None) if diagnosis.is_assertion => NO_FAILURE,
        (_, None) => "The test finishes without this error.",
    }
}

pub fn advice(
    diagnosis: &Diagnosis,
    phase: Option<Phase>,
    runner: Option<&Runner>,
) -> Option<String> {
    let of_phase = phase.map(|phase| match phase {
        Phase::Loading => "The file failed outside any test, so its tests may not have run.",
        Phase::Setup => "A fixture or a hook failed, not the test's body.",
    });
    let of_sides = || hidden_difference(diagnosis.sides.as_ref()?);
    let of_silence = || {
        let is_silent = diagnosis.text.says_nothing()
            && !diagnosis.text.is_from_output
            && diagnosis.sides.is_none();
        is_silent.then_some(
            "The report holds no message and no output. Look for this test in the job's log.",
        )
    };
    step(diagnosis, runner).or_else(|| {
        of_phase
            .or_else(of_sides)
            .or_else(of_silence)
            .map(str::to_owned)
    })
}

fn step(diagnosis: &Diagnosis, runner: Option<&Runner>) -> Option<String> {
    let step = match diagnosis.trouble? {
        Trouble::Snapshot => {
            let update = runner
                .and_then(|runner| runner.snapshot_update)
                .unwrap_or("update it");
            return Some(format!(
                "If the new output is right, {update} and commit the snapshot."
            ));
        }
        Trouble::Connection => {
            let address = address(diagnosis).unwrap_or_else(|| "the service".into());
            return Some(format!(
                "The test could not connect to {address}. Start it before the tests and wait until it is ready, or correct its address."
            ));
        }
        Trouble::MissingModule => {
            let name = text::first_line(&diagnosis.concerned)
                .split(';')
                .next()?
                .trim_matches(['\'', '"']);
            let name = text::shorten(name, MAX_NAME_BYTES);
            return Some(if name.starts_with(['.', '/']) {
                format!(
                    "\"{name}\" was not found. Check its path and letter case, and that it is committed or built."
                )
            } else {
                format!(
                    "\"{name}\" was not found. Declare it as a dependency of this job, or correct its name."
                )
            });
        }
        Trouble::MissingName => return None,
        Trouble::Timeout => {
            "The runner stopped it at its time limit. Look for a wait or a loop that does not end."
        }
        Trouble::NotStarted => {
            "The test never started. Check that its program and its fixtures were built."
        }
        Trouble::Crash if was_killed(diagnosis) => {
            "The process was killed, as happens when memory runs out. Check the job's memory limit."
        }
        Trouble::Crash => "The process died. Rerun it under a debugger or a sanitizer.",
        Trouble::Race => {
            "The race detector's report has the stacks of both accesses. Only a run with -race shows it again."
        }
        Trouble::UndefinedStep => "Give this step exactly one finished step definition.",
    };
    Some(step.into())
}

/// By SIGKILL, which no debugger can catch.
fn was_killed(diagnosis: &Diagnosis) -> bool {
    let message = text::head(&diagnosis.text.thrown.text, MAX_SEARCHED_BYTES);
    ["SIGKILL", "signal: killed", "Subprocess killed"]
        .iter()
        .any(|phrase| message.contains(phrase))
}

/// Where a connection was to go: the first `host:port`.
pub fn address(diagnosis: &Diagnosis) -> Option<String> {
    let mut messages = diagnosis.root.iter().chain([&diagnosis.text.thrown]);
    let address = messages.find_map(|thrown| {
        let message = text::head(&thrown.text, MAX_SEARCHED_BYTES);
        if let Some((host, port)) = capture(message, "{_}host='{e}', port={o}){_}") {
            return Some(format!("{host}:{port}"));
        }
        let words = message.split(|c: char| c.is_whitespace() || "\"'(),/".contains(c));
        let has_port = |word: &&str| {
            word.rsplit_once(':')
                .is_some_and(|(host, port)| !host.is_empty() && port.parse::<u16>().is_ok())
        };
        words
            .map(|word| word.trim_end_matches([':', '.']))
            .find(has_port)
            .map(str::to_owned)
    });
    let host = || (!diagnosis.concerned.is_empty()).then(|| diagnosis.concerned.clone());
    address
        .or_else(host)
        .filter(|address| address.len() < MAX_NAME_BYTES)
}

/// A difference that the eye would miss.
fn hidden_difference(sides: &Sides) -> Option<&'static str> {
    let Sides {
        expected, observed, ..
    } = sides;
    if !sides.is_equality() {
        return None;
    }
    if is_shortened(expected) || is_shortened(observed) {
        return (expected == observed).then_some(
            "The runner shortened both values, and what is left is alike. Print them in full.",
        );
    }
    let unspaced = |side: &'_ str| {
        side.chars()
            .filter(|c| !c.is_whitespace())
            .collect::<String>()
    };
    let is_text = |side: &str| side.contains(['"', '\'', '\n']);
    let is_quoted_form = |quoted: &str, bare: &str| {
        quoted.starts_with(['"', '\''])
            && quoted.get(1..quoted.len().max(2) - 1) == Some(bare)
            && bare.parse::<f64>().is_ok()
    };
    if expected == observed {
        Some(
            "Both sides print alike. They differ in something that is not printed, such as type or identity, or the code that compares them is wrong.",
        )
    } else if differ_by_rounding(expected, observed) {
        Some("The two differ only by floating-point rounding.")
    } else if is_text(expected) && unspaced(expected) == unspaced(observed) {
        Some("The two differ only in white space.")
    } else if is_quoted_form(expected, observed) || is_quoted_form(observed, expected) {
        Some("One is a string and the other a number.")
    } else if expected.eq_ignore_ascii_case(observed) {
        Some("The two differ only in letter case.")
    } else if are_reordered(expected, observed) {
        Some("Both lists hold the same items, in another order.")
    } else {
        None
    }
}

fn differ_by_rounding(expected: &str, observed: &str) -> bool {
    let (Ok(wanted), Ok(found)) = (expected.parse::<f64>(), observed.parse::<f64>()) else {
        return false;
    };
    let has_fraction = wanted.fract() != 0.0 || found.fract() != 0.0;
    has_fraction && wanted != found && (wanted - found).abs() <= ROUNDING * wanted.abs()
}

/// Only distinct items count: in `[true, false, true]`, an item's place is its meaning.
fn are_reordered(expected: &str, observed: &str) -> bool {
    let (Some(mut wanted), Some(mut found)) = (items(expected), items(observed)) else {
        return false;
    };
    if wanted == found {
        return false;
    }
    wanted.sort_unstable();
    found.sort_unstable();
    wanted == found && wanted.windows(2).all(|pair| pair[0] != pair[1])
}

fn items(list: &str) -> Option<Vec<&str>> {
    let mut rest = list.strip_prefix('[')?.strip_suffix(']')?;
    let mut items = Vec::new();
    while let Some((item, _, after)) = split_outside(rest, &[","]) {
        items.push(item.trim());
        rest = after;
    }
    items.extend(Some(rest.trim()).filter(|last| !last.is_empty()));
    Some(items)
}
