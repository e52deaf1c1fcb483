//! Cobertura's `source` elements: folders to which the report's paths may be relative.
//!
//! With the sources `/ci/api/src` and `/ci/web/src`, the path `cart.py` is tried below each. A merged
//! report can have a thousand, so there the files that end in `cart.py` say which are worth trying.

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::ranking::{Context, Match};
use super::resolve::Resolver;
use super::suffix::{narrow, reverse};
use crate::paths;

/// Up to this many sources, all are tried for every path.
const FEW: usize = 4;

pub struct Sources<'a, 's> {
    resolver: Resolver<'a>,
    context: Context<'s>,
    stated: &'s [String],
    /// Each stated source, read backwards.
    reversed: Vec<String>,
    /// The places of the distinct sources, in order of `reversed`.
    order: Vec<usize>,
    /// What was found for paths that many sources could hold: each of them lists an `__init__.py`.
    crowded: Mutex<FxHashMap<String, Lookup<'a>>>,
}

#[derive(Clone, Copy)]
pub enum Lookup<'a> {
    Found(Match<'a>),
    /// The sources lead to two files.
    Ambiguous,
    /// They lead to none.
    Unknown,
}

impl<'a, 's> Sources<'a, 's> {
    pub fn new(resolver: Resolver<'a>, stated: &'s [String], context: Context<'s>) -> Self {
        let reversed: Vec<_> = stated
            .iter()
            .map(|source| reverse(&paths::normalise(source)))
            .collect();
        let mut order: Vec<_> = (0..stated.len())
            .filter(|at| !stated[*at].is_empty())
            .collect();
        order.sort_unstable_by_key(|at| (&reversed[*at], &stated[*at]));
        order.dedup_by_key(|at| &stated[*at]);
        Self {
            resolver,
            context,
            stated,
            reversed,
            order,
            crowded: Mutex::default(),
        }
    }

    pub fn look_up(&self, path: &str) -> Lookup<'a> {
        if self.order.is_empty() || paths::is_absolute(path) {
            return Lookup::Unknown;
        }
        if self.order.len() <= FEW {
            return self.try_each(&self.order, path);
        }
        let crowded = || self.crowded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = crowded().get(path) {
            return *known;
        }
        let worth_trying = self.worth_trying(path);
        let lookup = self.try_each(&worth_trying, path);
        if worth_trying.len() > FEW {
            crowded().insert(path.into(), lookup);
        }
        lookup
    }

    fn try_each(&self, sources: &[usize], path: &str) -> Lookup<'a> {
        let matches: Vec<_> = sources
            .iter()
            .filter_map(|at| self.below(&self.stated[*at], path))
            .collect();
        let Some(best) = matches.iter().max_by_key(|found| found.shared) else {
            return Lookup::Unknown;
        };
        if matches
            .iter()
            .any(|other| other.shared == best.shared && !other.file.is(&best.file))
        {
            Lookup::Ambiguous
        } else {
            Lookup::Found(*best)
        }
    }

    fn below(&self, source: &str, path: &str) -> Option<Match<'a>> {
        let joined = format!("{source}/{path}");
        let own_segments = paths::segment_count(path);
        self.resolver
            .resolve(&paths::normalise(&joined), &self.context)
            .filter(|found| {
                let source_is_the_checkout =
                    || found.shared == own_segments && found.base() == self.context.component;
                found.shared > own_segments || source_is_the_checkout()
            })
    }

    fn worth_trying(&self, path: &str) -> Vec<usize> {
        if path.starts_with("..") {
            return self.order.clone();
        }
        let own_segments = paths::segment_count(path);
        let namesakes = self.resolver.suffixes().ending_like(path);
        let Some(namesakes) = namesakes.filter(|namesakes| namesakes.shared == own_segments) else {
            return Vec::new();
        };
        if namesakes.files().len() > self.order.len() {
            return self.order.clone();
        }
        let mut sources = Vec::new();
        for file in namesakes.files() {
            let folder = &file.in_tree(self.resolver.tree).folder.path;
            let base = paths::ancestors(folder)
                .nth(own_segments - 1)
                .unwrap_or_default();
            sources.extend(self.ending_like(&paths::join(self.resolver.root, base)));
        }
        sources
    }

    /// The first few of the sources that share the most trailing segments with `folder`.
    fn ending_like(&self, folder: &str) -> &[usize] {
        let (range, _) = narrow(&self.order, &reverse(folder), |at| &self.reversed[at]);
        let alike = &self.order[range];
        &alike[..alike.len().min(FEW)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::repo::resolve::Indexes;
    use crate::repo::tree::Tree;

    #[test]
    fn among_many_sources_the_right_one_is_found_and_a_tie_is_seen() {
        let tree = Tree::of(&[
            "p7/src/cart.py",
            "old/cart.py",
            "p1/src/tax.py",
            "p8/src/tax.py",
        ]);
        let resolver = Resolver {
            tree: &tree,
            root: "/work",
            indexes: &Indexes::default(),
        };
        for checkout in ["/work", "/ci", r"D:\a"] {
            let stated: Vec<_> = (0..20)
                .map(|nth| format!("{checkout}/p{nth}/src"))
                .collect();
            let sources = Sources::new(resolver, &stated, Context::default());
            let look_up = |path| sources.look_up(path);
            assert!(
                matches!(look_up("cart.py"), Lookup::Found(found) if found.file.path() == "p7/src/cart.py")
            );
            assert!(matches!(look_up("tax.py"), Lookup::Ambiguous));
            assert!(matches!(look_up("gone.py"), Lookup::Unknown));
        }
    }
}
