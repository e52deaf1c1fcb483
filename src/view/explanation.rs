//! How an explanation is worded, in every output.

use std::borrow::Cow;
use std::sync::Arc;

use serde::Serialize;

use super::about::About;
use super::blank::{Blank, blank_fields};
use crate::model::{
    AttachmentContent, Clues, Explanation, FailureKind, Location, PlacedAttachment, Suspect,
};
use crate::secrets::Secrets;
use crate::text::shorten;

const MAX_BRIEF_BYTES: usize = 80;

static NO_CLUES: Clues = Clues {
    notes: Vec::new(),
    diff: None,
    excerpt: None,
    later: Vec::new(),
    output: None,
    attachments: Vec::new(),
};

blank_fields!(Location { path } no_text { line, is_committed });
blank_fields!(Clues {
    notes,
    diff,
    excerpt,
    later,
    output,
    attachments
});
blank_fields!(Suspect {
    location,
    reason,
    hunk
});

impl Blank for Arc<str> {
    fn blank(&mut self, secrets: &Secrets) {
        if let Cow::Owned(blanked) = secrets.scrubbed(self) {
            *self = blanked.into();
        }
    }
}

/// A value that is shared stays so, unless it held a secret.
fn blank_shared<T: Blank + Clone + PartialEq>(shared: &mut Arc<T>, secrets: &Secrets) {
    if let Some(value) = Arc::get_mut(shared) {
        return value.blank(secrets);
    }
    let mut copy = T::clone(shared);
    copy.blank(secrets);
    if copy != **shared {
        *shared = Arc::new(copy);
    }
}

/// With a blank in it, a command would select another test or none.
fn has_secret(command: &str, secrets: &Secrets) -> bool {
    matches!(secrets.scrubbed(command), Cow::Owned(_))
}

impl Blank for Arc<Explanation> {
    fn blank(&mut self, secrets: &Secrets) {
        blank_shared(self, secrets);
    }
}

impl Blank for Explanation {
    fn blank(&mut self, secrets: &Secrets) {
        let Self {
            kind,
            message,
            expectation,
            observed,
            assertion,
            location,
            snippet,
            advice,
            rerun,
            clues,
            suspect,
            test_file,
            is_only_counted: _,
            did_not_load: _,
            two_sided: _,
            fingerprint: _,
            signature: _,
        } = self;
        for text in [message, expectation, observed] {
            text.blank(secrets);
        }
        for text in [assertion, snippet, advice, test_file] {
            text.blank(secrets);
        }
        if let Some(FailureKind::Exception(name)) = kind {
            name.blank(secrets);
        }
        if let Some(suspect) = suspect {
            blank_shared(suspect, secrets);
        }
        location.blank(secrets);
        clues.blank(secrets);
        rerun.take_if(|command| has_secret(command, secrets));
    }
}

impl Blank for PlacedAttachment {
    fn blank(&mut self, secrets: &Secrets) {
        let Self {
            name,
            content,
            viewer,
        } = self;
        name.blank(secrets);
        match content {
            AttachmentContent::File(path) | AttachmentContent::Elsewhere(path) => {
                path.blank(secrets)
            }
            // No output shows the data as text.
            AttachmentContent::Inline {
                media_type,
                base64: _,
            } => media_type.blank(secrets),
        }
        viewer.take_if(|command| has_secret(command, secrets));
    }
}

/// As the templates see it. `docs/templates.md` names these fields.
#[derive(Serialize)]
pub struct ExplanationValues<'a> {
    expectation: &'a str,
    observed: &'a str,
    two_sided: bool,
    notes: &'a [String],
    assertion: Option<&'a str>,
    location: Option<String>,
    link: Option<String>,
    suspect: Option<SuspectValues<'a>>,
    advice: &'a str,
    rerun: Option<&'a str>,
    diff: Option<&'a str>,
    snippet: Option<&'a str>,
    excerpt: Option<&'a str>,
    later: &'a [String],
    output: Option<&'a str>,
    attachments: Vec<AttachmentValues<'a>>,
}

#[derive(Serialize)]
struct SuspectValues<'a> {
    location: &'a Location,
    link: Option<String>,
    /// Prose and code by turns, prose first.
    reason: Vec<&'a str>,
    hunk: &'a str,
}

#[derive(Serialize)]
struct AttachmentValues<'a> {
    #[serde(skip_serializing_if = "str::is_empty")]
    name: &'a str,
    /// `None` for data that the report holds itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    viewer: Option<&'a str>,
}

impl<'a> AttachmentValues<'a> {
    fn of(attachment: &'a PlacedAttachment) -> Self {
        let mut name = &attachment.name;
        let path = match &attachment.content {
            AttachmentContent::File(path) | AttachmentContent::Elsewhere(path) => {
                Some(path.as_str())
            }
            AttachmentContent::Inline { media_type, .. } => {
                if name.is_empty() {
                    name = media_type;
                }
                None
            }
        };
        Self {
            name,
            path,
            viewer: attachment.viewer.as_deref(),
        }
    }
}

