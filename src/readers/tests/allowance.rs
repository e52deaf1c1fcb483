//! Bounds what is kept of one report's cases, however large the report.

use std::borrow::Cow;

use crate::model::{Attached, Case, Detail, ReportLimit};
use crate::readers::excerpt::{self, OUTPUT_BYTES};
use crate::readers::limits;
use crate::readers::reject::Result;

/// For one message, stack trace or value.
const MAX_TEXT_BYTES: usize = 1 << 20;
/// Standard output and standard error, and a line break after each.
const MAX_OUTPUT_BYTES: usize = 2 * (OUTPUT_BYTES + 1);
const MAX_LATER_FAILURES: usize = 20;
const MAX_ATTACHMENTS: usize = 50;
/// For a whole report. Past the first, failures lose their output and their inline attachments;
/// past the second, all but their first words.
const ALL_EXTRAS_BYTES: usize = 64 << 20;
const ALL_TEXT_BYTES: usize = 256 << 20;
const FIRST_WORDS_BYTES: usize = 200;

#[derive(Default)]
pub struct Allowance {
    cases: usize,
    text_bytes: usize,
    extras_bytes: usize,
}

impl Allowance {
    /// Counts a case, and trims what it says to what there is room for.
    #[inline]
    pub fn admit(&mut self, case: &mut Case) -> Result<()> {
        self.trim(case);
        self.cases += 1;
        limits::check(ReportLimit::Cases, self.cases)
    }

    #[inline]
    pub fn trim(&mut self, case: &mut Case) {
        if let Some(detail) = &mut case.detail {
            self.trim_text(detail);
            self.trim_extras(detail);
        }
    }

    fn trim_text(&mut self, detail: &mut Detail) {
        detail.later.truncate(MAX_LATER_FAILURES);
        let is_spent = self.text_bytes > ALL_TEXT_BYTES;
        if is_spent {
            detail.later = Vec::new();
            detail.sides = None;
        }
        let later = detail.later.iter_mut();
        let later = later.flat_map(|failure| [&mut failure.message, &mut failure.text]);
        let sides = detail.sides.iter_mut();
        let sides = sides.flat_map(|(expected, actual)| [expected, actual]);
        let own = [&mut detail.message, &mut detail.text];
        for text in own.into_iter().chain(later).chain(sides) {
            if is_spent {
                shorten(text, |text| excerpt::start(text, FIRST_WORDS_BYTES));
            } else {
                shorten(text, |text| excerpt::both_ends(text, MAX_TEXT_BYTES));
            }
            self.text_bytes += text.len();
        }
    }

    fn trim_extras(&mut self, detail: &mut Detail) {
        if detail.output.len() > MAX_OUTPUT_BYTES {
            detail.output = excerpt::output(&detail.output).into();
        }
        if !self.spend_on_extra(detail.output.len()) {
            detail.output = String::new();
        }
        detail.attachments.truncate(MAX_ATTACHMENTS);
        detail
            .attachments
            .retain(|attachment| match &attachment.content {
                Attached::Path(_) => true,
                Attached::Inline { base64, .. } => self.spend_on_extra(base64.len()),
            });
    }

    fn spend_on_extra(&mut self, bytes: usize) -> bool {
        let has_room = self.extras_bytes + bytes <= ALL_EXTRAS_BYTES;
        if has_room {
            self.extras_bytes += bytes;
        }
        has_room
    }
}

fn shorten(text: &mut String, excerpt: impl Fn(&str) -> Cow<'_, str>) {
    if let Cow::Owned(shorter) = excerpt(text) {
        *text = shorter;
    }
}

/// Appends to a text that may go on without end, and keeps both its ends.
pub fn append(text: &mut String, more: &str) {
    text.push_str(more);
    if text.len() > 2 * MAX_TEXT_BYTES && text.ends_with('\n') {
        *text = excerpt::both_ends(text, MAX_TEXT_BYTES).into_owned() + "\n";
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Outcome;

    fn admitted(allowance: &mut Allowance, text: &str) -> Detail {
        let mut case = Case::new("a", Outcome::Fail);
        case.detail_mut().text = text.into();
        case.detail_mut().output = "printed".into();
        allowance.admit(&mut case).unwrap();
        *case.detail.unwrap()
    }

    #[test]
    fn a_huge_text_keeps_both_ends() {
        let text = format!("first\n{}last", "more\n".repeat(MAX_TEXT_BYTES));
        let kept = admitted(&mut Allowance::default(), &text).text;
        assert!(kept.starts_with("first\n") && kept.ends_with("\nlast"));
        assert!(kept.len() < MAX_TEXT_BYTES + 10);
    }

    #[test]
    fn once_the_room_is_spent_a_failure_keeps_its_first_words() {
        let mut allowance = Allowance {
            cases: 0,
            text_bytes: ALL_TEXT_BYTES + 1,
            extras_bytes: ALL_EXTRAS_BYTES,
        };
        let detail = admitted(&mut allowance, &format!("it broke {}", "x".repeat(500)));
        assert_eq!((&*detail.text, &*detail.output), ("it broke…", ""));
    }

    #[test]
    fn a_case_past_the_limit_is_refused() {
        let mut allowance = Allowance {
            cases: limits::most(ReportLimit::Cases) - 1,
            ..Allowance::default()
        };
        assert!(allowance.admit(&mut Case::default()).is_ok());
        assert!(allowance.admit(&mut Case::default()).is_err());
    }
}
