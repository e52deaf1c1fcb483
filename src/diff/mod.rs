//! Reading the change under test, and finding its files in the repository.

mod hunk;
mod parse;
mod place;

use std::path::Path;

pub use hunk::changed_file;
pub use parse::parse;
pub use place::place;

use crate::files;
use crate::model::{Diff, Why};

const MAX_BYTES: usize = 64 << 20;

/// `-` is standard input.
pub fn read(path: &Path) -> Result<Diff, Why> {
    let name = path.file_name().unwrap_or_default().display();
    let bytes = if path == "-" {
        files::read_all(std::io::stdin(), 0, MAX_BYTES)
    } else if path.starts_with("/dev") || path.starts_with("/proc") {
        // `<(git diff)` is a pipe that has a writer. One in the checkout could wait for ever.
        std::fs::File::open(path).and_then(|file| files::read_all(file, 0, MAX_BYTES))
    } else {
        files::read(path, MAX_BYTES)
    };
    let bytes = bytes.map_err(|cause| Why::new(format_args!("{name}: {cause}")))?;
    parse(&files::decode(&bytes)).map_err(|cause| Why::new(format_args!("{name}: {cause}")))
}
