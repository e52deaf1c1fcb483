//! Writes the output folder. No file is replaced until all are written, and each is replaced whole.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use tempfile::TempPath;

use crate::report::markdown::{self, Templates};
use crate::report::{Subject, cobertura, debug, evidence, junit, results};
use crate::settings::DEFAULT_OUTPUT;

pub const MARKDOWN: &str = "latest.md";
pub const RESULTS: &str = "ci-results.json";
pub const EVIDENCE: &str = "evidence.json";
pub const JUNIT: &str = "junit-results.xml";
pub const COBERTURA: &str = "cobertura.xml";
const DEBUG: &str = "debug";

type Out<'a> = BufWriter<&'a File>;
/// A finished file, and where it goes.
type Staged = (TempPath, PathBuf);

pub fn write(subject: &Subject, templates: &Templates) -> Result<()> {
    let settings = subject.settings;
    let folder = Folder::create(&settings.output)?;
    let write_markdown = || {
        let text = markdown::latest(subject, templates)?;
        let copy = settings.timestamp.then(|| {
            subject
                .about
                .time
                .strftime("%Y-%m-%dT%H-%M-%S.md")
                .to_string()
        });
        [MARKDOWN]
            .into_iter()
            .chain(copy.as_deref())
            .map(|name| folder.stage(name, |out| out.write_all(text.as_bytes())))
            .collect()
    };
    let one = |name, wanted: bool, write: fn(&mut Out, &Subject) -> io::Result<()>| {
        wanted
            .then(|| folder.stage(name, |out| write(out, subject)))
            .into_iter()
            .collect()
    };
    let jobs: [&(dyn Fn() -> Result<Vec<Staged>> + Sync); 6] = [
        &|| one(RESULTS, true, |out, subject| results::write(out, subject)),
        &|| {
            one(JUNIT, settings.junit, |out, subject| {
                junit::write(out, subject)
            })
        },
        &|| {
            one(COBERTURA, settings.cobertura, |out, subject| {
                cobertura::write(out, subject)
            })
        },
        &|| one(EVIDENCE, true, |out, subject| evidence::write(out, subject)),
        &write_markdown,
        &|| {
            if settings.debug {
                stage_debug(subject)
            } else {
                Ok(Vec::new())
            }
        },
    ];
    let staged: Vec<_> = jobs
        .par_iter()
        .with_max_len(1)
        .map(|job| job())
        .collect::<Result<_>>()?;
    let current: FxHashSet<_> = staged
        .iter()
        .flatten()
        .map(|(_, path)| path.clone())
        .collect();
    staged
        .into_par_iter()
        .flatten()
        .try_for_each(|(file, path)| file.persist(&path).with_context(|| cannot_write(&path)))?;
    remove_stale(&settings.output, &current)
}

fn stage_debug(subject: &Subject) -> Result<Vec<Staged>> {
    let path = subject.settings.output.join(DEBUG);
    ensure!(
        !path.is_symlink(),
        "{} is a link; remove it",
        path.display()
    );
    let folder = Folder::create(&path)?;
    debug::entries(subject)
        .par_iter()
        .map(|(name, entry)| folder.stage(name, |out| debug::write(out, subject, entry)))
        .collect()
}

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
        .chain([JUNIT, COBERTURA].map(|name| output.join(name)));
    for path in optional.filter(|path| {
        !current.contains(path)
            && path.is_file()
            && (output.ends_with(DEFAULT_OUTPUT) || wrote(path))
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

/// Whether a regular file is one of debrief's optional outputs.
pub fn wrote(path: &Path) -> bool {
    let mut head = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(128).read_to_end(&mut head));
    let head = String::from_utf8_lossy(&head);
    head.lines().nth(1).is_some_and(|line| {
        [junit::SIGNATURE, cobertura::SIGNATURE, debug::SIGNATURE]
            .iter()
            .any(|sign| line.starts_with(sign))
    })
}

fn cannot_write(path: &Path) -> String {
    format!("{} cannot be written", path.display())
}

struct Folder<'a> {
    path: &'a Path,
    owner: owner::Owner,
}

impl<'a> Folder<'a> {
    fn create(path: &'a Path) -> Result<Self> {
        let missing: Vec<_> = path
            .ancestors()
            .take_while(|folder| !folder.exists())
            .collect();
        let owner = owner::Owner::of(path.ancestors().nth(missing.len()).unwrap_or(path));
        std::fs::create_dir_all(path).with_context(|| cannot_write(path))?;
        missing.into_iter().for_each(|folder| owner.give(folder));
        Ok(Self { path, owner })
    }

    fn stage(&self, name: &str, write: impl FnOnce(&mut Out) -> io::Result<()>) -> Result<Staged> {
        let path = self.path.join(name);
        let staged = || {
            // Not `tempfile_in`, whose files only their owner can read.
            let file = tempfile::Builder::new()
                .prefix(".debrief-")
                .make_in(self.path, |path| File::create_new(path))?;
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
