//! Reading files with a limit, and without waiting on a pipe.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;
use std::time::SystemTime;

use crate::readers::Bytes;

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
pub struct SharedFile {
    file: File,
    size: usize,
    modified: Option<SystemTime>,
}

impl SharedFile {
    /// `path` must be known to be a regular file.
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        Ok(Self {
            file,
            size: metadata.len().try_into().unwrap_or(usize::MAX),
            modified: metadata.modified().ok(),
        })
    }

    pub fn modified(&self) -> Option<SystemTime> {
        self.modified
    }
}

impl Bytes for SharedFile {
    fn size(&self) -> usize {
        self.size
    }

    fn get(&self, range: Range<usize>) -> io::Result<Cow<'_, [u8]>> {
        let mut bytes = vec![0; range.len()];
        let mut rest = FileFrom {
            file: &self.file,
            offset: range.start as u64,
        };
        rest.read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}

/// Reads on from an offset of its own, whatever other threads do with the file.
struct FileFrom<'a> {
    file: &'a File,
    offset: u64,
}

impl Read for FileFrom<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        #[cfg(unix)]
        let count = std::os::unix::fs::FileExt::read_at(self.file, bytes, self.offset)?;
        #[cfg(windows)]
        let count = std::os::windows::fs::FileExt::seek_read(self.file, bytes, self.offset)?;
        self.offset += count as u64;
        Ok(count)
    }
}
