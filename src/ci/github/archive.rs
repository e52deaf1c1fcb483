//! Zip archives, in memory.

use std::fs::File;
use std::io::{self, Cursor};
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::files;

/// JSON packs nearly as well at this level as at the default, and much faster.
const COMPRESSION_LEVEL: i64 = 2;

pub fn pack(folder: &Path, names: &[&str]) -> io::Result<Vec<u8>> {
    let options = SimpleFileOptions::default().compression_level(Some(COMPRESSION_LEVEL));
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for name in names {
        archive.start_file(name, options)?;
        io::copy(&mut File::open(folder.join(name))?, &mut archive)?;
    }
    Ok(archive.finish()?.into_inner())
}

/// Believes no size that the archive claims.
pub fn unpack(archive: &[u8], name: &str, limit: usize) -> io::Result<Vec<u8>> {
    let mut archive = ZipArchive::new(Cursor::new(archive))?;
    files::read_all(archive.by_name(name)?, 0, limit)
}
