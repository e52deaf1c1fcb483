//! The outer keys of a JSON document, by which its format is told.

use std::fmt;

use rustc_hash::FxHashSet;
use serde::Deserializer;
use serde::de::{DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::json::{self, Text};
use super::lines::split;
use super::reject;
use super::source::Source;
use crate::text::hash;

/// Formats are told by a few keys; a data file may have millions.
const MAX_INNER_KEYS: usize = 2_000;
const MAX_KEYS: usize = 2 * MAX_INNER_KEYS;
/// The elements of a list are alike, so the first few stand for all.
const SAMPLED_ELEMENTS: usize = 8;

/// The first two levels, as paths such as `results/tests`; `*/tests` stands for any first key.
/// A list around the whole document adds no step. Every JSON file of a repository is looked at, so
/// only hashes are kept.
#[derive(Default)]
pub struct Keys(FxHashSet<u64>);

impl Keys {
    /// Those of a text, up to where it is cut or has a fault.
    pub fn of_start(text: &str) -> Self {
        let mut keys = Self::default();
        let collector = Collector {
            keys: &mut keys,
            parent: None,
        };
        let mut parser = serde_json::Deserializer::from_str(json::after_banner(text));
        let _cut_or_fault = collector.deserialize(&mut parser);
        keys
    }

    /// Adds those of a whole file, and says whether it is sound.
    pub fn add_all(&mut self, source: &Source) -> reject::Result<()> {
        json::documents(source, |json| {
            if !json.is_object()? {
                return json.skip();
            }
            json.object(|json, outer| {
                self.add(None, outer);
                if !json.is_object()? || self.0.len() >= MAX_INNER_KEYS {
                    return json.skip();
                }
                json.object(|json, inner| {
                    self.add(Some(outer), inner);
                    json.skip()
                })
            })
        })
    }

    pub fn has(&self, path: &str) -> bool {
        if self.0.is_empty() {
            return false;
        }
        self.0.contains(&match split(path, b'/') {
            Some((parent, key)) => hash((parent, key)),
            None => hash(path),
        })
    }

    fn add(&mut self, parent: Option<&str>, key: &str) {
        match parent {
            None if self.0.len() < MAX_KEYS => self.0.extend([hash(key)]),
            Some(parent) if self.0.len() < MAX_INNER_KEYS => {
                self.0.extend([hash((parent, key)), hash(("*", key))]);
            }
            _ => {}
        }
    }
}

/// Visits the document, or the value of its key `parent`.
struct Collector<'k> {
    keys: &'k mut Keys,
    parent: Option<&'k str>,
}

impl<'de> DeserializeSeed<'de> for Collector<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

macro_rules! pass_over {
    ($($method:ident($($value:ty)?)),*) => {
        $(fn $method<E>(self $(, _: $value)?) -> Result<(), E> { Ok(()) })*
    };
}

impl<'de> Visitor<'de> for Collector<'_> {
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

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<(), A::Error> {
        if self.parent.is_none() {
            for _ in 0..SAMPLED_ELEMENTS {
                let collector = Collector {
                    keys: self.keys,
                    parent: None,
                };
                if elements.next_element_seed(collector)?.is_none() {
                    return Ok(());
                }
            }
        }
        while let Some(IgnoredAny) = elements.next_element()? {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        while let Some(key) = entries.next_key::<Text>()? {
            self.keys.add(self.parent, &key);
            if self.parent.is_some() {
                entries.next_value::<IgnoredAny>()?;
            } else {
                entries.next_value_seed(Collector {
                    keys: self.keys,
                    parent: Some(&key),
                })?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_levels_are_listed_up_to_a_cut() {
        let keys = Keys::of_start(r#"[{"a":{"b":{"c":1}},"d":[{"e":1}],"f":"#);
        let paths = ["*/b", "a", "a/b", "d", "f"];
        assert!(paths.iter().all(|path| keys.has(path)));
        assert_eq!(keys.0.len(), paths.len());
    }
}
