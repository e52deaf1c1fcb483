//! What the start of a file says about its format.

use std::fmt;

use rustc_hash::FxHashSet;
use serde::de::{DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::reject::Result;
use super::xml::Tag;
use super::{json, xml};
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
    original: &'a str,
    syntax: Syntax,
    root: Option<Tag<'a>>,
    /// Paths such as `results/tests`; an array adds no step, and `*` stands for any first key.
    keys: FxHashSet<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    Xml,
    Json,
    Text,
}

impl<'a> Head<'a> {
    pub fn new(original: &'a str, is_whole: bool, name: &'a str, claim: Claim) -> Self {
        let text = original.trim_start();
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
        let mut keys = FxHashSet::default();
        if syntax == Syntax::Json {
            // The keys up to a cut or a fault are all that is wanted here.
            let mut parser = serde_json::Deserializer::from_str(json::after_banner(text));
            let _ = Keys {
                found: &mut keys,
                path: "",
                depth: 0,
            }
            .deserialize(&mut parser);
        }
        Self {
            text,
            is_whole,
            name,
            claim,
            original,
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
        self.keys.contains(key_path)
    }

    pub fn has_all(&self, key_paths: &[&str]) -> bool {
        key_paths.iter().all(|path| self.has(path))
    }

    pub fn is_text(&self) -> bool {
        self.syntax == Syntax::Text
    }

    /// The lines that are not blank, trimmed.
    pub fn lines(&self) -> impl Iterator<Item = &'a str> {
        self.text
            .split(['\n', '\r'])
            .map(str::trim)
            .filter(|line| !line.is_empty())
    }

    /// The lines that may be events of a stream of JSON objects, unless this is a log that echoes some.
    pub fn events(&self) -> impl Iterator<Item = &'a str> {
        let is_stream = self.syntax == Syntax::Json || self.claim > Claim::None;
        self.lines()
            .take_while(move |_| is_stream)
            .filter(|line| line.starts_with('{'))
    }

    /// Whether a preamble hides what a structured file is.
    pub fn tells_nothing(&self) -> bool {
        match self.syntax {
            Syntax::Xml => self.root.is_none(),
            Syntax::Json => !self.text.starts_with(['{', '[']),
            Syntax::Text => false,
        }
    }

    /// For a whole file that no format recognises: is it at least sound?
    pub fn check_decodes(&self) -> Result<()> {
        match self.syntax {
            _ if self.text.is_empty() => Err(Rejection::Empty),
            Syntax::Xml => xml::check(self.original),
            Syntax::Json => json::documents::<IgnoredAny>(self.original).map(drop),
            Syntax::Text => Err(Rejection::NotAReport),
        }
    }
}

/// Collects the keys of a document's first two levels of objects.
struct Keys<'k> {
    found: &'k mut FxHashSet<String>,
    path: &'k str,
    depth: u8,
}

/// Formats are told by a few keys; a data file may have millions.
const MAX_KEYS: usize = 2_000;

impl<'de> DeserializeSeed<'de> for Keys<'_> {
    type Value = ();

    fn deserialize<D: serde::Deserializer<'de>>(
        self,
        parser: D,
    ) -> std::result::Result<(), D::Error> {
        if self.depth < 2 {
            parser.deserialize_any(self)
        } else {
            parser.deserialize_ignored_any(self)
        }
    }
}

macro_rules! pass_over {
    ($($method:ident($($value:ty)?)),*) => {
        $(fn $method<E>(self $(, _: $value)?) -> std::result::Result<(), E> { Ok(()) })*
    };
}

impl<'de> Visitor<'de> for Keys<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    pass_over!(
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str),
        visit_unit()
    );

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> std::result::Result<(), A::Error> {
        // The items are alike, so the first few stand for all.
        for nth in 0.. {
            let depth = if nth < 8 && self.depth == 0 {
                0
            } else {
                u8::MAX
            };
            if items
                .next_element_seed(Keys {
                    found: self.found,
                    path: self.path,
                    depth,
                })?
                .is_none()
            {
                break;
            }
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> std::result::Result<(), A::Error> {
        while let Some(key) = entries.next_key::<json::Text>()? {
            if self.depth == 0 && self.found.len() < 2 * MAX_KEYS {
                self.found.insert(key.to_string());
            } else if self.found.len() < MAX_KEYS {
                self.found
                    .extend([format!("{}/{}", self.path, &*key), format!("*/{}", &*key)]);
            }
            entries.next_value_seed(Keys {
                found: self.found,
                path: &key,
                depth: self.depth + 1,
            })?;
        }
        Ok(())
    }
}
