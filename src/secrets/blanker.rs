//! Finds every secret in a text, and replaces it.

use std::borrow::Cow;
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind, Input, MatchKind};

use super::tokens::STARTS;
use super::{assignments, look, variables};
use crate::text;

const BLANK: &str = "***";
/// Blanking one secret can lay bare the start of another. Real text settles in two passes.
const MAX_PASSES: usize = 8;
/// Secrets may overlap, so the search goes on from inside a match: from its second eighth, so that
/// no byte is read more than eight times.
const OVERLAP_STEPS: usize = 8;

#[derive(Clone)]
pub struct Secrets {
    /// From the environment.
    values: Vec<String>,
    /// The starts of tokens, then `values`. Only gigabytes of those could leave it unbuilt.
    finder: Option<AhoCorasick>,
}

impl Secrets {
    pub fn new<'a>(variables: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let values = variables.flat_map(|(name, value)| variables::secrets_of(name, value));
        Self::of_values(values.collect())
    }

    fn of_values(mut values: Vec<String>) -> Self {
        values.sort_unstable();
        values.dedup();
        let starts = STARTS.iter().map(|(start, _)| *start);
        let finder = AhoCorasick::builder()
            // A DFA takes longer to build than a small run takes to blank.
            .kind(Some(AhoCorasickKind::ContiguousNFA))
            .match_kind(MatchKind::LeftmostLongest)
            .build(starts.chain(values.iter().map(String::as_str)))
            .ok();
        Self { values, finder }
    }

    /// Without the values that are plain words of `names`, such as the project's paths and
    /// packages. With `DB_PASSWORD=billing`, `src/billing/db.py` then stays whole.
    pub fn sparing<'a>(&self, names: impl Iterator<Item = &'a str>) -> Cow<'_, Self> {
        let mut words: Vec<_> = self.values.iter().filter(|it| is_wordlike(it)).collect();
        if words.is_empty() {
            return Cow::Borrowed(self);
        }
        let mut values = self.values.clone();
        for name in names {
            for word in words.extract_if(.., |word| has_word(name, word)) {
                values.retain(|value| value != word);
            }
        }
        Cow::Owned(Self::of_values(values))
    }

    /// The text with no secret, colour code or control character. Doing it twice changes nothing.
    pub fn scrubbed<'a>(&self, raw: &'a str) -> Cow<'a, str> {
        let mut text = text::clean(raw);
        let Some(finder) = &self.finder else {
            return BLANK.into();
        };
        for _ in 0..MAX_PASSES {
            let mut secrets = known_by_start(finder, &text);
            secrets.extend(assignments::secrets(&text));
            let secrets = shown_lines(&text, secrets);
            if secrets.is_empty() {
                return text;
            }
            text = blanked(&text, secrets).into();
        }
        BLANK.into()
    }

    /// Whether none of many short texts needs scrubbing. One search over them all is much the quicker.
    pub fn are_clean<'a>(&self, texts: impl Iterator<Item = &'a str>) -> bool {
        let mut all = String::with_capacity(4 << 10);
        texts.for_each(|text| {
            all.push_str(text);
            all.push('\n');
        });
        matches!(self.scrubbed(&all), Cow::Borrowed(_))
    }

    pub fn scrub<T: AsRef<str> + From<String>>(&self, text: &mut T) {
        if !text.as_ref().is_empty()
            && let Cow::Owned(scrubbed) = self.scrubbed(text.as_ref())
        {
            *text = scrubbed.into();
        }
    }
}

/// Well-known tokens, and the values of variables.
fn known_by_start(finder: &AhoCorasick, text: &str) -> Vec<Range<usize>> {
    let mut secrets = Vec::new();
    let mut covered_to = 0;
    let mut from = 0;
    while let Some(found) = finder.find(Input::new(text).range(from..)) {
        from = found.start() + found.len().div_ceil(OVERLAP_STEPS);
        let secret = match STARTS.get(found.pattern().as_usize()) {
            // Measuring again from inside a token would take quadratic time.
            Some(_) if found.end() < covered_to => None,
            Some((_, shape)) => shape.secret_at(text, found.range()),
            None if is_inside_name(text, found.range()) => None,
            None => Some(found.range()),
        };
        if let Some(secret) = secret {
            covered_to = covered_to.max(secret.end);
            secrets.push(secret);
        }
    }
    secrets
}

/// Each line of a secret is blanked by itself, so that source keeps its line numbers.
fn shown_lines(text: &str, secrets: Vec<Range<usize>>) -> Vec<Range<usize>> {
    let mut lines = Vec::new();
    for secret in secrets {
        let mut start = secret.start;
        for line in text[secret].split('\n') {
            if !matches!(line.trim(), "" | BLANK) {
                lines.push(start + text::indent_of(line)..start + line.len());
            }
            start += line.len() + 1;
        }
    }
    lines
}

fn blanked(text: &str, mut secrets: Vec<Range<usize>>) -> String {
    secrets.sort_by_key(|secret| secret.start);
    let mut result = String::with_capacity(text.len());
    let mut done = 0;
    for secret in secrets {
        if secret.start >= done {
            result.extend([&text[done..secret.start], BLANK]);
        }
        done = done.max(secret.end);
    }
    result + &text[done..]
}

/// Whether a value could be a word of the project's by chance.
fn is_wordlike(value: &str) -> bool {
    value
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
        && look::is_name(value)
}

/// Whether a value that is one plain word was found as part of a longer name: `test_billing_total`.
fn is_inside_name(text: &str, found: Range<usize>) -> bool {
    let value = &text[found.clone()];
    let before = &text[..found.start];
    let continues = |c: char| c.is_ascii_alphabetic() || c == '_';
    let is_joined = (before.ends_with(continues) && !look::ends_with_escape(before))
        || text[found.end..].starts_with(continues);
    is_joined && value.chars().all(|c| c.is_ascii_alphabetic()) && look::is_name(value)
}

fn has_word(name: &str, word: &str) -> bool {
    name.match_indices(word).any(|(at, _)| {
        !name[..at].ends_with(char::is_alphanumeric)
            && !name[at + word.len()..].starts_with(char::is_alphanumeric)
    })
}