/// As `evidence.json` and the debug files have it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ExplanationRecord<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<&'a FailureKind>,
    message: &'a str,
    expectation: &'a str,
    observed: &'a str,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    notes: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    assertion: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<&'a Location>,
    #[serde(skip_serializing_if = "Option::is_none")]
    suspect: Option<&'a Location>,
    #[serde(skip_serializing_if = "Option::is_none")]
    suspect_reason: Option<&'a str>,
    resolution: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    rerun: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    later: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    attachments: Vec<AttachmentValues<'a>>,
}

impl Explanation {
    pub fn clues(&self) -> &Clues {
        self.clues.as_deref().unwrap_or(&NO_CLUES)
    }

    pub fn values(&self, about: &About) -> ExplanationValues<'_> {
        let clues = self.clues();
        let location = self.location.as_ref();
        ExplanationValues {
            expectation: &self.expectation,
            observed: &self.observed,
            two_sided: self.two_sided,
            notes: &clues.notes,
            assertion: self.assertion.as_deref(),
            location: location.map(ToString::to_string),
            link: location.and_then(|location| about.link_to(location)),
            suspect: self.suspect.as_ref().map(|suspect| SuspectValues {
                location: &suspect.location,
                link: about.link_to(&suspect.location),
                reason: suspect.reason.split('`').collect(),
                hunk: &suspect.hunk,
            }),
            advice: self.advice.as_deref().unwrap_or_default(),
            rerun: self.rerun.as_deref(),
            diff: clues.diff.as_deref(),
            snippet: self.snippet.as_deref(),
            excerpt: clues.excerpt.as_deref(),
            later: &clues.later,
            output: clues.output.as_deref(),
            attachments: clues.attachments.iter().map(AttachmentValues::of).collect(),
        }
    }

    pub fn record(&self) -> ExplanationRecord<'_> {
        let clues = self.clues();
        ExplanationRecord {
            kind: self.kind.as_ref(),
            message: &self.message,
            expectation: &self.expectation,
            observed: &self.observed,
            notes: &clues.notes,
            assertion: self.assertion.as_deref(),
            diff: clues.diff.as_deref(),
            location: self.location.as_ref(),
            suspect: self.suspect.as_ref().map(|suspect| &suspect.location),
            suspect_reason: self.suspect.as_ref().map(|suspect| &*suspect.reason),
            resolution: self.resolution().unwrap_or_default(),
            rerun: self.rerun.as_deref(),
            later: &clues.later,
            output: clues.output.as_deref(),
            attachments: clues.attachments.iter().map(AttachmentValues::of).collect(),
        }
    }

    /// For the terminal: the labelled fields, with each command on a line of its own.
    pub fn terminal_fields(&self) -> Vec<(&'static str, String)> {
        let clues = self.clues();
        let mut fields = self.fields();
        fields.extend(clues.later.iter().map(|failure| ("Later", failure.clone())));
        for attachment in clues.attachments.iter().map(AttachmentValues::of) {
            fields.extend(
                attachment
                    .viewer
                    .or(attachment.path)
                    .map(|text| ("Attached", text.into())),
            );
        }
        fields.extend(
            self.advice
                .as_deref()
                .map(|advice| ("Resolution", advice.into())),
        );
        fields.extend(
            self.rerun
                .as_deref()
                .map(|command| ("Rerun", command.into())),
        );
        fields
    }

    /// For the terminal: the blocks of several lines that follow the fields.
    pub fn terminal_blocks(&self) -> impl Iterator<Item = &String> {
        let clues = self.clues();
        clues.diff.iter().chain(&clues.excerpt).chain(&clues.output)
    }

    /// For a row beside another failure.
    pub fn in_brief(&self) -> String {
        let observed = shorten(&self.observed, MAX_BRIEF_BYTES);
        if self.two_sided {
            format!(
                "expected {}, observed {observed}",
                shorten(&self.expectation, MAX_BRIEF_BYTES)
            )
        } else {
            observed.into()
        }
    }

    /// For JUnit and annotations: a line for each field, and the diff.
    pub fn labelled(&self) -> String {
        let mut fields = self.fields();
        fields.extend(
            self.resolution()
                .map(|resolution| ("Resolution", resolution)),
        );
        let lines = fields
            .into_iter()
            .map(|(label, value)| format!("{label}: {value}"));
        lines
            .chain(self.clues().diff.clone())
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn resolution(&self) -> Option<String> {
        match (&self.advice, &self.rerun) {
            (Some(advice), Some(command)) => Some(format!("{advice} Rerun: {command}")),
            (None, Some(command)) => Some(format!("Rerun: {command}")),
            (advice, None) => advice.as_deref().map(str::to_owned),
        }
    }

    /// Those before the Resolution.
    fn fields(&self) -> Vec<(&'static str, String)> {
        let mut fields = vec![
            ("Expectation", self.expectation.to_string()),
            ("Observed", self.observed.to_string()),
        ];
        fields.extend(self.clues().notes.iter().map(|note| ("Note", note.clone())));
        fields.extend(
            self.assertion
                .as_deref()
                .map(|assertion| ("Assertion", assertion.into())),
        );
        fields.extend(
            self.location
                .as_ref()
                .map(|location| ("Location", location.to_string())),
        );
        fields.extend(self.suspect.as_ref().map(|suspect| {
            (
                "Suspect",
                format!("{} {}", suspect.location, suspect.reason),
            )
        }));
        fields
    }
}
