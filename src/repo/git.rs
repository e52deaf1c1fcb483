//! What git knows, read from its files: the image has no `git`.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use gix_hash::Kind;

use crate::files;

const MAX_BYTES: usize = 64 << 20;

/// A work tree, whose index is read when first asked.
pub struct Checkout {
    pub top: PathBuf,
    index: OnceLock<Option<gix_index::File>>,
}

impl Checkout {
    pub fn new(top: &Path) -> Self {
        Self {
            top: top.into(),
            index: OnceLock::new(),
        }
    }

    /// With no readable index nothing is tracked: every report is read, and no source is quoted.
    pub fn tracks(&self, path: &str) -> bool {
        let index = self.index.get_or_init(|| {
            let git = git_dir(&self.top);
            let config = read(&common_dir(&git).join("config")).unwrap_or_default();
            let hash = if config.contains("objectformat = sha256") {
                Kind::Sha256
            } else {
                Kind::Sha1
            };
            files::regular_size(&git.join("index")).ok()?;
            gix_index::File::at(
                git.join("index"),
                hash,
                true,
                gix_index::decode::Options::default(),
            )
            .ok()
        });
        index
            .as_ref()
            .is_some_and(|index| index.entry_range(path.into()).is_some())
    }
}

/// The commit that is checked out.
pub fn head_commit(top: &Path) -> Option<String> {
    let git = git_dir(top);
    let head = read(&git.join("HEAD"))?;
    let commit = match head.strip_prefix("ref: ") {
        None => head,
        Some(branch) => {
            let common = common_dir(&git);
            read(&common.join(branch)).or_else(|| {
                let packed = read(&common.join("packed-refs"))?;
                packed
                    .lines()
                    .find_map(|line| line.strip_suffix(branch)?.strip_suffix(' '))
                    .map(str::to_owned)
            })?
        }
    };
    (matches!(commit.len(), 40 | 64) && commit.bytes().all(|byte| byte.is_ascii_hexdigit()))
        .then_some(commit)
}

/// In a linked work tree or a submodule, `.git` is a file that names the folder.
fn git_dir(top: &Path) -> PathBuf {
    let pointer = read(&top.join(".git"));
    top.join(
        pointer
            .as_deref()
            .and_then(|text| text.strip_prefix("gitdir: "))
            .unwrap_or(".git"),
    )
}

fn common_dir(git: &Path) -> PathBuf {
    git.join(read(&git.join("commondir")).unwrap_or_default())
}

fn read(path: &Path) -> Option<String> {
    Some(files::read_text(path, MAX_BYTES).ok()?.trim().into())
}
