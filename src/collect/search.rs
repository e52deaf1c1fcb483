//! Which files may be this job's reports. Whether they are is told by their content, later.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use globset::{GlobBuilder, GlobMatcher};
use rayon::prelude::*;

use super::names;
use crate::model::Problem;
use crate::paths;
use crate::readers::Claim;
use crate::repo::{self, Folder, Repo, Tree};
use crate::settings::{DEFAULT_OUTPUT, Settings};
use crate::stored::names as output;

const GLOB_SIGNS: [char; 4] = ['*', '?', '[', '{'];

pub struct Candidate {
    /// Relative to the root.
    pub path: String,
    pub disk: PathBuf,
    pub claim: Claim,
    /// Indices into `Settings::reports` of those that led here.
    pub asked_by: Vec<usize>,
}

#[derive(Default)]
pub struct Search {
    /// In order of path.
    pub candidates: Vec<Candidate>,
    /// Folders and likely reports that were left out, by reason.
    pub left_out: BTreeMap<&'static str, BTreeSet<String>>,
    pub problems: Vec<Problem>,
}

pub fn search(settings: &Settings, repo: &Repo) -> Result<Search> {
    let exclude = settings
        .exclude
        .iter()
        .map(|pattern| exclusion(pattern, settings))
        .collect::<Result<_>>()?;
    let mut searcher = Searcher {
        settings,
        repo,
        exclude,
        search: Search::default(),
    };
    if settings.reports.is_empty() {
        searcher.folder(&settings.here, None, None);
    }
    for (nth, report) in settings.reports.iter().enumerate() {
        searcher
            .named(report, nth)
            .with_context(|| format!("reports: {report}"))?;
    }
    let mut search = searcher.search;
    search
        .candidates
        .sort_by(|a, b| (&a.path, &a.disk).cmp(&(&b.path, &b.disk)));
    search.candidates.dedup_by(|repeat, kept| {
        let same = repeat.disk == kept.disk;
        if same {
            kept.claim = kept.claim.max(repeat.claim);
            kept.asked_by.append(&mut repeat.asked_by);
        }
        same
    });
    Ok(search)
}

struct Searcher<'a> {
    settings: &'a Settings,
    repo: &'a Repo,
    exclude: Vec<Exclusion>,
    search: Search,
}

/// What became of a file in a searched folder.
enum Fate {
    Candidate(Candidate),
    LeftOut(&'static str, String),
    NotRegular(String),
}

impl Searcher<'_> {
    fn named(&mut self, report: &str, nth: usize) -> Result<()> {
        let Settings {
            root,
            reports_are_confined,
            ..
        } = self.settings;
        let base = base_of_reports(self.settings);
        let (start, glob) = match report
            .find(GLOB_SIGNS)
            .filter(|_| !base.join(report).exists())
        {
            None => (report, None),
            Some(at) => {
                let (start, pattern) = report.split_at(
                    report[..at]
                        .rfind(std::path::is_separator)
                        .map_or(0, |slash| slash + 1),
                );
                (start, Some(glob(pattern)?))
            }
        };
        let start = base.join(start);
        ensure!(
            !reports_are_confined || paths::is_confined(root, &start),
            "a path in the settings file must stay inside the root"
        );
        let disk = paths::real(&start);
        if disk.is_dir() {
            self.folder(&disk, glob.as_ref(), Some(nth));
        } else if disk.exists() && glob.is_none() {
            let path = paths::relative(root, &disk);
            self.search.candidates.push(Candidate {
                path,
                disk,
                claim: Claim::Named,
                asked_by: vec![nth],
            });
        }
        Ok(())
    }

    fn folder(&mut self, start: &Path, glob: Option<&GlobMatcher>, asked_by: Option<usize>) {
        let path = paths::relative(&self.settings.root, start);
        // The repository's own walk serves, unless the start is in a part that it left out.
        let own_walk = self
            .repo
            .folder(&path)
            .is_none()
            .then(|| repo::walk(&self.settings.root, start));
        let Tree {
            folders,
            foreign,
            unreadable,
            ..
        } = own_walk.as_ref().unwrap_or(&self.repo.tree);
        let is_below =
            |folder: &&String| own_walk.is_some() || paths::below(&path, folder).is_some();
        let fates = folders
            .par_iter()
            .filter(|folder| is_below(&&folder.path))
            .flat_map_iter(|folder| {
                let inner = paths::below(&path, &folder.path)
                    .map_or_else(|| paths::relative(start, &folder.disk), str::to_owned);
                self.fates(folder, &inner, glob, asked_by)
            });
        let foreign = foreign
            .iter()
            .filter(is_below)
            .map(|folder| Fate::LeftOut("dependencies and caches", folder.clone()));
        for fate in fates.collect::<Vec<_>>().into_iter().chain(foreign) {
            match fate {
                Fate::Candidate(candidate) => self.search.candidates.push(candidate),
                Fate::LeftOut(reason, path) => {
                    self.search.left_out.entry(reason).or_default().insert(path);
                }
                Fate::NotRegular(path) => {
                    self.search.problems.push(Problem::FileSkipped { path });
                }
            }
        }
        for (folder, cause) in unreadable.iter().filter(|(folder, _)| is_below(&folder)) {
            if !self.is_excluded(folder) {
                self.search.problems.push(Problem::FolderUnread {
                    path: folder.clone(),
                    cause: cause.clone(),
                });
            }
        }
    }

