//! Lists that may be too long to show whole.

use std::borrow::Cow;

use serde::Serialize;

use crate::text::shorten;

const MAX_NAME_BYTES: usize = 200;

/// The first few of a list, and how many more it has.
#[derive(Serialize)]
pub struct Few<T> {
    items: Vec<T>,
    more: usize,
    count: usize,
}

impl<T> Few<T> {
    pub fn of(all: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>, limit: usize) -> Self {
        let all = all.into_iter();
        let count = all.len();
        Self {
            items: all.take(limit).collect(),
            more: count.saturating_sub(limit),
            count,
        }
    }
}

#[derive(Serialize)]
pub struct Labelled<'a> {
    label: &'static str,
    #[serde(flatten)]
    names: Few<Cow<'a, str>>,
}

/// Only the lists that have something.
pub fn labelled<'a>(
    all: impl IntoIterator<Item = (&'static str, Vec<&'a String>)>,
    rows: usize,
) -> Vec<Labelled<'a>> {
    let filled = all.into_iter().filter(|(_, names)| !names.is_empty());
    let lists = filled.map(|(label, names)| Labelled {
        label,
        names: Few::of(names.into_iter().map(|name| short_name(name)), rows),
    });
    lists.collect()
}

pub fn short_name(name: &str) -> Cow<'_, str> {
    shorten(name, MAX_NAME_BYTES)
}
