//! Which of several files with one name a stated path means.
//!
//! A report in `web/coverage` that says `/app/src/index.js` could mean `web/src/index.js` or
//! `api/src/index.js`. Each gets a [`Rank`], the best wins, and a tie chooses neither: a wrong file
//! is worse than none.

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::conventions;
use super::suffix::{FileRef, Namesakes};
use super::tree::{File, Tree};
use crate::paths;

/// Up to this many namesakes, ranking them all is quicker than making a shortlist.
const FEW: usize = 8;

/// Where the report that states a path lies.
#[derive(Clone, Copy, Default)]
pub struct Context<'a> {
    pub folder: &'a str,
    pub component: &'a str,
}

impl<'a> Context<'a> {
    /// For a report at the top of a component.
    pub fn at(component: &'a str) -> Self {
        Self {
            folder: component,
            component,
        }
    }

    /// The folder in whose build folder the report lies, else its component. Gradle needs no
    /// manifest in a module.
    pub fn module(&self) -> &'a str {
        let inside =
            paths::ancestors(self.folder).take_while(|folder| folder.len() > self.component.len());
        let outermost = inside
            .filter(|folder| conventions::is_build_folder(paths::split(folder).1))
            .last();
        outermost.map_or(self.component, |build| paths::split(build).0)
    }
}

/// A file that a stated path may mean.
#[derive(Clone, Copy)]
pub struct Match<'a> {
    pub file: File<'a>,
    /// How many trailing segments the two paths share, the name included.
    pub shared: usize,
    /// False where only the ends agree, and nothing explains why the starts differ.
    pub is_certain: bool,
}

impl<'a> Match<'a> {
    /// The part of the file's folder before the shared segments.
    pub fn base(&self) -> &'a str {
        base_of(self.file, self.shared)
    }
}

fn base_of(file: File<'_>, shared: usize) -> &str {
    paths::ancestors(&file.folder.path)
        .nth(shared - 1)
        .unwrap_or_default()
}

/// Greater is better, and an earlier field outweighs all later ones. A report speaks of its own
/// component unless the path says otherwise; then the path itself counts; the rest breaks ties.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_certain_in_own_component: bool,
    shared: usize,
    is_certain: bool,
    /// An absolute path's unknown start is most likely the component, mounted elsewhere.
    starts_at_own_component: bool,
    is_in_own_component: bool,
    is_below_own_component: bool,
    /// A build folder can hold copies of the sources.
    is_tracked: bool,
    has_same_letter_case: bool,
}

/// All of a stated path that bears on the rank of a file.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    /// The trailing segments that the file shares.
    tail: &'a str,
    shared: usize,
    start: Start,
}

/// What a stated path has before the shared segments.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Start {
    is_empty: bool,
    is_absolute: bool,
}

impl<'a> Query<'a> {
    pub fn new(stated: &'a str, shared: usize) -> Self {
        let start = paths::ancestors(stated).nth(shared).unwrap_or_default();
        Self {
            tail: stated[start.len()..].trim_start_matches('/'),
            shared,
            start: Start {
                is_empty: start.is_empty(),
                is_absolute: paths::is_absolute(stated),
            },
        }
    }

    /// `None` for a file whose name only hashes like the stated one.
    pub fn judge<'t>(&self, file: File<'t>, context: &Context) -> Option<Match<'t>> {
        if !file.name.eq_ignore_ascii_case(paths::split(self.tail).1) {
            return None;
        }
        Some(Match {
            file,
            shared: self.shared,
            is_certain: self.is_certain(file, context),
        })
    }

    fn is_certain(&self, file: File, context: &Context) -> bool {
        if self.start.is_empty {
            return true;
        }
        let base = base_of(file, self.shared);
        let starts_at_packages = || conventions::is_source_root(paths::split(base).1);
        if self.start.is_absolute {
            let starts_at_a_top =
                base == file.component() || paths::below(base, context.folder).is_some();
            starts_at_a_top || (self.shared > 1 && starts_at_packages())
        } else {
            conventions::may_skip_package_folders(self.tail) && starts_at_packages()
        }
    }
}

fn rank(found: &Match, stated: &str, is_absolute: bool, context: &Context) -> Rank {
    // At the root, a report is as likely to be of the whole repository as of the root's own files.
    let is_own = !context.component.is_empty() && found.file.component() == context.component;
    Rank {
        is_certain_in_own_component: is_own && found.is_certain,
        shared: found.shared,
        is_certain: found.is_certain,
        starts_at_own_component: is_absolute && found.base() == context.component,
        is_in_own_component: is_own,
        is_below_own_component: paths::below(context.component, &found.file.folder.path).is_some(),
        is_tracked: found.file.is_tracked(),
        has_same_letter_case: stated.ends_with(found.file.name),
    }
}

