//! The trait, and how it reaches through containers and structs.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use crate::secrets::Secrets;

/// Below this many items, handing some to another thread costs more than blanking them.
const ITEMS_PER_TASK: usize = 64;

pub trait Blank {
    fn blank(&mut self, secrets: &Secrets);
}

/// Implements [`Blank`] for a struct. Every field must be listed, so a new one cannot be forgotten:
///
/// ```text
/// blank_fields!(Gap { path } no_text { lines, uncovered });
/// ```
macro_rules! blank_fields {
    ($type:ident { $($text:ident),* $(,)? } $(no_text { $($other:ident),* $(,)? })?) => {
        impl $crate::view::blank::Blank for $type {
            fn blank(&mut self, secrets: &$crate::secrets::Secrets) {
                let Self { $($text,)* $($($other: _,)*)? } = self;
                $($crate::view::blank::Blank::blank($text, secrets);)*
            }
        }
    };
}
pub(crate) use blank_fields;

impl Blank for String {
    fn blank(&mut self, secrets: &Secrets) {
        secrets.scrub(self);
    }
}

impl Blank for Box<str> {
    fn blank(&mut self, secrets: &Secrets) {
        secrets.scrub(self);
    }
}

impl<T: Blank> Blank for Box<T> {
    fn blank(&mut self, secrets: &Secrets) {
        T::blank(self, secrets);
    }
}

impl<T: Blank> Blank for Option<T> {
    fn blank(&mut self, secrets: &Secrets) {
        if let Some(value) = self {
            value.blank(secrets);
        }
    }
}

impl<A: Blank, B: Blank> Blank for (A, B) {
    fn blank(&mut self, secrets: &Secrets) {
        self.0.blank(secrets);
        self.1.blank(secrets);
    }
}

impl<T: Blank + Send> Blank for Vec<T> {
    fn blank(&mut self, secrets: &Secrets) {
        if self.len() > ITEMS_PER_TASK {
            let items = self.par_iter_mut().with_min_len(ITEMS_PER_TASK);
            items.for_each(|item| item.blank(secrets));
        } else {
            self.iter_mut().for_each(|item| item.blank(secrets));
        }
    }
}

impl Blank for BTreeSet<String> {
    fn blank(&mut self, secrets: &Secrets) {
        if !secrets.are_clean(self.iter().map(String::as_str)) {
            *self = self
                .iter()
                .map(|text| secrets.scrubbed(text).into())
                .collect();
        }
    }
}

/// The keys of a map whose values hold no text.
impl<V: Clone> Blank for BTreeMap<String, V> {
    fn blank(&mut self, secrets: &Secrets) {
        if !secrets.are_clean(self.keys().map(String::as_str)) {
            let entries = self
                .iter()
                .map(|(key, value)| (secrets.scrubbed(key).into(), value.clone()));
            *self = entries.collect();
        }
    }
}
