//! What git knows, read from its files: the image has no `git`.

mod reftable;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use gix_hash::{Kind, ObjectId};
use gix_ref::Target;

use crate::files;

/// For git's small text files.
const MAX_BYTES: usize = 16 << 20;
/// Git's own limit on a chain of symbolic references.
const MAX_REF_DEPTH: usize = 5;

/// A work tree. Each fact is read when first asked for.
pub struct Checkout {
    pub top: PathBuf,
    store: OnceLock<Store>,
    index: OnceLock<Option<gix_index::File>>,
    head: OnceLock<Option<ObjectId>>,
}

impl Checkout {
    pub fn new(top: &Path) -> Self {
        Self {
            top: top.into(),
            store: OnceLock::new(),
            index: OnceLock::new(),
            head: OnceLock::new(),
        }
    }

    /// The commit that is checked out.
    pub fn head(&self) -> Option<ObjectId> {
        *self.head.get_or_init(|| self.store().head())
    }

    /// With no readable index nothing is tracked: every report is read, and no source is quoted.
    pub fn tracks(&self, path: &str) -> bool {
        self.index()
            .is_some_and(|index| index.entry_range(path.into()).is_some())
    }

    fn index(&self) -> Option<&gix_index::File> {
        self.index.get_or_init(|| self.store().index()).as_ref()
    }

    fn store(&self) -> &Store {
        self.store.get_or_init(|| Store::of(&self.top))
    }
}

/// Where and how a work tree's repository is kept.
struct Store {
    /// Holds the work tree's own files: its index and `HEAD`.
    own: PathBuf,
    /// Holds what linked work trees share. In any other it is the same folder.
    common: PathBuf,
    hash: Kind,
}

impl Store {
    fn of(top: &Path) -> Self {
        // In a linked work tree or a submodule, `.git` is a file that names the folder.
        let pointer = read(&top.join(".git"));
        let own = top.join(pointer.strip_prefix("gitdir: ").unwrap_or(".git"));
        let common = own.join(read(&own.join("commondir")));
        let hash = if read(&common.join("config")).contains("objectformat = sha256") {
            Kind::Sha256
        } else {
            Kind::Sha1
        };
        Self { own, common, hash }
    }

    fn index(&self) -> Option<gix_index::File> {
        let path = self.own.join("index");
        files::regular_size(&path).ok()?;
        let skip_checksum = true;
        gix_index::File::at(
            &path,
            self.hash,
            skip_checksum,
            gix_index::decode::Options::default(),
        )
        .inspect_err(|error| {
            log::debug!(
                "{} cannot be read, so no file counts as tracked: {error}",
                path.display()
            )
        })
        .ok()
    }

    fn head(&self) -> Option<ObjectId> {
        let mut target = self.reference(&self.own, "HEAD")?;
        for _ in 0..MAX_REF_DEPTH {
            match target {
                Target::Object(commit) => return Some(commit),
                Target::Symbolic(name) => {
                    target = self.reference(&self.common, &name.to_string())?
                }
            }
        }
        None
    }

    fn reference(&self, folder: &Path, name: &str) -> Option<Target> {
        let tables = folder.join("reftable");
        if tables.is_dir() {
            return reftable::find(&tables, name, self.hash);
        }
        let references = gix_ref::file::Store::at(folder.into(), self.hash);
        Some(references.find(name).ok()?.target)
    }
}

/// Empty where there is no such file.
fn read(path: &Path) -> String {
    files::read_text(path, MAX_BYTES)
        .unwrap_or_default()
        .trim()
        .into()
}
