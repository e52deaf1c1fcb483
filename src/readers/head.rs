//! What the start of a file says about its format.

use super::keys::Keys;
use super::reject::Result;
use super::source::Source;
use super::xml::{self, Tag};
use crate::model::Rejection;

/// How sure we are, before looking inside, that a file is meant as a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    None,
    /// It has a name that tools give to reports.
    Conventional,
    /// The user named it.
    Named,
}

pub struct Head<'a> {
    /// Starts at the first character that is not white space.
    pub text: &'a str,
    pub is_whole: bool,
    /// The file's name, in lower case.
    pub name: &'a str,
    pub claim: Claim,
    syntax: Syntax,
    root: Option<Tag<'a>>,
    keys: Keys,
}

#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    Xml,
    Json,
    Text,
}

impl<'a> Head<'a> {
    pub fn new(text: &'a str, is_whole: bool, name: &'a str, claim: Claim) -> Self {
        let text = text.trim_start();
        // A report that was redirected from standard output may follow a banner.
        let syntax = match (text.bytes().next(), name.rsplit('.').next()) {
            (Some(b'<'), _) => Syntax::Xml,
            (Some(b'{' | b'['), _) | (_, Some("json" | "jsonl" | "ndjson")) => Syntax::Json,
            (_, Some("xml" | "trx")) => Syntax::Xml,
            _ => Syntax::Text,
        };
        let root = if syntax == Syntax::Xml {
            xml::root(text)
        } else {
            None
        };
        let keys = if syntax == Syntax::Json {
            Keys::of_start(text)
        } else {
            Keys::default()
        };
        Self {
            text,
            is_whole,
            name,
            claim,
            syntax,
            root,
            keys,
        }
    }

    pub fn root(&self) -> Option<&Tag<'a>> {
        self.root.as_ref()
    }

    pub fn root_is(&self, name: &str) -> bool {
        self.root().is_some_and(|root| root.name == name)
    }

    pub fn has(&self, key_path: &str) -> bool {
        self.keys.has(key_path)
    }

    pub fn has_all(&self, key_paths: &[&str]) -> bool {
        key_paths.iter().all(|path| self.has(path))
    }

    pub fn mentions_any(&self, signs: &[&str]) -> bool {
        signs.iter().any(|sign| self.text.contains(sign))
    }

    pub fn is_text(&self) -> bool {
        self.syntax == Syntax::Text
    }

    /// The lines that are not blank, trimmed.
    pub fn lines(&self) -> impl Iterator<Item = &'a str> {
        filled_lines(self.text)
    }

    /// The lines that may be events of a stream of JSON objects with `key`, unless this is a log that
    /// echoes some.
    pub fn events(&self, key: &'a str) -> impl Iterator<Item = &'a str> {
        let is_stream = self.syntax == Syntax::Json || self.claim > Claim::None;
        let has_any = is_stream && self.text.contains(key);
        let text = if has_any { self.text } else { "" };
        filled_lines(text).filter(move |line| line.starts_with('{') && line.contains(key))
    }

    /// Whether a preamble hides what a structured file is.
    pub fn tells_nothing(&self) -> bool {
        match self.syntax {
            Syntax::Xml => self.root.is_none(),
            Syntax::Json => !self.text.starts_with(['{', '[']),
            Syntax::Text => false,
        }
    }

    /// For a file that no format recognises so far: learns its further keys, and says whether it
    /// is at least sound.
    pub fn look_through(&mut self, source: &Source) -> Result<()> {
        match self.syntax {
            _ if self.text.is_empty() => Err(Rejection::Empty),
            Syntax::Xml => xml::check(source),
            Syntax::Json => self.keys.add_all(source),
            Syntax::Text => Err(Rejection::NotAReport),
        }
    }
}

fn filled_lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.split(['\n', '\r']).map(str::trim);
    lines.filter(|line| !line.is_empty())
}
