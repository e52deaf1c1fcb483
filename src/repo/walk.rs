//! Lists a tree once, in parallel, with no `stat` per file. Links are never followed.
//!
//! Dependencies and caches are not entered. Some are known by name (`node_modules`), and some only
//! by what they hold: any folder with a `pyvenv.cfg` is a virtual environment. So each folder is
//! listed whole before it is judged, which the usual crates for walking do not offer. A folder
//! with a tracked manifest of its own is the project's, and is always entered.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::conventions;
use super::git::GitPath;
use super::tree::{Folder, Tree};
use crate::paths;

/// `start` itself is always entered.
pub fn walk(root: &Path, start: &Path) -> Tree {
    let in_git = paths::work_tree(start).map(|top| GitPath::new(top, paths::relative(top, start)));
    let first = unlisted(
        paths::relative(root, start),
        start.into(),
        "".into(),
        in_git,
    );
    let walk = Walk {
        start,
        seen: Mutex::default(),
    };
    rayon::scope(|scope| walk.visit(scope, first));
    let mut seen = walk
        .seen
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner);
    if !start.starts_with(root) {
        // A walk that starts above the root comes down through it, and `../shop/src` is `src`.
        for folder in &mut seen.folders {
            folder.path = paths::relative(root, &folder.disk);
        }
    }
    Tree::new(seen.folders, seen.foreign, seen.unreadable)
}

struct Walk<'a> {
    start: &'a Path,
    seen: Mutex<Seen>,
}

#[derive(Default)]
struct Seen {
    folders: Vec<Folder>,
    foreign: Vec<String>,
    unreadable: Vec<(String, String)>,
}

impl Walk<'_> {
    fn visit<'s>(&'s self, scope: &rayon::Scope<'s>, mut folder: Folder) {
        let subfolders = match list(&mut folder) {
            Ok(subfolders) => subfolders,
            Err(error) => {
                return self
                    .seen()
                    .unreadable
                    .push((folder.path, error.to_string()));
            }
        };
        let has_subfolder = |name: &str| subfolders.iter().any(|subfolder| subfolder == name);
        let has_entry = |name: &str| folder.has(name) || has_subfolder(name);
        if conventions::is_installation(folder.name(), has_entry)
            && folder.disk != self.start
            && !folder.tracks_manifest()
        {
            return self.seen().foreign.push(folder.path);
        }
        let build_state = conventions::build_state(has_subfolder);
        for name in &subfolders {
            let child = child_of(&folder, name);
            let is_foreign = conventions::is_foreign_folder(folder.name(), child.name())
                || build_state.contains(&child.name());
            if is_foreign && !child.tracks_manifest() {
                self.seen().foreign.push(child.path);
            } else {
                scope.spawn(move |scope| self.visit(scope, child));
            }
        }
        self.seen().folders.push(folder);
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Fills in a folder's files, and returns the names of its subfolders.
fn list(folder: &mut Folder) -> std::io::Result<Vec<OsString>> {
    let mut subfolders = Vec::new();
    for entry in std::fs::read_dir(&folder.disk)? {
        let entry = entry?;
        let name = entry.file_name();
        let kind = entry.file_type()?;
        if name == ".git" {
            folder.in_git = Some(GitPath::new(&folder.disk, String::new()));
        } else if kind.is_dir() {
            subfolders.push(name);
        } else if kind.is_file() {
            match name.into_string() {
                Ok(name) => folder.files.push(name.into()),
                Err(name) => folder.odd_files.push(name),
            }
        } else {
            folder.special.push(name.to_string_lossy().into());
        }
    }
    folder.files.sort_unstable();
    if folder.has_manifest() {
        folder.component = folder.path.as_str().into();
    }
    Ok(subfolders)
}

fn child_of(parent: &Folder, name: &OsStr) -> Folder {
    let text = name.to_string_lossy();
    let in_git = parent.git_path(&text);
    unlisted(
        paths::join(&parent.path, &text),
        parent.disk.join(name),
        Arc::clone(&parent.component),
        in_git,
    )
}

fn unlisted(path: String, disk: PathBuf, component: Arc<str>, in_git: Option<GitPath>) -> Folder {
    Folder {
        path,
        disk,
        component,
        files: Vec::new(),
        odd_files: Vec::new(),
        special: Vec::new(),
        in_git,
    }
}
