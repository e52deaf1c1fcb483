//! From one stated path to one file of the repository, or to none: a wrong file is worse.

use super::suffix::Ending;
use super::{File, Repo};
use crate::paths;

/// Folders that hold other people's code. A path through one maps only if the repository has it too.
const DEPENDENCY_FOLDERS: &[&str] = &[
    "node_modules",
    "vendor",
    "gems",
    ".cargo",
    ".rustup",
    ".m2",
    ".nuget",
    ".pub-cache",
    "_deps",
    "hostedtoolcache",
];
const SYSTEM_PLACES: &[&str] = &[
    "/usr/include/",
    "/usr/lib/",
    "/usr/local/include/",
    "/usr/local/lib/",
    "/usr/local/go/",
    "/lib/python3",
    "/lib/ruby/",
    "/pkg/mod/",
    "/rustc/",
];
/// Where a language's packages start.
const SOURCE_ROOTS: &[&str] = &["src", "java", "kotlin", "scala", "groovy", "lib"];

/// Where the report that states a path lies.
#[derive(Clone, Copy, Default)]
pub struct Context<'a> {
    pub folder: &'a str,
    pub component: &'a str,
}

#[derive(Clone, Copy)]
pub struct Match<'a> {
    pub file: File<'a>,
    /// How many trailing segments of the stated path it accounts for.
    pub run: usize,
    /// False where only the ends agree, and nothing explains why the starts differ.
    pub is_sound: bool,
}

impl Repo {
    pub fn context<'a>(&'a self, report: &'a str) -> Context<'a> {
        let folder = paths::split(report).0;
        Context {
            folder,
            component: self.component_of(folder),
        }
    }

    /// The file that a stack frame or a test names.
    pub fn locate(&self, stated: &str, context: &Context) -> Option<File<'_>> {
        self.resolve(&paths::normalise(stated), context)
            .filter(|found| found.is_sound)
            .map(|found| found.file)
    }

    /// `stated` must be normalised.
    pub(super) fn resolve(&self, stated: &str, context: &Context) -> Option<Match<'_>> {
        let exact = |file| Match {
            file,
            run: paths::segment_count(stated),
            is_sound: true,
        };
        if stated.ends_with(".py")
            && let Some((_, module)) = stated.rsplit_once("-packages/")
        {
            return self
                .file(paths::below(&self.stated_root, stated).unwrap_or(stated))
                .map(exact)
                .or_else(|| self.installed_copy(module, context));
        }
        if paths::is_absolute(stated) {
            if let Some(inside) = paths::below(&self.stated_root, stated) {
                return self.file(inside).map(exact);
            }
        } else if let Some(file) = self.near(stated, context) {
            return Some(exact(file));
        } else if stated.ends_with(".go") && !self.go_modules().is_empty() {
            let in_module = self
                .go_package(stated, context)
                .and_then(|path| self.file(&path));
            let names_host = stated
                .split_once('/')
                .is_some_and(|(first, _)| first.trim_matches('.').contains('.'));
            if in_module.is_some() || names_host {
                return in_module.map(exact);
            }
        }
        if paths::is_absolute(stated) && SYSTEM_PLACES.iter().any(|place| stated.contains(place)) {
            return None;
        }
        self.by_ending(stated.trim_start_matches("../"), context)
    }

    /// Python measures the copy of a package that it installed. A lone module could be anyone's.
    fn installed_copy(&self, module: &str, context: &Context) -> Option<Match<'_>> {
        let found = self
            .by_ending(module, context)
            .filter(|found| found.run == paths::segment_count(module))?;
        let base = Ending {
            file: found.file,
            run: found.run,
        }
        .base();
        (base == found.file.component() || matches!(paths::split(base).1, "src" | "lib" | "python"))
            .then_some(found)
    }

    /// Tries the report's component, then its folder and each one above.
    fn near(&self, stated: &str, context: &Context) -> Option<File<'_>> {
        let component = Some(context.component).filter(|component| !component.is_empty());
        let bases = component
            .into_iter()
            .chain(paths::ancestors(context.folder));
        let mut found = bases.filter_map(|base| {
            let path = paths::join(base, stated);
            if stated.starts_with("..") {
                self.file(&paths::normalise(&path))
            } else {
                self.file(&path)
            }
        });
        let first = found.next()?;
        // A build folder can hold copies of the sources.
        if !first.folder.in_checkout() || first.is_tracked() {
            Some(first)
        } else {
            found.find(File::is_tracked).or(Some(first))
        }
    }

    fn by_ending(&self, stated: &str, context: &Context) -> Option<Match<'_>> {
        let segments = paths::segment_count(stated);
        let is_relative = !paths::is_absolute(stated);
        let is_sound = |ending: &Ending| {
            let base = ending.base();
            let starts_at_top = base.is_empty()
                || base == ending.file.component()
                || paths::below(base, context.folder).is_some();
            let starts_at_packages = SOURCE_ROOTS.contains(&paths::split(base).1);
            // Kotlin and Scala may leave the common package out of their folders; Java may not.
            let may_skip_folders = matches!(paths::extension(stated), "kt" | "scala" | "groovy");
            ending.run == segments
                || if is_relative {
                    starts_at_packages && may_skip_folders
                } else {
                    starts_at_top || (starts_at_packages && ending.run > 1)
                }
        };
        let is_own = |ending: &Ending| ending.file.component() == context.component;
        let mut endings = self.endings(stated, true);
        if is_relative
            && !endings
                .iter()
                .any(|ending| is_own(ending) && is_sound(ending))
            && !context.component.is_empty()
        {
            endings.extend(
                self.endings(stated, false)
                    .into_iter()
                    .filter(|ending| is_own(ending) && is_sound(ending)),
            );
        }
        let through_dependency = stated
            .rsplit('/')
            .position(|segment| DEPENDENCY_FOLDERS.contains(&segment));
        endings.retain(|ending| through_dependency.is_none_or(|depth| ending.run > depth));
        if let [only] = &endings[..] {
            return Some(Match {
                file: only.file,
                run: only.run,
                is_sound: is_sound(only),
            });
        }
        let rank = |ending: &Ending| {
            let sound = is_sound(ending);
            let is_below = paths::below(context.component, &ending.file.folder.path).is_some();
            let has_same_case = stated.ends_with(ending.file.name);
            let is_tracked = ending.file.is_tracked();
            let is_at_own_top = !is_relative && ending.base() == context.component;
            // At the root, a report is as likely to be of the whole repository as of the root's own files.
            let own = is_own(ending) && !context.component.is_empty();
            (
                own && sound,
                ending.run,
                sound,
                is_at_own_top,
                own,
                is_below,
                is_tracked,
                has_same_case,
            )
        };
        let ranked: Vec<_> = endings
            .iter()
            .map(|ending| (rank(ending), ending))
            .collect();
        let (top, best) = ranked.iter().max_by_key(|(rank, _)| *rank)?;
        let is_tied = ranked
            .iter()
            .any(|(rank, other)| rank == top && !other.file.is(&best.file));
        (!is_tied).then(|| Match {
            file: best.file,
            run: best.run,
            is_sound: is_sound(best),
        })
    }
}
