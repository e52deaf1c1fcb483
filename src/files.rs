//! Reading files with a limit, and without waiting on a pipe.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use crate::readers::Bytes;

const CHUNK_BYTES: usize = 2 << 20;

/// A regular file's text: UTF-8, or what its byte order mark says.
pub fn read_text(path: &Path, limit: usize) -> io::Result<String> {
    Ok(decode(&read(path, limit)?).into())
}

pub fn read(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let size = regular_size(path)?;
    if size > limit {
        return Err(past(limit));
    }
    read_all(File::open(path)?, size, limit)
}

/// Reads to the end, or fails as soon as there is more than `limit`.
pub fn read_all(source: impl Read, expected: usize, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected.min(limit) + 1);
    source.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit {
        Err(past(limit))
    } else {
        Ok(bytes)
    }
}

pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

pub fn past(limit: usize) -> io::Error {
    io::Error::other(format!("it is past the limit of {} MiB", limit >> 20))
}

/// Opening a pipe would wait for a writer, so this comes first.
pub fn regular_size(path: &Path) -> io::Result<usize> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    Ok(metadata.len().try_into().unwrap_or(usize::MAX))
}

/// A file that several threads read at once.
pub struct SharedFile<'a> {
    path: &'a Path,
    size: usize,
    /// Open handles that no thread is using, each with its position.
    idle: Mutex<Vec<(File, usize)>>,
}

impl<'a> SharedFile<'a> {
    /// `path` must be known to be a regular file.
    pub fn open(path: &'a Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let size = file.metadata()?.len().try_into().unwrap_or(usize::MAX);
        Ok(Self {
            path,
            size,
            idle: Mutex::new(vec![(file, 0)]),
        })
    }

    fn fill(&self, bytes: &mut [u8], start: usize) -> io::Result<()> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let taken = idle().pop();
        let (mut file, position) =
            taken.map_or_else(|| File::open(self.path).map(|file| (file, 0)), Ok)?;
        if position != start {
            file.seek(SeekFrom::Start(start as u64))?;
        }
        file.read_exact(bytes)?;
        idle().push((file, start + bytes.len()));
        Ok(())
    }
}

impl Bytes for SharedFile<'_> {
    fn size(&self) -> usize {
        self.size
    }

    fn get(&self, range: Range<usize>) -> io::Result<Cow<'_, [u8]>> {
        let mut bytes = vec![0; range.len()];
        // Most of a large read is the cost of fresh memory, which cores can share.
        let chunks = bytes.par_chunks_mut(CHUNK_BYTES).enumerate();
        chunks.try_for_each(|(nth, chunk)| self.fill(chunk, range.start + nth * CHUNK_BYTES))?;
        Ok(bytes.into())
    }
}
