//! Reads any bytes as the format that `FORMAT` names, else as whichever recognises them.

#![no_main]

use debrief::readers::{self, Claim, FORMATS, Source};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .use_current_thread()
        .build_global();
    let Ok(source) = Source::new(&bytes) else {
        return;
    };
    let format = match std::env::var("FORMAT") {
        Ok(name) => Some(
            FORMATS
                .iter()
                .find(|format| format.name == name)
                .expect("no such format"),
        ),
        Err(_) => readers::recognise(&source, "report", Claim::Named)
            .ok()
            .flatten(),
    };
    let _ = format.map(|format| format.read(&source));
});
