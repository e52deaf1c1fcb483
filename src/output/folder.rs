//! The output folder, which may be shared with other tools and with other runs.
//!
//! What it holds is one run's files or none. An earlier run's are removed before anything can go
//! wrong. The new ones are written under temporary names, and renamed once all are whole.
//! `ci-results.json` goes first and comes last, so wherever it is, the rest is of the same run.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde::de::IgnoredAny;
use tempfile::TempPath;

use super::{lock, owner};
use crate::console;
use crate::settings::{DEFAULT_OUTPUT, Places};
use crate::stored::names::{self, DEBUG, EVIDENCE, MARKDOWN, RESULTS, TEMPORARY_PREFIX};

const BUFFER_BYTES: usize = 128 << 10;
/// In the order in which they are removed.
const ALWAYS_WRITTEN: [&str; 3] = [RESULTS, MARKDOWN, EVIDENCE];

pub type Out<'a> = BufWriter<&'a File>;

/// A finished file, and where it goes.
pub struct Staged {
    file: TempPath,
    place: PathBuf,
}

pub struct Folder {
    path: PathBuf,
    _lock: Option<File>,
}

/// Removes an earlier run's files, so that none passes for this run's if this one ends early.
///
/// They stay for now if this run was told to read them. What cannot be removed is reported when
/// the new files are written.
pub fn withdraw(places: &Places) {
    let output = &places.output;
    let is_earlier_output = |path: &PathBuf| path.starts_with(output) && names::is_own(path);
    let is_read =
        places.baseline.as_ref() == Some(output) || places.reports.iter().any(is_earlier_output);
    if output.is_dir() && !is_read {
        let _lock = lock::take(output);
        if let Err(error) = clear(output) {
            log::debug!("{error:#}");
        }
    }
}

impl Folder {
    /// Makes the folder if need be, waits for any other run that is writing there, and clears it.
    pub fn create(path: &Path) -> Result<Self> {
        make(path)?;
        let lock = lock::take(path);
        clear(path)?;
        Ok(Self {
            path: path.into(),
            _lock: lock,
        })
    }

    pub fn subfolder(&self, name: &str) -> Result<Self> {
        let path = self.path.join(name);
        ensure!(!path.is_symlink(), "{} is a link", path.display());
        make(&path)?;
        Ok(Self { path, _lock: None })
    }

    pub fn stage(
        &self,
        name: &str,
        write: impl FnOnce(&mut Out) -> io::Result<()>,
    ) -> Result<Staged> {
        let place = self.path.join(name);
        ensure!(
            is_free(&place),
            "{} is not debrief's, and would be overwritten",
            place.display()
        );
        let file = self
            .temporary(write)
            .with_context(|| cannot_write(&place))?;
        Ok(Staged { file, place })
    }

    fn temporary(&self, write: impl FnOnce(&mut Out) -> io::Result<()>) -> io::Result<TempPath> {
        // Not `tempfile_in`, whose files only their owner can read.
        let file = tempfile::Builder::new()
            .prefix(TEMPORARY_PREFIX)
            .rand_bytes(names::TEMPORARY_RANDOM_BYTES)
            .make_in(&self.path, |path| File::create_new(path))?;
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, file.as_file());
        write(&mut out)?;
        out.into_inner().map_err(io::IntoInnerError::into_error)?;
        owner::give(file.path(), &self.path);
        Ok(file.into_temp_path())
    }

    /// Puts the files in their places, provided that none of those always written is missing.
    pub fn commit(&self, mut staged: Vec<Staged>) -> Result<()> {
        let mut take = |name| {
            let place = self.path.join(name);
            let at = staged.iter().position(|file| file.place == place);
            Ok(staged.swap_remove(at.with_context(|| cannot_write(&place))?))
        };
        let [results, markdown, evidence]: [Result<Staged>; 3] = ALWAYS_WRITTEN.map(&mut take);
        let last = [evidence?, markdown?, results?];
        staged.into_par_iter().try_for_each(Staged::persist)?;
        last.into_iter().try_for_each(Staged::persist)
    }
}

