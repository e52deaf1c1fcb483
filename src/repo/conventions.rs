//! What a name or a path means, by the layouts of all ecosystems together.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ecosystems::LAYOUTS;
use crate::ecosystems::layout::{ClassFile, GeneratedNotice, InstalledCopies, Layout};
use crate::paths;

type Field = fn(&Layout) -> &'static [&'static str];

fn all(field: Field) -> impl Iterator<Item = &'static str> {
    LAYOUTS.iter().flat_map(field).copied()
}

/// One list of all layouts, made quick to ask: the walk asks of every file.
struct Names {
    exact: FxHashSet<&'static str>,
    /// What stands before and after the `*`, in those that have one.
    patterns: Vec<(&'static str, &'static str)>,
    /// Those written `parent/name`.
    pairs: Vec<(&'static str, &'static str)>,
}

impl Names {
    fn of(field: Field) -> Self {
        let alone = || all(field).filter(|name| !name.contains('/'));
        Self {
            exact: alone().filter(|name| !name.contains('*')).collect(),
            patterns: alone().filter_map(|name| name.split_once('*')).collect(),
            pairs: all(field).filter_map(|name| name.split_once('/')).collect(),
        }
    }

    fn has(&self, name: &str) -> bool {
        self.exact.contains(name)
            || self
                .patterns
                .iter()
                .any(|(start, end)| name.ends_with(end) && name.starts_with(start))
    }

    fn has_in(&self, parent: &str, name: &str) -> bool {
        self.has(name)
            || self
                .pairs
                .iter()
                .any(|(above, pattern)| *above == parent && paths::fits(pattern, name))
    }
}

pub fn is_manifest(name: &str) -> bool {
    static NAMES: LazyLock<Names> = LazyLock::new(|| Names::of(|layout| layout.manifests));
    NAMES.has(name)
}

pub fn is_foreign_folder(parent: &str, name: &str) -> bool {
    static NAMES: LazyLock<Names> = LazyLock::new(|| Names::of(|layout| layout.foreign_folders));
    NAMES.has_in(parent, name)
}

/// Whether a folder holds installed packages. `has` tells whether it has an entry of some name.
pub fn is_installation(folder_name: &str, has: impl Fn(&str) -> bool) -> bool {
    all(|layout| layout.installation_marks).any(|mark| match mark.split_once('/') {
        Some((folder, entry)) => folder == folder_name && has(entry),
        None => has(mark),
    })
}

/// The subfolders that are a build tool's own, in a folder of which `has` tells the subfolders.
pub fn build_state(has: impl Fn(&str) -> bool) -> &'static [&'static str] {
    let mut lists = LAYOUTS.iter().map(|layout| layout.build_state);
    lists
        .find(|names| names.first().is_some_and(|mark| has(mark)))
        .unwrap_or_default()
}

pub fn is_dependency_folder(name: &str) -> bool {
    static NAMES: LazyLock<Names> = LazyLock::new(|| Names::of(|layout| layout.dependency_folders));
    NAMES.has(name)
}

pub fn is_system_path(path: &str) -> bool {
    paths::is_absolute(path) && all(|layout| layout.system_places).any(|place| path.contains(place))
}

fn layout_of(path: &str) -> Option<&'static Layout> {
    static BY_EXTENSION: LazyLock<FxHashMap<&str, &Layout>> = LazyLock::new(|| {
        let layouts = LAYOUTS.iter();
        layouts
            .flat_map(|layout| {
                layout
                    .extensions
                    .iter()
                    .map(move |extension| (*extension, layout))
            })
            .collect()
    });
    BY_EXTENSION.get(paths::extension(path)).copied()
}

pub fn is_code(path: &str) -> bool {
    layout_of(path).is_some()
}

pub fn generated_notice(path: &str) -> Option<&'static GeneratedNotice> {
    layout_of(path)?.generated_notice.as_ref()
}

/// Finds the package in the text of such a file, if reports name it by that.
pub fn package_reader(path: &str) -> Option<fn(&str) -> Option<String>> {
    layout_of(path)?.declared_package
}

/// Whether reports name such a file by its import path.
pub fn is_imported(path: &str) -> bool {
    layout_of(path).is_some_and(|layout| layout.import_paths.is_some())
}

pub fn is_build_folder(name: &str) -> bool {
    all(|layout| layout.build_folders).any(|folder| folder == name)
}

pub fn is_source_root(name: &str) -> bool {
    all(|layout| layout.source_roots).any(|root| root == name)
}

pub fn may_skip_package_folders(path: &str) -> bool {
    let extension = paths::extension(path);
    all(|layout| layout.loose_packages).any(|loose| loose == extension)
}

pub fn class_files() -> impl Iterator<Item = (&'static str, ClassFile)> {
    LAYOUTS
        .iter()
        .flat_map(|layout| layout.class_files)
        .copied()
}

/// Whether what a report calls a class or a suite is in fact a file.
pub fn is_file_name(name: &str) -> bool {
    let extension = paths::extension(name);
    let is_in = |field: Field| all(field).any(|known| known == extension);
    if name.contains('/') {
        is_in(|layout| layout.suite_files) || is_in(|layout| layout.suite_paths)
    } else {
        is_in(|layout| layout.suite_files) && !name.contains(' ')
    }
}

/// For the path of an installed file, its language's rules and the module's own path.
pub fn installed_module(path: &str) -> Option<(&'static InstalledCopies, &str)> {
    let copies = layout_of(path)?.installed_copies.as_ref()?;
    Some((copies, path.rsplit_once(copies.marker)?.1))
}

/// How the tests of a folder with these files may be made to write a report, by its manifest.
pub fn report_command(files: &[Box<str>]) -> Option<&'static str> {
    let has_file = |pattern: &&str| files.iter().any(|name| paths::fits(pattern, name));
    LAYOUTS
        .iter()
        .filter(|layout| layout.manifests.iter().any(has_file))
        .find_map(|layout| layout.report_command)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn some_folders_are_foreign_only_below_a_certain_parent() {
        assert!(is_foreign_folder("web", "node_modules"));
        assert!(is_foreign_folder("target", "classes"));
        assert!(!is_foreign_folder("school", "classes"));
    }

    #[test]
    fn a_manifest_is_known_by_its_name_or_its_ending() {
        assert!(is_manifest("go.mod") && is_manifest("Shop.csproj"));
        assert!(!is_manifest("go.sum") && !is_manifest("Shop.csproj.user"));
    }

    #[test]
    fn a_sentence_or_a_module_is_no_file_name() {
        assert!(is_file_name("cart.test.js") && is_file_name("my tests/cart.py"));
        assert!(!is_file_name("works with Node.js") && !is_file_name("shop.py"));
    }
}