    /// `inner` is the folder's path below the start.
    fn fates(
        &self,
        folder: &Folder,
        inner: &str,
        glob: Option<&GlobMatcher>,
        asked_by: Option<usize>,
    ) -> Vec<Fate> {
        // This run's output folder may be one that a runner writes to as well.
        let is_output = |name: &str| match folder.disk == self.settings.output {
            true => output::is_own_output(&folder.disk.join(name)),
            false => folder.has(output::RESULTS),
        };
        let is_in = |name| inner.split('/').any(|segment| segment == name);
        let wanted = |name: &str| {
            names::claim(name)
                .filter(|_| glob.is_none_or(|glob| covers(glob, &paths::join(inner, name))))
        };
        let regular = folder
            .files
            .iter()
            .map(|name| ((**name).into(), Path::new(&**name)));
        let odd = folder
            .odd_files
            .iter()
            .map(|name| (name.to_string_lossy(), Path::new(name)));
        let files = regular.chain(odd).filter_map(|(name, on_disk)| {
            let claim = wanted(&name)?;
            let path = paths::join(&folder.path, &name);
            let reason = match () {
                () if is_in(DEFAULT_OUTPUT)
                    || ([output::JUNIT, output::COBERTURA].contains(&&*name)
                        && is_output(&name)) =>
                {
                    "debrief's own output"
                }
                () if is_in("vendor") => "dependencies and caches",
                () if self.is_excluded(&path) => "excluded",
                () if folder.tracks(&name) => "tracked by git",
                () => {
                    let (disk, asked_by) =
                        (folder.disk.join(on_disk), asked_by.into_iter().collect());
                    return Some(Fate::Candidate(Candidate {
                        path,
                        disk,
                        claim,
                        asked_by,
                    }));
                }
            };
            (claim > Claim::None || glob.is_some()).then_some(Fate::LeftOut(reason, path))
        });
        let special = folder
            .special
            .iter()
            .filter(|name| wanted(name) == Some(Claim::Conventional) && !folder.tracks(name));
        let special = special
            .map(|name| paths::join(&folder.path, name))
            .filter(|path| !self.is_excluded(path));
        files.chain(special.map(Fate::NotRegular)).collect()
    }

    fn is_excluded(&self, path: &str) -> bool {
        self.exclude.iter().any(|Exclusion { glob, here }| {
            let spellings = [Some(path), paths::below(here, path)];
            spellings
                .into_iter()
                .flatten()
                .any(|path| covers(glob, path))
        })
    }
}

/// Matches a path from the root or from the current folder.
struct Exclusion {
    glob: GlobMatcher,
    here: String,
}

fn exclusion(pattern: &str, settings: &Settings) -> Result<Exclusion> {
    let from_root = Path::new(pattern)
        .strip_prefix(&settings.root)
        .ok()
        .and_then(Path::to_str);
    let pattern = pattern.trim_end_matches('/');
    // As in .gitignore, a bare name matches at any depth.
    let anchored = from_root.or(pattern
        .contains('/')
        .then(|| pattern.trim_start_matches("./").trim_start_matches('/')));
    let glob = glob(&anchored.map_or_else(|| format!("**/{pattern}"), str::to_owned))
        .context("exclude takes a glob")?;
    Ok(Exclusion {
        glob,
        here: paths::relative(&settings.root, &settings.here),
    })
}

/// A glob that matches a folder takes all that is in it.
fn covers(glob: &GlobMatcher, path: &str) -> bool {
    paths::ancestors(path).any(|path| !path.is_empty() && glob.is_match(path))
}

fn glob(pattern: &str) -> Result<GlobMatcher> {
    Ok(GlobBuilder::new(pattern.trim_end_matches('/'))
        .literal_separator(true)
        .build()?
        .compile_matcher())
}

/// Whether one of `Settings::reports` is no glob, and is not there.
pub fn names_missing_path(settings: &Settings, report: &str) -> bool {
    !report.contains(GLOB_SIGNS) && !base_of_reports(settings).join(report).exists()
}

fn base_of_reports(settings: &Settings) -> &Path {
    if settings.reports_are_confined {
        &settings.root
    } else {
        &settings.here
    }
}
