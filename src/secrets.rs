//! Blanks secrets. Forges mask them in logs, but not in comments or artifacts.

use std::borrow::Cow;
use std::ops::Range;

use aho_corasick::{AhoCorasick, Input, MatchKind};

use crate::text;

const BLANK: &str = "***";
/// A shorter value is as likely to be a word, and blanking it everywhere would garble the report.
const MIN_VALUE_BYTES: usize = 6;

/// How well-known tokens start, and how many characters follow at least.
const SHAPES: &[(&str, usize)] = &[
    ("ghp_", 20),
    ("gho_", 20),
    ("ghu_", 20),
    ("ghs_", 20),
    ("ghr_", 20),
    ("github_pat_", 20),
    ("glpat-", 16),
    ("glcbt-", 16),
    ("gldt-", 16),
    ("glrt-", 16),
    ("glptt-", 16),
    ("xoxb-", 16),
    ("xoxp-", 16),
    ("xoxa-", 16),
    ("AKIA", 16),
    ("ASIA", 16),
    ("AIza", 30),
    ("npm_", 36),
    ("pypi-AgE", 30),
    ("sk-", 32),
    ("sk_live_", 16),
    ("rk_live_", 16),
    ("eyJ", 40),
    (BEARER, 16),
    (BASIC, 12),
    (URL, 0),
    (PRIVATE_KEY, 0),
];
const BEARER: &str = "Bearer ";
const BASIC: &str = ": Basic ";
const URL: &str = "://";
const PRIVATE_KEY: &str = "PRIVATE KEY-----";

pub struct Secrets {
    /// [`SHAPES`], then the values of secret-looking variables. Only gigabytes of those could leave it unbuilt.
    finder: Option<AhoCorasick>,
}

impl Secrets {
    pub fn new<'a>(variables: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let values = variables
            .filter(|(name, _)| looks_secret(name))
            .flat_map(|(_, value)| value.lines().map(str::trim))
            .filter(|value| {
                value.len() >= MIN_VALUE_BYTES && !matches!(*value, "enabled" | "disabled")
            });
        let patterns = SHAPES.iter().map(|(start, _)| *start).chain(values);
        Self {
            finder: AhoCorasick::builder()
                .match_kind(MatchKind::LeftmostLongest)
                .build(patterns)
                .ok(),
        }
    }

    /// The text with no secret, colour code or control character.
    pub fn scrubbed<'a>(&self, raw: &'a str) -> Cow<'a, str> {
        let text = text::clean(raw);
        let Some(finder) = &self.finder else {
            return BLANK.into();
        };
        // From each start, because secrets may overlap.
        let next = |from| finder.find(Input::new(&*text).range(from..));
        let found = std::iter::successors(next(0), |found| next(found.start() + 1));
        let mut blanked_to = 0;
        let mut secrets: Vec<_> = found
            .filter_map(|found| {
                let secret = match SHAPES.get(found.pattern().as_usize()) {
                    // Measuring again from inside a token would take quadratic time.
                    Some(_) if found.end() < blanked_to => None,
                    Some(&(start, least)) => secret_at(&text, found.range(), start, least),
                    None => Some(found.range()),
                }?;
                blanked_to = blanked_to.max(secret.end);
                Some(secret)
            })
            .collect();
        if secrets.is_empty() {
            return text;
        }
        secrets.sort_by_key(|secret| secret.start);
        let (mut result, mut done) = (String::new(), 0);
        for secret in secrets {
            if secret.start >= done {
                result.extend([&text[done..secret.start], BLANK]);
            }
            done = done.max(secret.end);
        }
        (result + &text[done..]).into()
    }

    /// Whether none of many short texts needs scrubbing. One search over them all is much the quicker.
    pub fn are_clean<'a>(&self, texts: impl Iterator<Item = &'a str>) -> bool {
        let mut all = String::with_capacity(4 << 10);
        texts.for_each(|text| all.extend([text, "\n"]));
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

fn secret_at(text: &str, opening: Range<usize>, start: &str, least: usize) -> Option<Range<usize>> {
    let rest = &text[opening.end..];
    match start {
        URL => {
            let authority = text::head(rest, 2_000)
                .split(['/', ' ', '\n', '"', '\''])
                .next()?;
            let (colon, at) = (authority.find(':')?, authority.rfind('@')?);
            (colon + 1 < at).then(|| opening.end + colon + 1..opening.end + at)
        }
        PRIVATE_KEY => {
            let line = text[..opening.start].rsplit_once("-----")?.1;
            line.starts_with("BEGIN")
                .then(|| opening.end..opening.end + rest.find("-----END").unwrap_or(rest.len()))
        }
        _ => {
            let is_header = matches!(start, BEARER | BASIC);
            if !is_header && text[..opening.start].ends_with(|c: char| c.is_ascii_alphabetic()) {
                return None;
            }
            let inside = |c: char| {
                c.is_ascii_alphanumeric() || "_-.".contains(c) || (is_header && "+/=~".contains(c))
            };
            let token = rest.split(|c| !inside(c)).next()?.trim_end_matches('.');
            // Words joined by dashes or underscores are names.
            let is_name = matches!(start, "sk-" | "npm_")
                && token.split(['-', '_']).all(|word| word.len() < 16);
            let from = if is_header {
                opening.end
            } else {
                opening.start
            };
            (token.len() >= least && !is_name).then(|| from..opening.end + token.len())
        }
    }
}

fn looks_secret(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    let words: Vec<_> = name.split(['_', '-']).collect();
    let tells_where = matches!(
        words.last(),
        Some(&("URL" | "FILE" | "PATH" | "DIR" | "SOCK" | "NAME" | "SOURCE"))
    );
    let is_secret_word = |word: &&str| {
        [
            "TOKEN",
            "SECRET",
            "PASSWORD",
            "PASSWD",
            "PASSPHRASE",
            "CREDENTIAL",
            "CREDENTIALS",
            "APIKEY",
        ]
        .iter()
        .any(|end| word.ends_with(end))
            || matches!(
                *word,
                "KEY" | "PASS" | "PAT" | "AUTH" | "JWT" | "DSN" | "SECRETS"
            )
    };
    // `key` is one of our own inputs.
    name.contains("WEBHOOK")
        || (name != "INPUT_KEY" && !tells_where && words.iter().any(is_secret_word))
}
