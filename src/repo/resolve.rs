//! From one stated path to one file of the repository, or to none.
//!
//! Reports state paths as their tool saw them: `src/cart.js` from some working folder,
//! `/app/src/cart.js` in a container, `example.com/shop/cart.go` as an import. The exact readings
//! are tried first. Failing those, the file whose path ends most like the stated one is taken.

use std::sync::{Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::conventions;
use super::modules::{self, Modules};
use super::ranking::{self, Context, Match, Query, Shortlists};
use super::suffix::SuffixIndex;
use super::tree::{File, Tree};
use crate::ecosystems::layout::InstalledCopies;
use crate::paths;

/// What mapping works out about a tree. Each part is built when first needed.
#[derive(Default)]
pub struct Indexes {
    suffixes: OnceLock<SuffixIndex>,
    modules: OnceLock<Modules>,
    /// Components by their folder's name.
    components: OnceLock<FxHashMap<String, String>>,
    shortlists: Shortlists,
    /// What files declare, by their ids.
    packages: Mutex<FxHashMap<usize, Option<String>>>,
}

#[derive(Clone, Copy)]
pub struct Resolver<'a> {
    pub tree: &'a Tree,
    /// The root as reports would state it.
    pub root: &'a str,
    pub indexes: &'a Indexes,
}

