//! Parses any text as a diff, and as a forge's hunks.

#![no_main]

use debrief::Diff;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut diff = Diff::parse(text).unwrap_or_default();
    diff.add_file("a".into(), Some(text));
    let added = diff
        .files
        .values()
        .flatten()
        .map(|lines| lines.clone().count());
    assert!(added.sum::<usize>() <= 2 * text.matches('+').count());
});
