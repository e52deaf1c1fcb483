//! The list of causes, each failure in full, and the screenshots.

use std::borrow::Cow;
use std::io;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::blocks::{Block, spread};
use super::history;
use crate::model::{AttachmentContent, Case, Cause, Clues, Location, PlacedAttachment, Records};
use crate::text::shorten;
use crate::view::{AttachmentId, Test, View, headline};

const FAILURES_PER_BLOCK: usize = 128;
const MAX_BRIEF_BYTES: usize = 200;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Causes<'a> {
    causes: Vec<CauseData<'a>>,
    per_block: usize,
}

#[derive(Serialize)]
struct CauseData<'a> {
    tags: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<&'a Location>,
    tests: Vec<Brief<'a>>,
}

#[derive(Serialize)]
struct Brief<'a> {
    failure: usize,
    id: &'a str,
    observed: Cow<'a, str>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct FailureData<'a> {
    id: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<usize>,
    tags: Vec<String>,
    expectation: &'a str,
    observed: &'a str,
    two_sided: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    assertion: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<Place<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    advice: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rerun: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    snippet: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    suspect: Option<SuspectData<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    record: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    quarantine_entry: Option<String>,
    clues: Vec<Labelled<'a>>,
    stated: Vec<Labelled<'a>>,
    attachments: Vec<AttachmentData<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Place<'a> {
    path: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    link: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    has_source: bool,
}

#[derive(Serialize)]
struct SuspectData<'a> {
    place: Place<'a>,
    reason: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    hunk: Option<&'a str>,
}

#[derive(Serialize)]
struct Labelled<'a> {
    label: &'static str,
    text: &'a str,
}

#[derive(Serialize)]
struct AttachmentData<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    viewer: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    image: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    omission: Option<String>,
}

pub fn blocks(view: &View) -> io::Result<Vec<Block>> {
    if view.causes.is_empty() {
        return Ok(Vec::new());
    }
    let causes = view.causes.iter().enumerate();
    let lister = Lister {
        view,
        failed: view.tests().filter(|test| test.failure.is_some()).collect(),
        records: history::records(view),
        cause_of: causes
            .map(|(at, cause)| (view.first_of(cause).explanation.fingerprint, at))
            .collect(),
    };
    let count = lister.failed.len();
    let mut blocks = spread("failures", count, FAILURES_PER_BLOCK, |at| {
        lister.failure(at)
    })?;
    let causes = Causes {
        causes: view.causes.iter().map(|it| cause(view, it)).collect(),
        per_block: FAILURES_PER_BLOCK,
    };
    blocks.push(Block::pack("causes", &causes)?);
    let images = view.embeds.images.iter().enumerate();
    blocks.extend(images.map(|(at, image)| Block::of_image(at, image)));
    Ok(blocks)
}

fn cause<'a>(view: &'a View, cause: &Cause) -> CauseData<'a> {
    let tests = cause.tests.iter().map(|at| {
        let failure = &view.failures[*at];
        Brief {
            failure: *at,
            id: &failure.id,
            observed: shorten(&failure.explanation.observed, MAX_BRIEF_BYTES),
        }
    });
    CauseData {
        tags: headline::reach(view, cause),
        location: view.first_of(cause).explanation.location.as_ref(),
        tests: tests.collect(),
    }
}

struct Lister<'a> {
    view: &'a View,
    /// In the order of the view's failures.
    failed: Vec<Test<'a>>,
    records: Records<'a>,
    /// By fingerprint.
    cause_of: FxHashMap<u64, usize>,
}

impl<'a> Lister<'a> {
    fn failure(&self, at: usize) -> FailureData<'a> {
        let view = self.view;
        let failure = &view.failures[at];
        let explanation = &*failure.explanation;
        let Test { placed, case, .. } = self.failed[at];
        let record = self.records.of(placed, &failure.id);
        let clues = explanation.clues.as_deref();
        let attachments = clues.into_iter().flat_map(|clues| &clues.attachments);
        let attachments = attachments.enumerate().map(|(attachment, placed)| {
            let id = AttachmentId {
                failure: at,
                attachment,
            };
            self.attachment(id, placed)
        });
        FailureData {
            id: &failure.id,
            cause: self.cause_of.get(&explanation.fingerprint).copied(),
            tags: failure.tags(),
            expectation: &explanation.expectation,
            observed: &explanation.observed,
            two_sided: explanation.two_sided,
            assertion: explanation.assertion.as_deref(),
            location: explanation.location.as_ref().map(|it| self.place(it)),
            advice: explanation.advice.as_deref(),
            rerun: explanation.rerun.as_deref(),
            diff: clues.and_then(|clues| clues.diff.as_deref()),
            snippet: explanation.snippet.as_ref().and_then(|it| self.quoted(it)),
            suspect: explanation.suspect.as_ref().map(|suspect| SuspectData {
                place: self.place(&suspect.location),
                reason: &suspect.reason,
                hunk: self.quoted(&suspect.hunk),
            }),
            record: record.map(|test| test.record.as_str()),
            quarantine_entry: failure.quarantine_entry(&view.about),
            clues: clues.map_or_else(Vec::new, labelled_clues),
            stated: stated(case),
            attachments: attachments.collect(),
        }
    }

    fn quoted(&self, source: &'a str) -> Option<&'a str> {
        self.view.embeds.quotes_source.then_some(source)
    }

    fn place(&self, location: &'a Location) -> Place<'a> {
        let Location { path, line, .. } = location;

        Place {
            path,
            line: *line,
            link: self.view.about.link_to(location),
            has_source: self.view.embeds.has_source(path),
        }
    }

    fn attachment(&self, id: AttachmentId, placed: &'a PlacedAttachment) -> AttachmentData<'a> {
        let image = self.view.embeds.attached.get(&id);
        AttachmentData {
            name: match &placed.content {
                AttachmentContent::File(path) | AttachmentContent::Elsewhere(path) => path,
                AttachmentContent::Inline { media_type, .. } if placed.name.is_empty() => {
                    media_type
                }
                AttachmentContent::Inline { .. } => &placed.name,
            },
            viewer: placed.viewer.as_deref(),
            image: image.and_then(|image| image.ok()),
            omission: image
                .and_then(|image| image.err())
                .map(|omission| format!("Not shown, because {omission}.")),
        }
    }
}

/// An excerpt is left out, since the page has the runner's words whole.
fn labelled_clues(clues: &Clues) -> Vec<Labelled<'_>> {
    let notes = clues.notes.iter().map(|text| ("Note", text));
    let later = clues.later.iter().map(|text| ("Then", text));
    let output = clues.output.iter().map(|text| ("Logged", text));
    let all = notes.chain(later).chain(output);
    all.map(|(label, text)| Labelled { label, text }).collect()
}

fn stated(case: &Case) -> Vec<Labelled<'_>> {
    let Some(detail) = &case.detail else {
        return Vec::new();
    };
    let mut parts = Vec::new();
    if !detail.text.contains(detail.message.trim()) {
        parts.push(("Message", &detail.message));
    }
    parts.push(("Full message and stack", &detail.text));
    for later in &detail.later {
        let text = if later.text.is_empty() {
            &later.message
        } else {
            &later.text
        };
        parts.push(("A later failure", text));
    }
    parts.push(("Output", &detail.output));
    parts.retain(|(_, text)| !text.trim().is_empty());
    let parts = parts.into_iter();
    parts
        .map(|(label, text)| Labelled { label, text })
        .collect()
}