impl<'a> Resolver<'a> {
    pub fn suffixes(&self) -> &'a SuffixIndex {
        self.indexes
            .suffixes
            .get_or_init(|| SuffixIndex::new(self.tree))
    }

    pub fn modules(&self) -> &'a Modules {
        self.indexes.modules.get_or_init(|| Modules::new(self.tree))
    }

    /// The component whose folder has this name, which is what an aggregate report calls a module.
    pub fn component_called(&self, name: &str) -> Option<&'a str> {
        let components = self.indexes.components.get_or_init(|| {
            let tops = self
                .tree
                .folders
                .iter()
                .filter(|folder| folder.path == *folder.component);
            tops.map(|folder| (folder.name().into(), folder.path.clone()))
                .collect()
        });
        components.get(name).map(String::as_str)
    }

    /// Whether any file has the name that `stated` ends with. Most frames of a stack fail this cheap test.
    pub fn has_name_of(&self, stated: &str) -> bool {
        let start = memchr::memrchr2(b'/', b'\\', stated.as_bytes()).map_or(0, |slash| slash + 1);
        let may_be_escaped = stated.contains('%');
        may_be_escaped || self.suffixes().named(&stated[start..]).is_some()
    }

    /// The file that `stated` certainly means.
    pub fn locate(&self, stated: &str, context: &Context) -> Option<File<'a>> {
        let found = self.resolve(&paths::normalise(stated), context);
        found
            .filter(|found| found.is_certain)
            .map(|found| found.file)
    }

    /// `stated` must be normalised.
    pub fn resolve(&self, stated: &str, context: &Context) -> Option<Match<'a>> {
        let exact = |file| Match {
            file,
            shared: paths::segment_count(stated),
            is_certain: true,
        };
        if let Some((copies, module)) = conventions::installed_module(stated) {
            let itself = self
                .tree
                .file(paths::below(self.root, stated).unwrap_or(stated));
            return itself
                .map(exact)
                .or_else(|| self.original_of(module, copies, context));
        }
        if paths::is_absolute(stated) {
            if let Some(inside) = paths::below(self.root, stated) {
                let file = self.tree.file(inside);
                return file.or_else(|| self.in_any_letter_case(inside)).map(exact);
            }
        } else if let Some(file) = self.near(stated, context) {
            return Some(exact(file));
        } else if conventions::is_imported(stated) && !self.modules().is_empty() {
            let path = self.modules().path_of(stated, context.component);
            let file = path.and_then(|path| self.tree.file(&path));
            if file.is_some() || modules::names_host(stated) {
                return file.map(exact);
            }
        }
        if conventions::is_system_path(stated) {
            return None;
        }
        let stated = stated.trim_start_matches("../");
        let found = self.by_ending(stated, context);
        if paths::is_absolute(stated) || conventions::package_reader(stated).is_none() {
            return found;
        }
        self.prefer_own_module(found, stated, context)
    }

    /// A report in a module's build folder that says `com/acme/Cart.java` means that module's file,
    /// in whatever folder, unless that declares another package: the report may sum up many modules.
    fn prefer_own_module(
        &self,
        found: Option<Match<'a>>,
        stated: &str,
        context: &Context,
    ) -> Option<Match<'a>> {
        let module = context.module();
        let is_own = |found: &Match| {
            found.file.component() == context.component
                && paths::below(module, &found.file.folder.path).is_some()
        };
        if found.is_some_and(|found| found.is_certain && is_own(&found))
            || (module.is_empty() && found.is_none())
        {
            return found;
        }
        let package = paths::split(stated).0;
        let own = self.below(module, stated, context).filter(is_own);
        let own = own.filter_map(|own| match self.declared_package(own.file) {
            Some(declared) => (declared == package).then_some(Match {
                is_certain: true,
                ..own
            }),
            None if module.is_empty() => None,
            None => Some(own),
        });
        let own: Vec<_> = own.collect();
        if own.is_empty() {
            found
        } else {
            ranking::best(&own, stated, context)
        }
    }

    fn declared_package(&self, file: File) -> Option<String> {
        let known = || {
            self.indexes
                .packages
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        if let Some(package) = known().get(&file.id()) {
            return package.clone();
        }
        let package = conventions::package_reader(file.name)?(&file.read()?);
        known().insert(file.id(), package.clone());
        package
    }

    /// Tools on Windows often state a path in another letter case than the disk has.
    fn in_any_letter_case(&self, path: &str) -> Option<File<'a>> {
        let (folder, name) = paths::split(path);
        let in_folder = self.suffixes().named(name)?.in_folder(folder);
        let mut files = in_folder.iter().map(|file| file.in_tree(self.tree));
        files.find(|file| file.name.eq_ignore_ascii_case(name))
    }

    /// The source of an installed module, if it lies where packages are built from. Anywhere else,
    /// it only shares its name with a dependency's.
    fn original_of(
        &self,
        module: &str,
        copies: &InstalledCopies,
        context: &Context,
    ) -> Option<Match<'a>> {
        self.by_ending(module, context).filter(|found| {
            let base = found.base();
            let is_built_from =
                base == found.file.component() || copies.built_from.contains(&paths::split(base).1);
            is_built_from && found.shared == paths::segment_count(module)
        })
    }

    /// Tries the report's component, then its folder and each one above.
    fn near(&self, stated: &str, context: &Context) -> Option<File<'a>> {
        let component = Some(context.component).filter(|component| !component.is_empty());
        let bases = component
            .into_iter()
            .chain(paths::ancestors(context.folder));
        let mut found = bases.filter_map(|base| {
            let path = paths::join(base, stated);
            if stated.starts_with("..") {
                self.tree.file(&paths::normalise(&path))
            } else {
                self.tree.file(&path)
            }
        });
        let first = found.next()?;
        if !first.folder.is_in_checkout() || first.is_tracked() {
            return Some(first);
        }
        // A build folder can hold copies of the sources.
        found.find(File::is_tracked).or(Some(first))
    }

    fn by_ending(&self, stated: &str, context: &Context) -> Option<Match<'a>> {
        let namesakes = self.suffixes().ending_like(stated)?;
        let query = Query::new(stated, namesakes.shared);
        let mut matches = self
            .indexes
            .shortlists
            .of(&namesakes, &query, context, self.tree);
        let is_certainly_own =
            |found: &Match| found.is_certain && found.file.component() == context.component;
        let may_be_shorter =
            !paths::is_absolute(stated) && conventions::may_skip_package_folders(stated);
        if may_be_shorter && !context.component.is_empty() && !matches.iter().any(is_certainly_own)
        {
            matches.extend(
                self.below(context.component, stated, context)
                    .filter(is_certainly_own),
            );
        }
        // `node_modules/pad/src/index.js` is not our `src/index.js`.
        if let Some(depth) = stated
            .rsplit('/')
            .position(conventions::is_dependency_folder)
        {
            matches.retain(|found| found.shared > depth);
        }
        ranking::best(&matches, stated, context)
    }

    /// Every file with the stated name in `folder` or below it, however little else it shares.
    fn below(
        &self,
        folder: &str,
        stated: &str,
        context: &Context,
    ) -> impl Iterator<Item = Match<'a>> {
        let named = self.suffixes().named(paths::split(stated).1);
        let files = named
            .map(|named| named.below(folder, self.tree))
            .unwrap_or_default();
        files.into_iter().filter_map(move |file| {
            let file = file.in_tree(self.tree);
            let shared = paths::shared_ending(stated, &file.path()).max(1);
            Query::new(stated, shared).judge(file, context)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn locate(files: &[&str], report_folder: &str, stated: &str) -> Option<String> {
        let tree = Tree::of(files);
        let resolver = Resolver {
            tree: &tree,
            root: "/work",
            indexes: &Indexes::default(),
        };
        let context = Context {
            folder: report_folder,
            component: tree.component_of(report_folder),
        };
        resolver.locate(stated, &context).map(|file| file.path())
    }

    #[test]
    fn a_path_inside_the_root_is_taken_at_its_word() {
        assert_eq!(
            locate(&["src/a.js"], "", "/work/src/a.js").unwrap(),
            "src/a.js"
        );
        assert_eq!(
            locate(&["Src/A.js"], "", "/work/src/a.js").unwrap(),
            "Src/A.js"
        );
        assert_eq!(locate(&["src/a.js"], "", "/work/dist/src/a.js"), None);
    }

    #[test]
    fn kotlin_may_leave_its_package_out_of_its_folders() {
        let files = [
            "a/build.gradle",
            "a/src/kotlin/Cart.kt",
            "b/build.gradle",
            "b/src/kotlin/acme/Cart.kt",
        ];
        assert_eq!(locate(&files, "a/out", "acme/Cart.kt").unwrap(), files[1]);
        assert_eq!(locate(&files, "", "acme/Cart.kt").unwrap(), files[3]);
    }

    #[test]
    fn a_name_alone_locates_nothing_in_another_package() {
        assert_eq!(
            locate(&["src/java/acme/List.java"], "", "java/util/List.java"),
            None
        );
    }
}
