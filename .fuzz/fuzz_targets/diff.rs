//! Parses any text as a diff, and as a forge's hunks.

#![no_main]

use debrief::diff::{changed_file, parse};
use debrief::model::FileStatus;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut diff = parse(text).unwrap_or_default();
    let from_host = changed_file(FileStatus::Modified, Some(text));
    diff.files.insert("a".into(), from_host);
    let added = diff.files.values().flat_map(|file| file.added());
    assert!(added.map(Iterator::count).sum::<usize>() <= 2 * text.matches('+').count());
});
