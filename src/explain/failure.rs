//! Explains one failure.
//!
//! Its place, its kind and its cause come from the raw text, so that blanking a secret can neither
//! move a failure nor make two alike. What is shown comes from the blanked text, so that no cut can
//! leave half of a secret. Most failures hold no secret, and are read once.

use std::borrow::Cow;

use super::case::{FailedCase, rewritten};
use super::diagnosis::Diagnosis;
use super::failure_text::FailureText;
use super::location::{Checkout, Hints, Locator, Place};
use super::rerun::{self, Rerun};
use super::shared::SharedTexts;
use super::shown::Shown;
use super::stated::Stated;
use super::thrown::is_assertion;
use super::{advice, attachments, clues, fingerprint, signature};
use crate::ecosystems::Phase;
use crate::ecosystems::{self, Runner};
use crate::grammar::Message;
use crate::model::{Clues, Detail, Explanation, Location};
use crate::secrets::Secrets;
use crate::text::{self, first_line, one_line, shorten};

const MAX_SNIPPET_LINE_BYTES: usize = 160;
const MAX_ASSERTION_BYTES: usize = 400;
const MAX_OWN_WORDS_BYTES: usize = 300;

/// `failed` must be free of colour codes.
pub fn explain(
    failed: &FailedCase,
    checkout: &Checkout,
    secrets: &Secrets,
    texts: &mut SharedTexts,
) -> Explanation {
    let runner = rerun::runner(failed);
    let text = FailureText::new(failed.detail);
    let place = locate(failed, &text, checkout, runner);
    let phase = ecosystems::candidates(place.ecosystem)
        .find_map(|ecosystem| (ecosystem.phase)(&failed.as_test()));
    let raw = Diagnosis::new(
        failed.detail,
        text,
        place.ecosystem,
        place.statement.as_deref(),
    );
    let kind = raw.kind();
    let mut headline = raw.headline();
    let fingerprint = fingerprint::of(failed, &raw, &kind, &place, &headline);
    let signature = signature::of(&raw, &kind, &place, &headline);

    let blanked_detail = rewritten(failed.detail, |text| secrets.scrubbed(text));
    let statement = place
        .statement
        .as_deref()
        .map(|statement| secrets.scrubbed(statement));
    let has_secret = blanked_detail.is_some() || matches!(statement, Some(Cow::Owned(_)));
    let detail = blanked_detail.as_ref().unwrap_or(failed.detail);
    let mut advice = advice::advice(&raw, phase, runner);
    let mut diagnosis = raw;
    if has_secret {
        diagnosis = Diagnosis::new(
            detail,
            FailureText::new(detail),
            place.ecosystem,
            statement.as_deref(),
        );
        headline = diagnosis.headline();
        // Advice that quotes the message must quote the blanked one. Two blanks only look alike.
        if diagnosis.trouble.is_some() {
            advice = advice::advice(&diagnosis, phase, runner);
        }
    }

    let rerun = Rerun {
        failed,
        test_file: place.test_file,
        repo: checkout.repo,
    };
    let mut clues = clues::of(&diagnosis, &headline);
    clues.attachments = attachments::place(failed, runner, checkout.repo);
    let mut explanation = Explanation {
        kind: Some(kind),
        is_only_counted: false,
        did_not_load: phase == Some(Phase::Loading),
        message: texts.get(&headline),
        expectation: texts.get(advice::expectation(&diagnosis, phase)),
        observed: texts.get(&headline),
        two_sided: false,
        assertion: None,
        snippet: place
            .snippet
            .map(|snippet| texts.get(&narrowed(&secrets.scrubbed(&snippet)))),
        location: place.location.map(|location| Location {
            path: texts.get(&location.path),
            ..location
        }),
        advice: advice.map(|advice| texts.get(&advice)),
        rerun: runner
            .and_then(|runner| rerun.command(runner))
            .map(Box::from),
        clues: None,
        suspect: None,
        test_file: place.test_file.map(|file| texts.get(&file.path())),
        fingerprint,
        signature,
    };
    if let Some(stated) = Stated::read(&detail.text) {
        clues = Clues {
            notes: stated.notes.iter().map(|note| (*note).into()).collect(),
            attachments: clues.attachments,
            ..Clues::default()
        };
        keep_stated(&stated, detail, &rerun, &mut explanation);
    } else if let Some(sides) = &diagnosis.sides {
        let shown = Shown::of(sides);
        explanation.expectation = texts.get(&shown.expected);
        explanation.observed = texts.get(&shown.observed);
        explanation.two_sided = true;
        let is_private = |assertion: &&str| {
            explanation.snippet.is_none()
                && statement.as_deref() == Some(assertion)
                && !detail.text.contains(assertion)
        };
        let assertion = sides
            .assertion
            .as_deref()
            .filter(|assertion| !is_private(assertion));
        explanation.assertion = assertion
            .map(|assertion| texts.get(&shorten(&one_line(assertion), MAX_ASSERTION_BYTES)));
        clues.diff = shown.diff;
    }
    if clues != Clues::default() {
        explanation.clues = Some(Box::new(clues));
    }
    explanation
}

pub fn locate<'a>(
    failed: &FailedCase,
    text: &FailureText,
    checkout: &'a Checkout<'a>,
    runner: Option<&'static Runner>,
) -> Place<'a> {
    let message = Message {
        exception: text.thrown.exception(),
        body: text.thrown.body(),
        raw: &failed.detail.text,
        ..Message::default()
    };
    Locator::new(checkout, failed, runner).find(Hints {
        stated: Stated::read(&failed.detail.text).and_then(|stated| stated.location),
        follows_causes: !is_assertion(&message),
        is_from_output: text.is_from_output,
    })
}

fn narrowed(snippet: &str) -> String {
    let lines: Vec<_> = snippet
        .lines()
        .map(|line| shorten(line.trim_end(), MAX_SNIPPET_LINE_BYTES))
        .collect();
    lines.join("\n")
}

fn keep_stated(stated: &Stated, detail: &Detail, rerun: &Rerun, explanation: &mut Explanation) {
    if let Some(expectation) = stated.expectation {
        explanation.expectation = expectation.into();
        explanation.two_sided = true;
    }
    if let Some(observed) = stated.observed {
        let summary = first_line(&detail.message);
        let message = if summary.is_empty() {
            observed
        } else {
            summary
        };
        explanation.message = shorten(message, 2 * MAX_OWN_WORDS_BYTES).into();
        explanation.observed = observed.into();
    }
    explanation.assertion = stated.assertion.map(Into::into);
    explanation.advice = stated.advice.map(Into::into);
    if let Some(command) = stated
        .claimed_rerun
        .and_then(|claimed| rerun.confirmed(claimed))
    {
        explanation.rerun = Some(command.into());
    }
}

/// What is shown of a failure that no rule could read.
pub fn in_own_words(id: &str, detail: &Detail, secrets: &Secrets) -> Explanation {
    let words = if detail.message.is_empty() {
        &detail.text
    } else {
        &detail.message
    };
    let message = shorten(&one_line(&secrets.scrubbed(words)), MAX_OWN_WORDS_BYTES).into_owned();
    Explanation {
        expectation: advice::NO_FAILURE.into(),
        observed: message.as_str().into(),
        message: message.into(),
        fingerprint: text::hash(id),
        ..Explanation::default()
    }
}
