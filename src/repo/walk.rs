//! Lists a tree once, in parallel, with no `stat` per file. Links are never followed.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::git::Checkout;
use crate::paths;

/// Dependencies, caches and tools' own state: neither the repository's files nor this job's results.
const FOREIGN_FOLDERS: &[&str] = &[
    ".git",
    ".hg",
    ".svn",
    "node_modules",
    "bower_components",
    "site-packages",
    "__pycache__",
    ".tox",
    ".nox",
    ".m2",
    ".gradle",
    ".ivy2",
    ".cargo",
    ".rustup",
    ".npm",
    ".yarn",
    ".pnpm-store",
    ".nx",
    ".turbo",
    ".nuget",
    ".bundle",
    ".pub-cache",
    ".dart_tool",
    ".terraform",
    ".pytest_cache",
    ".mypy_cache",
    ".ruff_cache",
    ".nyc_output",
];
/// Copied resources and Go's module cache.
const FOREIGN_PAIRS: &[(&str, &str)] = &[
    ("target", "test-classes"),
    ("target", "classes"),
    ("build", "resources"),
    ("pkg", "mod"),
];
const MANIFESTS: &[&str] = &[
    "Cargo.toml",
    "package.json",
    "deno.json",
    "go.mod",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "build.sbt",
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "composer.json",
    "Gemfile",
    "pubspec.yaml",
    "mix.exs",
    "Package.swift",
];
const MANIFEST_ENDINGS: &[&str] = &[".csproj", ".fsproj", ".vbproj", ".gemspec"];

#[derive(Default)]
pub struct Tree {
    /// In order of path.
    pub folders: Vec<Folder>,
    /// Folders that were not entered.
    pub foreign: Vec<String>,
    /// Path and cause.
    pub unreadable: Vec<(String, String)>,
}

pub struct Folder {
    /// Relative to the root.
    pub path: String,
    pub disk: PathBuf,
    pub component: Arc<str>,
    /// Regular files, in order.
    pub files: Vec<Box<str>>,
    /// Regular files whose names are not UTF-8.
    pub odd_files: Vec<OsString>,
    /// Links, pipes and the like.
    pub special: Vec<String>,
    /// Its work tree, and its path in that.
    checkout: Option<(Arc<Checkout>, String)>,
}

impl Folder {
    pub fn find(&self, name: &str) -> Option<&str> {
        self.files
            .binary_search_by(|file| (**file).cmp(name))
            .ok()
            .map(|at| &*self.files[at])
    }

    pub fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    pub fn in_checkout(&self) -> bool {
        self.checkout.is_some()
    }

    pub fn tracks(&self, name: &str) -> bool {
        self.checkout
            .as_ref()
            .is_some_and(|(checkout, path)| checkout.tracks(&paths::join(path, name)))
    }

    fn new(
        path: String,
        disk: PathBuf,
        component: Arc<str>,
        checkout: Option<(Arc<Checkout>, String)>,
    ) -> Self {
        Self {
            path,
            disk,
            component,
            checkout,
            files: Vec::new(),
            odd_files: Vec::new(),
            special: Vec::new(),
        }
    }

    fn child(&self, name: &OsString) -> Self {
        let text = name.to_string_lossy();
        let checkout = self
            .checkout
            .as_ref()
            .map(|(checkout, path)| (Arc::clone(checkout), paths::join(path, &text)));
        Self::new(
            paths::join(&self.path, &text),
            self.disk.join(name),
            Arc::clone(&self.component),
            checkout,
        )
    }

    /// Returns the names of its subfolders.
    fn list(&mut self) -> std::io::Result<Vec<OsString>> {
        let mut subfolders = Vec::new();
        for entry in std::fs::read_dir(&self.disk)? {
            let entry = entry?;
            let (name, kind) = (entry.file_name(), entry.file_type()?);
            if name == ".git" {
                self.checkout = Some((Arc::new(Checkout::new(&self.disk)), String::new()));
            } else if kind.is_dir() {
                subfolders.push(name);
            } else if !kind.is_file() {
                self.special.push(name.to_string_lossy().into());
            } else {
                match name.into_string() {
                    Ok(name) => self.files.push(name.into()),
                    Err(name) => self.odd_files.push(name),
                }
            }
        }
        self.files.sort_unstable();
        let is_manifest = |name: &str| {
            MANIFESTS.contains(&name) || MANIFEST_ENDINGS.iter().any(|end| name.ends_with(end))
        };
        if self.files.iter().any(|name| is_manifest(name)) {
            self.component = self.path.as_str().into();
        }
        Ok(subfolders)
    }

    /// Whether its contents show it to be installed packages.
    fn is_installation(&self, subfolders: &[OsString]) -> bool {
        let has_folder = |name: &str| subfolders.iter().any(|folder| folder == name);
        // A project's own code can have a folder called `vendor` too.
        let is_vendored =
            || self.has("modules.txt") || self.has("autoload.php") || has_folder("bundle");
        self.has("pyvenv.cfg")
            || has_folder("conda-meta")
            || (paths::split(&self.path).1 == "vendor" && is_vendored())
    }
}

/// `start` itself is always entered.
pub fn walk(root: &Path, start: &Path) -> Tree {
    let checkout = paths::work_tree(start)
        .map(|top| (Arc::new(Checkout::new(top)), paths::relative(top, start)));
    let first = Folder::new(
        paths::relative(root, start),
        start.into(),
        "".into(),
        checkout,
    );
    let tree = Mutex::default();
    rayon::scope(|scope| visit(scope, &tree, first, true));
    let mut tree: Tree = tree.into_inner().unwrap_or_else(PoisonError::into_inner);
    // A walk that starts above the root comes down through it, and `../shop/src` is `src`.
    for folder in tree.folders.iter_mut().filter(|_| !start.starts_with(root)) {
        folder.path = paths::relative(root, &folder.disk);
    }
    tree.folders.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    tree.foreign.sort_unstable();
    tree.unreadable.sort_unstable();
    tree
}

fn visit<'a>(scope: &rayon::Scope<'a>, tree: &'a Mutex<Tree>, mut folder: Folder, is_start: bool) {
    let shared = || tree.lock().unwrap_or_else(PoisonError::into_inner);
    let subfolders = match folder.list() {
        Ok(subfolders) if is_start || !folder.is_installation(&subfolders) => subfolders,
        Ok(_) => return shared().foreign.push(folder.path),
        Err(error) => return shared().unreadable.push((folder.path, error.to_string())),
    };
    let is_cargo_profile = subfolders.iter().any(|name| name == ".fingerprint");
    for name in &subfolders {
        let child = folder.child(name);
        let pair = (paths::split(&folder.path).1, paths::split(&child.path).1);
        let is_cargo_state =
            is_cargo_profile && matches!(pair.1, ".fingerprint" | "build" | "deps" | "incremental");
        if FOREIGN_FOLDERS.contains(&pair.1) || FOREIGN_PAIRS.contains(&pair) || is_cargo_state {
            shared().foreign.push(child.path);
        } else {
            scope.spawn(move |scope| visit(scope, tree, child, false));
        }
    }
    shared().folders.push(folder);
}
