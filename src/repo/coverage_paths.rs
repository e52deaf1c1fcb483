//! Maps all the paths of one coverage report. Together they say more than each does alone.

use std::borrow::Cow;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::resolve::Match;
use super::{Context, File, Repo};
use crate::model::CoverageReport;
use crate::paths;

/// Below this, handing paths to another thread costs more than mapping them.
const PATHS_PER_TASK: usize = 256;

impl Repo {
    /// For each file of the report, its file in the repository.
    pub fn map_coverage(
        &self,
        report: &CoverageReport,
        context: &Context,
    ) -> Vec<Option<File<'_>>> {
        let stated: Vec<_> = report
            .files
            .iter()
            .map(|file| paths::normalise(&file.path))
            .collect();
        let modules = self.modules_of(report);
        let found = stated
            .par_iter()
            .zip(&report.files)
            .with_min_len(PATHS_PER_TASK)
            .map(|(path, file)| {
                let module = file.module.as_deref().and_then(|name| modules.get(name));
                let context = module.map_or(*context, |folder| Context {
                    folder,
                    component: folder,
                });
                self.through_sources(path, &report.sources, &context)
                    .unwrap_or_else(|| self.resolve(path, &context))
            });
        let mut found: Vec<_> = found.collect();
        self.follow_shared_checkout(&stated, &mut found);
        drop_rival_claims(&stated, &mut found);
        found.into_iter().map(|found| Some(found?.file)).collect()
    }

    /// Components by their folder's name, which is what an aggregate report calls its groups.
    fn modules_of(&self, report: &CoverageReport) -> FxHashMap<&str, &str> {
        let has_groups = report.files.iter().any(|file| file.module.is_some());
        let components = self
            .tree
            .folders
            .iter()
            .take_while(|_| has_groups)
            .filter(|folder| folder.path == *folder.component);
        components
            .map(|folder| (paths::split(&folder.path).1, folder.path.as_str()))
            .collect()
    }

    /// `None` where the sources tell nothing; `Some(None)` where they point to two files.
    fn through_sources(
        &self,
        path: &str,
        sources: &[String],
        context: &Context,
    ) -> Option<Option<Match<'_>>> {
        let own_segments = paths::segment_count(path);
        let sources = sources
            .iter()
            .filter(|source| !source.is_empty() && !paths::is_absolute(path));
        let found = sources.filter_map(|source| {
            let joined = format!("{source}/{path}");
            let found = self.resolve(&paths::normalise(&joined), context)?;
            // The source is the checkout itself, or some of its own segments matched.
            let is_checkout = found.run == own_segments
                && found.file.path() == paths::join(context.component, path);
            (found.run > own_segments || is_checkout).then_some(found)
        });
        let found: Vec<_> = found.collect();
        let best = found.iter().max_by_key(|found| found.run)?;
        Some(
            (!found
                .iter()
                .any(|other| other.run == best.run && !other.file.is(&best.file)))
            .then_some(*best),
        )
    }

    /// Where most absolute paths agree on the checkout that they came from, all under it are taken at its word.
    fn follow_shared_checkout<'a>(&'a self, stated: &[Cow<str>], found: &mut [Option<Match<'a>>]) {
        let mut votes = FxHashMap::<(&str, &str), usize>::default();
        let checkouts: Vec<_> = stated
            .iter()
            .zip(&*found)
            .map(|(path, found)| checkout_of(path, found.as_ref()?))
            .collect();
        checkouts
            .iter()
            .flatten()
            .for_each(|checkout| *votes.entry(*checkout).or_default() += 1);
        // In a tie, the shorter: a dependency's copy lies deeper than the checkout.
        let Some((&shared, &count)) = votes.iter().max_by_key(|(checkout, count)| {
            (**count, std::cmp::Reverse((checkout.0.len(), **checkout)))
        }) else {
            return;
        };
        for ((path, found), checkout) in stated.iter().zip(found).zip(checkouts) {
            if checkout == Some(shared) || !paths::is_absolute(path) {
                continue;
            }
            let inside = paths::below(shared.0, path);
            match inside.and_then(|inside| self.file(&paths::join(shared.1, inside))) {
                Some(file) => {
                    *found = Some(Match {
                        file,
                        run: usize::MAX,
                        is_sound: true,
                    })
                }
                None if inside.is_some() && count > 1 && !path.contains("-packages/") => {
                    *found = None
                }
                None => found.iter_mut().for_each(|found| found.is_sound = false),
            }
        }
    }
}

/// The stated folder, and the repository's folder that it must have been.
fn checkout_of<'s, 'r>(stated: &'s str, found: &Match<'r>) -> Option<(&'s str, &'r str)> {
    if !paths::is_absolute(stated) || !found.is_sound || stated.contains("-packages/") {
        return None;
    }
    let run = found
        .run
        .min(paths::segment_count(&found.file.folder.path) + 1);
    Some((
        paths::ancestors(stated).nth(run)?,
        paths::ancestors(&found.file.folder.path).nth(run - 1)?,
    ))
}

/// Two different paths of one report are two files, so an unsound claim yields to any other.
fn drop_rival_claims(stated: &[Cow<str>], found: &mut [Option<Match>]) {
    let key = |found: &Match| found.file.name.as_ptr() as usize;
    let mut claims = FxHashMap::<usize, (&str, bool)>::default();
    for (path, found) in stated
        .iter()
        .zip(&*found)
        .filter_map(|(path, found)| Some((path, found.as_ref()?)))
    {
        let (first, is_contested) = claims.entry(key(found)).or_insert((path, false));
        *is_contested |= !first.eq_ignore_ascii_case(path);
    }
    for found in found {
        found.take_if(|found| !found.is_sound && claims[&key(found)].1);
    }
}
