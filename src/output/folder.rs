//! The output folder. Each file is written beside its place, and then replaces it whole.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use tempfile::TempPath;

use crate::settings::DEFAULT_OUTPUT;
use crate::stored::names::{COBERTURA, DEBUG, JUNIT, is_own_output};

pub type Out<'a> = BufWriter<&'a File>;
/// A finished file, and where it goes.
pub type Staged = (TempPath, PathBuf);

/// An earlier run's optional files would pass for this run's. In a folder that may be shared, only those that are surely ours go.
fn remove_stale(output: &Path, current: &FxHashSet<PathBuf>) -> Result<()> {
    let debug = Some(output.join(DEBUG)).filter(|folder| !folder.is_symlink());
    let debug_files = debug
        .iter()
        .filter_map(|folder| folder.read_dir().ok())
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let optional = debug_files
        .filter(|path| {
            path.extension()
                .is_some_and(|extension| extension == "json")
        })
        .chain([JUNIT, COBERTURA, crate::stored::names::HTML].map(|name| output.join(name)));
    for path in optional.filter(|path| {
        !current.contains(path)
            && path.is_file()
            && (output.ends_with(DEFAULT_OUTPUT) || is_own_output(path))
    }) {
        std::fs::remove_file(&path)
            .with_context(|| format!("{} is stale and cannot be removed", path.display()))?;
    }
    // Goes only if that left it empty.
    debug
        .filter(|folder| !current.iter().any(|path| path.starts_with(folder)))
        .map(std::fs::remove_dir);
    Ok(())
}

fn cannot_write(path: &Path) -> String {
    format!("{} cannot be written", path.display())
}

pub struct Folder {
    path: PathBuf,
    owner: owner::Owner,
}

impl Folder {
    pub fn create(path: &Path) -> Result<Self> {
        let missing: Vec<_> = path
            .ancestors()
            .take_while(|folder| !folder.exists())
            .collect();
        let owner = owner::Owner::of(path.ancestors().nth(missing.len()).unwrap_or(path));
        std::fs::create_dir_all(path).with_context(|| cannot_write(path))?;
        missing.into_iter().for_each(|folder| owner.give(folder));
        Ok(Self {
            path: path.into(),
            owner,
        })
    }

    pub fn subfolder(&self, name: &str) -> Result<Self> {
        let path = self.path.join(name);
        ensure!(
            !path.is_symlink(),
            "{} is a link; remove it",
            path.display()
        );
        Self::create(&path)
    }

    /// Puts the files in their places, and removes what an earlier run left.
    pub fn commit(&self, staged: Vec<Staged>) -> Result<()> {
        let current: FxHashSet<_> = staged.iter().map(|(_, path)| path.clone()).collect();
        staged.into_par_iter().try_for_each(|(file, path)| {
            file.persist(&path).with_context(|| cannot_write(&path))
        })?;
        remove_stale(&self.path, &current)
    }

    pub fn stage(
        &self,
        name: &str,
        write: impl FnOnce(&mut Out) -> io::Result<()>,
    ) -> Result<Staged> {
        let path = self.path.join(name);
        let staged = || {
            // Not `tempfile_in`, whose files only their owner can read.
            let file = tempfile::Builder::new()
                .prefix(".debrief-")
                .make_in(&self.path, |path| File::create_new(path))?;
            let mut out = BufWriter::with_capacity(128 << 10, file.as_file());
            write(&mut out)?;
            out.into_inner().map_err(io::IntoInnerError::into_error)?;
            self.owner.give(file.path());
            io::Result::Ok(file.into_temp_path())
        };
        Ok((staged().with_context(|| cannot_write(&path))?, path))
    }
}

/// A container action runs as root, and later steps must be able to change what it wrote.
#[cfg(unix)]
mod owner {
    use std::os::unix::fs::{MetadataExt, lchown};
    use std::path::Path;

    pub struct Owner(Option<(u32, u32)>);

    impl Owner {
        pub fn of(folder: &Path) -> Self {
            Self(
                folder
                    .metadata()
                    .ok()
                    .map(|folder| (folder.uid(), folder.gid()))
                    .filter(|(user, _)| *user != 0),
            )
        }

        /// Only root may, and only root needs to.
        pub fn give(&self, path: &Path) {
            self.0
                .map(|(user, group)| lchown(path, Some(user), Some(group)));
        }
    }
}

#[cfg(not(unix))]
mod owner {
    use std::path::Path;

    pub struct Owner;

    impl Owner {
        pub fn of(_: &Path) -> Self {
            Self
        }

        pub fn give(&self, _: &Path) {}
    }
}