impl Staged {
    fn persist(self) -> Result<()> {
        let persisted = self.file.persist(&self.place).map_err(|fault| fault.error);
        persisted.with_context(|| cannot_write(&self.place))
    }
}

fn make(path: &Path) -> Result<()> {
    let missing: Vec<_> = path.ancestors().take_while(|it| !it.exists()).collect();
    let existing = path.ancestors().nth(missing.len()).unwrap_or(path);
    fs::create_dir_all(path).with_context(|| cannot_write(path))?;
    for folder in missing {
        owner::give(folder, existing);
    }
    Ok(())
}

/// Whether writing there loses nothing, once the folder has been cleared. A link is replaced, not
/// followed, and a copy that is named after this very second is debrief's.
fn is_free(place: &Path) -> bool {
    let Ok(found) = place.symlink_metadata() else {
        return true;
    };
    let is_dated_copy =
        place.extension().is_some_and(|it| it == "md") && !place.ends_with(MARKDOWN);
    found.is_symlink() || (found.is_file() && (found.len() == 0 || is_dated_copy))
}

/// Removes what debrief wrote there, but for the dated copies of `latest.md`.
///
/// A cache or a merge can damage one of its files past knowing, and that must not fail every later
/// run. Beside the rest of an earlier run, such a file is most likely debrief's. As that is not
/// certain, it is renamed and not removed. Whole JSON of another shape is another tool's, and stays.
fn clear(folder: &Path) -> Result<()> {
    let paths = ALWAYS_WRITTEN.map(|name| folder.join(name));
    let is_ours_alone = folder.ends_with(DEFAULT_OUTPUT);
    // Known before any is removed, since one may be known only by another.
    let are_own = paths.each_ref().map(|path| names::is_own(path));
    let holds_earlier_run = are_own.contains(&true);
    for (path, is_own) in paths.iter().zip(are_own) {
        if is_own {
            remove(path)?;
        } else if path.is_file()
            && !is_free(path)
            && (is_ours_alone || (holds_earlier_run && !is_whole_json(path)))
        {
            set_aside(path)?;
        }
    }
    remove_optional(folder, |name| names::OPTIONAL.contains(&name))?;
    let debug = folder.join(DEBUG);
    if !debug.is_symlink() && remove_optional(&debug, |name| name.ends_with(".json"))? {
        // This fails, as it should, if something else is in there.
        let _ = fs::remove_dir(debug);
    }
    Ok(())
}

/// Those of an output's name and content, and a killed run's temporary files. Says if there were any.
fn remove_optional(folder: &Path, is_output_name: impl Fn(&str) -> bool) -> Result<bool> {
    let mut removed = false;
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        let path = entry.path();
        let is_leftover = names::is_temporary(&name) && path.is_file();
        if is_leftover || (is_output_name(&name) && names::is_own(&path)) {
            remove(&path)?;
            removed = true;
        }
    }
    Ok(removed)
}

fn remove(path: &Path) -> Result<()> {
    log::debug!("removing {}, an earlier run's", path.display());
    fs::remove_file(path).with_context(|| {
        format!(
            "{} is an earlier run's, and cannot be removed",
            path.display()
        )
    })
}

fn is_whole_json(path: &Path) -> bool {
    File::open(path)
        .is_ok_and(|file| serde_json::from_reader::<_, IgnoredAny>(BufReader::new(file)).is_ok())
}

/// Renames a file to the first free name of `NAME.damaged-1`, `NAME.damaged-2` and so on.
fn set_aside(path: &Path) -> Result<()> {
    let place = (1..)
        .map(|number| path.with_added_extension(format!("damaged-{number}")))
        .find(|place| place.symlink_metadata().is_err())
        .unwrap_or_default();
    fs::rename(path, &place)
        .with_context(|| format!("{} is damaged, and cannot be renamed", path.display()))?;
    console::remark(&format!(
        "{} is not as debrief wrote it, and is kept as {}",
        path.display(),
        place.file_name().unwrap_or_default().display()
    ));
    Ok(())
}

fn cannot_write(path: &Path) -> String {
    format!("{} cannot be written", path.display())
}
