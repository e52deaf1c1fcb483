//! Import paths: with `module example.com/shop` in `api/go.mod`, `example.com/shop/cart` is `api/cart`.

use rustc_hash::FxHashMap;

use super::tree::Tree;
use crate::ecosystems::LAYOUTS;
use crate::paths;

pub struct Modules {
    /// By import path. An example or a fork can repeat one, so there may be several.
    folders: FxHashMap<String, Vec<String>>,
}

/// Whether a path starts with a host, as `example.com/shop` does, and so is not a folder's path.
pub fn names_host(path: &str) -> bool {
    path.split_once('/')
        .is_some_and(|(first, _)| first.trim_matches('.').contains('.'))
}

impl Modules {
    pub fn new(tree: &Tree) -> Self {
        let mut folders = FxHashMap::<String, Vec<String>>::default();
        for rule in LAYOUTS.iter().flat_map(|layout| &layout.import_paths) {
            for folder in &tree.folders {
                if let Some(text) = folder
                    .file(rule.manifest)
                    .and_then(|manifest| manifest.read())
                    && let Some(module) = (rule.module_path)(&text)
                {
                    folders
                        .entry(module.into())
                        .or_default()
                        .push(folder.path.clone());
                }
            }
        }
        Self { folders }
    }

    pub fn is_empty(&self) -> bool {
        self.folders.is_empty()
    }

    /// Where an import path leads, through the innermost module that holds it.
    pub fn path_of(&self, import_path: &str, component: &str) -> Option<String> {
        let (module, folders) =
            paths::ancestors(import_path).find_map(|module| self.folders.get_key_value(module))?;
        let own = folders.binary_search_by(|folder| folder.as_str().cmp(component));
        Some(paths::join(
            &folders[own.unwrap_or(0)],
            paths::below(module, import_path)?,
        ))
    }
}