/// The match that outranks all others, if one does.
pub fn best<'t>(matches: &[Match<'t>], stated: &str, context: &Context) -> Option<Match<'t>> {
    if let [only] = matches {
        return Some(*only);
    }
    let is_absolute = paths::is_absolute(stated);
    let ranked: Vec<_> = matches
        .iter()
        .map(|found| (rank(found, stated, is_absolute, context), found))
        .collect();
    let (top, best) = ranked.iter().max_by_key(|(rank, _)| rank)?;
    let rival = ranked
        .iter()
        .find(|(rank, other)| rank == top && !other.file.is(&best.file));
    if let Some((_, rival)) = rival {
        log::debug!(
            "{stated} fits both {} and {}, so neither is chosen",
            best.file.path(),
            rival.file.path()
        );
        return None;
    }
    Some(**best)
}

/// Keeps the cost of a path constant where thousands of files are called `index.ts`.
///
/// Where a report lies can raise a file's rank, and never lowers it. It raises only files below the
/// report's component, and those that start at a folder above the report. So the winner, and a rival
/// if it has one, are among: the best two of the repository, the best two below the component, and
/// one for each folder above the report. The first two kinds are worked out once.
#[derive(Default)]
pub struct Shortlists {
    best_two: Mutex<FxHashMap<Contest, Vec<FileRef>>>,
}

#[derive(PartialEq, Eq, Hash)]
struct Contest {
    tail: String,
    start: Start,
    component: String,
}

impl Shortlists {
    /// The namesakes that could win or tie.
    pub fn of<'t>(
        &self,
        namesakes: &Namesakes,
        query: &Query,
        context: &Context,
        tree: &'t Tree,
    ) -> Vec<Match<'t>> {
        let judge = |file: &FileRef| query.judge(file.in_tree(tree), context);
        if namesakes.files().len() <= FEW {
            return namesakes.files().iter().filter_map(judge).collect();
        }
        let mut files = self.best_two(namesakes, query, "", tree);
        files.extend(self.best_two(namesakes, query, context.component, tree));
        for above in paths::ancestors(context.folder) {
            files.extend(namesakes.in_folder(&paths::join(above, paths::split(query.tail).0)));
        }
        files.iter().filter_map(judge).collect()
    }

    fn best_two(
        &self,
        namesakes: &Namesakes,
        query: &Query,
        component: &str,
        tree: &Tree,
    ) -> Vec<FileRef> {
        let known = || self.best_two.lock().unwrap_or_else(PoisonError::into_inner);
        let contest = Contest {
            tail: query.tail.into(),
            start: query.start,
            component: component.into(),
        };
        if let Some(files) = known().get(&contest) {
            return files.clone();
        }
        let mut files = namesakes.below(component, tree);
        if files.len() > FEW {
            let context = Context::at(component);
            files.sort_by_cached_key(|file| {
                let found = query.judge(file.in_tree(tree), &context);
                std::cmp::Reverse(
                    found.map(|found| rank(&found, query.tail, query.start.is_absolute, &context)),
                )
            });
            files.truncate(2);
            known().insert(contest, files.clone());
        }
        files
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::repo::suffix::SuffixIndex;

    fn folder() -> impl Strategy<Value = String> {
        let segment = prop::sample::select(&["a", "b", "a-b", "src", "Src"][..]);
        prop::collection::vec(segment, 0..4).prop_map(|segments| segments.join("/"))
    }

    proptest! {
        #![proptest_config(crate::seeded::cases(256))]

        #[test]
        fn a_shortlist_gives_the_answer_of_ranking_every_namesake(
            sources in prop::collection::vec(folder(), 10..60),
            components in prop::collection::vec(folder(), 0..6),
            asked in prop::collection::vec((folder(), folder(), prop::sample::select(&["", "/", "/ci/", "x/"][..])), 8),
        ) {
            let sources = sources.iter().map(|folder| paths::join(folder, "Cart.kt"));
            let files: Vec<_> = sources.chain(components.iter().map(|folder| paths::join(folder, "pom.xml"))).collect();
            let tree = Tree::of(&files.iter().map(String::as_str).collect::<Vec<_>>());
            let index = SuffixIndex::new(&tree);
            let shortlists = Shortlists::default();
            for (report_folder, stated_folder, start) in &asked {
                let stated = format!("{start}{}", paths::join(stated_folder, "Cart.kt"));
                let context = Context { folder: report_folder, component: tree.component_of(report_folder) };
                let namesakes = index.ending_like(&stated).unwrap();
                let query = Query::new(&stated, namesakes.shared);
                let all: Vec<_> = namesakes.files().iter().filter_map(|file| query.judge(file.in_tree(&tree), &context)).collect();
                let winner = |matches: &[Match]| best(matches, &stated, &context).map(|found| found.file.path());
                prop_assert_eq!(winner(&shortlists.of(&namesakes, &query, &context, &tree)), winner(&all));
            }
        }
    }
}
