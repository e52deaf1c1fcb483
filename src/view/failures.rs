//! Each failure with its standing, and the order in which their causes are shown.

use std::cmp::Reverse;
use std::sync::Arc;

use jiff::ToSpan;
use jiff::tz::Offset;
use rustc_hash::FxHashMap;

use super::about::About;
use super::blank::blank_fields;
use crate::model::{
    CaseId, Cause, Explanation, Failure, Flakiness, Location, Precedent, Signature, Spread,
    Standing,
};
use crate::text::{shorten, some_of};
use crate::verdict::Quarantined;

const NAMED_LEGS: usize = 6;
const MAX_REASON_BYTES: usize = 200;
/// What the entry to paste proposes.
const QUARANTINE_DAYS: i32 = 30;

pub struct FailureView {
    pub id: String,
    pub component: String,
    pub explanation: Arc<Explanation>,
    pub standing: Standing,
    pub quarantine: Option<Quarantined>,
}

blank_fields!(FailureView {
    id,
    component,
    explanation,
    standing,
    quarantine
});
blank_fields!(Quarantined { reason } no_text { until, has_ended });

impl FailureView {
    /// Its legs, and how it stands to the baseline, the quarantine and the diff, in a few words each.
    pub fn tags(&self) -> Vec<String> {
        let standing = &self.standing;
        let mut tags = Vec::from_iter(standing.spread.as_deref().map(legs));
        tags.extend(standing.precedent.as_ref().map(novelty));
        if let Some(Flakiness { failed, runs }) = standing.flakiness {
            tags.push(format!(
                "flaky: failed {failed} of the last {runs} base runs"
            ));
        }
        if let Some(Quarantined {
            reason,
            until,
            has_ended,
        }) = &self.quarantine
        {
            let state = if *has_ended {
                "quarantine ended on"
            } else {
                "quarantined until"
            };
            tags.push(format!(
                "{state} {until}: {}",
                shorten(reason, MAX_REASON_BYTES)
            ));
        }
        if standing.in_changed_code {
            tags.push("in changed code".into());
        }
        tags
    }

    /// Whether an entry of the quarantine holds it today.
    pub fn is_quarantined(&self) -> bool {
        self.quarantine
            .as_ref()
            .is_some_and(|entry| !entry.has_ended)
    }

    pub fn suspect(&self) -> Option<&Location> {
        self.explanation
            .suspect
            .as_ref()
            .map(|suspect| &suspect.location)
    }

    pub fn has_values_of(&self, other: &Self) -> bool {
        self.explanation.observed == other.explanation.observed
            && self.explanation.expectation == other.explanation.expectation
    }

    /// For `debrief.toml`, beside a failure that is known to be flaky.
    pub fn quarantine_entry(&self, about: &About) -> Option<String> {
        let Flakiness { failed, runs } = self.standing.flakiness?;
        if self.quarantine.is_some() {
            return None;
        }
        // A JSON string is a TOML string.
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        let component = match self.component.as_str() {
            "" => String::new(),
            component => format!("component = {}\n", quoted(component)),
        };
        let until = Offset::UTC
            .to_datetime(about.time)
            .date()
            .saturating_add(QUARANTINE_DAYS.days());
        Some(format!(
            "[[quarantine]]\ntest = {}\n{component}reason = \"Flaky: failed {failed} of {runs} runs\"\nuntil = {until}",
            quoted(&self.id)
        ))
    }
}

fn novelty(precedent: &Precedent) -> String {
    match precedent {
        Precedent::Same => "already failing".into(),
        Precedent::Elsewhere => "new here".into(),
        Precedent::OtherKind { before, .. } => format!("new: was {before}"),
        Precedent::Unproven => "not shown to be old".into(),
        Precedent::None | Precedent::Nameless | Precedent::NotLoaded => "new".into(),
    }
}

fn legs(spread: &Spread) -> String {
    let Spread {
        fails_on,
        passes_on,
    } = spread;
    let failing = some_of(fails_on, NAMED_LEGS);
    if passes_on.is_empty() {
        format!("on {failing}")
    } else {
        format!(
            "only on {failing}; passes on {}",
            some_of(passes_on, NAMED_LEGS)
        )
    }
}

pub fn with_standings(
    failures: Vec<Failure>,
    component_of: impl Fn(CaseId) -> String,
    mut standings: FxHashMap<CaseId, Standing>,
    quarantined: &FxHashMap<CaseId, Quarantined>,
) -> Vec<FailureView> {
    let views = failures.into_iter().map(|mut failure| {
        let standing = standings.remove(&failure.case).unwrap_or_default();
        // What fails without the change is not the change's doing.
        if failure.explanation.suspect.is_some()
            && (standing.is_known() || standing.flakiness.is_some())
        {
            Arc::make_mut(&mut failure.explanation).suspect = None;
        }
        FailureView {
            standing,
            quarantine: quarantined.get(&failure.case).cloned(),
            component: component_of(failure.case),
            id: failure.id,
            explanation: failure.explanation,
        }
    });
    views.collect()
}

/// Lower comes first: what sets the exit code, then what this change broke, then what it touched.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Urgency {
    is_quarantined: bool,
    is_known: bool,
    is_flaky: bool,
    is_untouched: bool,
}

/// Why several causes stand together.
#[derive(PartialEq, Eq, Hash)]
pub enum Bond<'a> {
    Suspect(&'a Location),
    /// With the tags, so that a new failure never stands behind an old one that looks like it.
    Signature(Signature, Vec<String>),
}

impl<'a> Bond<'a> {
    pub fn of(cause: &Cause, failures: &'a [FailureView]) -> Option<Self> {
        let first = &failures[cause.tests[0]];
        if let Some(suspect) = first.suspect() {
            return Some(Self::Suspect(suspect));
        }
        let signature = first.explanation.signature?;
        let has_it = |at: &usize| failures[*at].explanation.signature == Some(signature);
        let is_of_all = cause.tests.iter().all(has_it);
        is_of_all.then(|| Self::Signature(signature, first.tags()))
    }
}

/// Among equally urgent causes, the one that breaks the most tests comes first. Causes with one
/// bond stand together.
pub fn by_urgency(mut causes: Vec<Cause>, failures: &[FailureView]) -> Vec<Cause> {
    let urgency = |at: &usize| {
        let failure = &failures[*at];
        let standing = &failure.standing;
        Urgency {
            is_quarantined: failure.is_quarantined(),
            is_known: standing.is_known(),
            is_flaky: standing.flakiness.is_some(),
            is_untouched: !standing.in_changed_code && failure.suspect().is_none(),
        }
    };
    for cause in &mut causes {
        cause.tests.sort_by_key(urgency);
    }
    causes.sort_by_key(|cause| (urgency(&cause.tests[0]), Reverse(cause.tests.len())));
    let mut first_places = FxHashMap::default();
    let mut placed: Vec<_> = causes
        .into_iter()
        .enumerate()
        .map(|(place, cause)| match Bond::of(&cause, failures) {
            Some(bond) => (*first_places.entry(bond).or_insert(place), cause),
            None => (place, cause),
        })
        .collect();
    placed.sort_by_key(|(place, _)| *place);
    placed.into_iter().map(|(_, cause)| cause).collect()
}
