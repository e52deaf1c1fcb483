//! Maps all the paths of one coverage report. Together they say more than each does alone.
//!
//! Alone, `/app/src/c.js` fits `app/src/c.js` better than `src/c.js`. But if `/app/src/a.js` and
//! `/app/src/b.js` are `src/a.js` and `src/b.js`, then `/app` was the checkout, and it is `src/c.js`.

use std::borrow::Cow;
use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::conventions;
use super::ranking::{Context, Match};
use super::resolve::Resolver;
use super::sources::{Lookup, Sources};
use super::tree::{File, Tree};
use crate::model::CoverageReport;
use crate::paths;

/// Below this, handing paths to another thread costs more than mapping them.
const PATHS_PER_TASK: usize = 256;

/// A stated path, and what it is taken to mean so far.
struct Mapping<'s, 'r> {
    stated: Cow<'s, str>,
    found: Option<Match<'r>>,
}

/// For each file of the report, its file in the repository.
pub fn map<'r>(
    resolver: Resolver<'r>,
    report: &CoverageReport,
    context: &Context,
) -> Vec<Option<File<'r>>> {
    let sources = Sources::new(resolver, &report.sources, *context);
    let files = report.files.par_iter().with_min_len(PATHS_PER_TASK);
    let mut mappings: Vec<_> = files
        .map(|file| {
            let stated = paths::normalise(&file.path);
            let module = file
                .module
                .as_deref()
                .and_then(|name| resolver.component_called(name));
            let context = module.map_or(*context, Context::at);
            let found = match sources.look_up(&stated) {
                Lookup::Found(found) => Some(found),
                Lookup::Ambiguous => None,
                Lookup::Unknown => resolver.resolve(&stated, &context),
            };
            Mapping { stated, found }
        })
        .collect();
    follow_shared_checkout(&mut mappings, resolver.tree);
    drop_rival_claims(&mut mappings);
    if log::log_enabled!(log::Level::Debug) {
        mappings.iter().for_each(Mapping::log);
    }
    mappings
        .iter()
        .map(|mapping| Some(mapping.found?.file))
        .collect()
}

impl Mapping<'_, '_> {
    fn log(&self) {
        let stated = &self.stated;
        match &self.found {
            Some(found) if found.is_certain => {
                log::debug!("coverage of {stated} is of {}", found.file.path())
            }
            Some(found) => log::debug!(
                "coverage of {stated} is of {}, which ends most like it",
                found.file.path()
            ),
            None => log::debug!("coverage of {stated} is of no file in the repository"),
        }
    }

    fn is_installed(&self) -> bool {
        conventions::installed_module(&self.stated).is_some()
    }

    /// Where the repository lay when this path was written, if the path tells.
    fn checkout(&self) -> Option<StatedCheckout<'_>> {
        let found = self.found.filter(|found| found.is_certain)?;
        if !paths::is_absolute(&self.stated) || self.is_installed() {
            return None;
        }
        let folder = &found.file.folder.path;
        let shared = found.shared.min(paths::segment_count(folder) + 1);
        Some(StatedCheckout {
            stated: paths::ancestors(&self.stated).nth(shared)?,
            actual: paths::ancestors(folder).nth(shared - 1)?,
        })
    }
}

/// A folder on the machine that wrote the report, and the repository's folder that it must have been.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct StatedCheckout<'a> {
    stated: &'a str,
    actual: &'a str,
}

/// Where most absolute paths agree on the checkout that they came from, all under it are taken at its word.
fn follow_shared_checkout<'r>(mappings: &mut [Mapping<'_, 'r>], tree: &'r Tree) {
    let checkouts: Vec<_> = mappings.iter().map(Mapping::checkout).collect();
    let mut votes = FxHashMap::<StatedCheckout, usize>::default();
    for checkout in checkouts.iter().flatten() {
        *votes.entry(*checkout).or_default() += 1;
    }
    // In a tie, the shorter: a dependency's copy lies deeper than the checkout.
    let most = votes
        .into_iter()
        .max_by_key(|(checkout, votes)| (*votes, Reverse((checkout.stated.len(), *checkout))));
    let Some((shared, votes)) = most else {
        return;
    };
    let dissenters: Vec<_> = (0..mappings.len())
        .filter(|at| checkouts[*at] != Some(shared) && paths::is_absolute(&mappings[*at].stated))
        .collect();
    let stated_top = shared.stated.to_owned();
    let actual_top = shared.actual.to_owned();
    for at in dissenters {
        let mapping = &mut mappings[at];
        let inside = paths::below(&stated_top, &mapping.stated);
        if let Some(file) = inside.and_then(|inside| tree.file(&paths::join(&actual_top, inside))) {
            let shared = paths::shared_ending(&mapping.stated, &file.path());
            mapping.found = Some(Match {
                file,
                shared,
                is_certain: true,
            });
        } else if inside.is_some() && votes > 1 && !mapping.is_installed() {
            mapping.found = None;
        } else if let Some(found) = &mut mapping.found {
            found.is_certain = false;
        }
    }
}

/// Two different paths of one report are two files, so an uncertain claim yields to any other.
fn drop_rival_claims(mappings: &mut [Mapping]) {
    if mappings
        .iter()
        .flat_map(|mapping| &mapping.found)
        .all(|found| found.is_certain)
    {
        return;
    }
    let mut first_claims = FxHashMap::<usize, &str>::default();
    let mut contested = rustc_hash::FxHashSet::default();
    for Mapping { stated, found } in &*mappings {
        if let Some(Match { file, .. }) = found
            && !first_claims
                .entry(file.id())
                .or_insert(stated)
                .eq_ignore_ascii_case(stated)
        {
            contested.insert(file.id());
        }
    }
    for mapping in mappings {
        mapping
            .found
            .take_if(|found| !found.is_certain && contested.contains(&found.file.id()));
    }
}
