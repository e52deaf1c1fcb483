//! A repository's own files: its references, its objects and its index.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use gix_hash::{Kind, ObjectId};
use gix_object::FindExt;
use gix_ref::Target;

use super::reftable;
use crate::files;

/// For git's small text files.
const MAX_BYTES: usize = 16 << 20;
/// Git's own limit on a chain of symbolic references.
const MAX_REF_DEPTH: usize = 5;

/// Where and how a work tree's repository is kept.
pub struct Store {
    /// Holds the work tree's own files: its index and `HEAD`.
    own: PathBuf,
    /// Holds what linked work trees share. In any other it is the same folder.
    common: PathBuf,
    pub hash: Kind,
}

impl Store {
    pub fn of(top: &Path) -> Self {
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

    pub fn index(&self) -> Option<gix_index::File> {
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

    pub fn head(&self) -> Option<ObjectId> {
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

    /// When a commit was made, if the repository has it.
    pub fn commit_time(&self, commit: ObjectId) -> Option<SystemTime> {
        if commit.kind() != self.hash {
            return None;
        }
        let objects = gix_odb::at(self.common.join("objects"), self.hash).ok()?;
        let mut buffer = Vec::new();
        let committer = objects
            .find_commit_iter(&commit, &mut buffer)
            .ok()?
            .committer()
            .ok()?;
        SystemTime::UNIX_EPOCH
            .checked_add(Duration::from_secs(committer.seconds().try_into().ok()?))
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
