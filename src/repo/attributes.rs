//! The `linguist-generated` attribute, as the repository's `.gitattributes` files set it.

use std::path::Path;

use gix_attributes::glob::pattern::Case;
use gix_attributes::search::{MetadataCollection, Outcome};
use gix_attributes::{Search, StateRef};

use super::tree::Tree;
use crate::{files, paths};

const ATTRIBUTE: &str = "linguist-generated";
const FILE_NAME: &str = ".gitattributes";
const MAX_BYTES: usize = 4 << 20;

/// The files that mention the attribute.
pub struct Attributes {
    /// Each one's folder from the top of the work tree, and its text. Later ones override earlier ones.
    files: Vec<(String, String)>,
    /// The root's path from that top.
    root: String,
}

impl Attributes {
    pub fn read(tree: &Tree) -> Self {
        let in_git = tree.folder("").and_then(|root| root.in_git.as_ref());
        let root = in_git.map(|in_git| in_git.path.clone()).unwrap_or_default();
        let mut folders = Vec::new();
        if let Some(in_git) = in_git {
            let above = paths::ancestors(&root).skip(1);
            folders
                .extend(above.map(|folder| (folder.to_owned(), in_git.checkout.top.join(folder))));
            folders.reverse();
        }
        let inside = tree.folders.iter().filter(|folder| folder.has(FILE_NAME));
        folders
            .extend(inside.map(|folder| (paths::join(&root, &folder.path), folder.disk.clone())));
        let files = folders.into_iter().filter_map(|(folder, disk)| {
            let text = files::read_text(&disk.join(FILE_NAME), MAX_BYTES).ok()?;
            text.contains(ATTRIBUTE).then_some((folder, text))
        });
        Self {
            files: files.collect(),
            root,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// Parsed patterns cannot be shared between threads, so each user makes its own.
    pub fn matcher(&self) -> Matcher<'_> {
        let mut patterns = Search::default();
        let mut names = MetadataCollection::default();
        for (folder, text) in &self.files {
            let source = paths::join(folder, FILE_NAME);
            let top = Some(Path::new(""));
            let allows_macros = folder.is_empty();
            if let Err(error) = patterns.add_patterns_buffer(
                text.as_bytes(),
                (&source).into(),
                top,
                &mut names,
                allows_macros,
            ) {
                log::debug!("{source} is not used: {error}");
            }
        }
        let mut outcome = Outcome::default();
        outcome.initialize_with_selection(&names, [ATTRIBUTE]);
        Matcher {
            patterns,
            outcome,
            root: &self.root,
        }
    }
}

pub struct Matcher<'a> {
    patterns: Search,
    outcome: Outcome,
    root: &'a str,
}

impl Matcher<'_> {
    /// `None` where no pattern says either way.
    pub fn is_generated(&mut self, path: &str) -> Option<bool> {
        let path = paths::join(self.root, path);
        let is_folder = Some(false);
        self.outcome.reset();
        self.patterns.pattern_matching_relative_path(
            path.as_str().into(),
            Case::Sensitive,
            is_folder,
            &mut self.outcome,
        );
        match self.outcome.iter_selected().next()?.assignment.state {
            StateRef::Set => Some(true),
            StateRef::Unset => Some(false),
            StateRef::Value(value) => Some(value.as_bstr() != "false"),
            StateRef::Unspecified => None,
        }
    }
}
