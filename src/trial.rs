//! Tries replaced templates before anything is written with them. A pull request may control them.

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::console;
use crate::model::{Problem, Status};
use crate::output::markdown::{self, Budget, Templates, Watch};
use crate::view::View;

// What rendering may take, and how much more for each test.
const TIME: Duration = Duration::from_secs(4);
const TIME_PER_TEST: Duration = Duration::from_micros(200);
const MEMORY_BYTES: usize = 512 << 20;
const MEMORY_BYTES_PER_TEST: usize = 4 << 10;
const CHECK_INTERVAL: Duration = Duration::from_millis(10);
const TRIAL_COMMENT: Budget = Budget {
    bytes: usize::MAX,
    items: 10,
};

/// The templates of a folder, once they have rendered this run.
pub fn templates(folder: &Path, view: &View) -> Result<Templates, Problem> {
    let tried = Templates::new(Some(folder)).and_then(|templates| {
        let templates = templates.watched_by(watchdog);
        // Into memory, where the watchdog sees how much it is.
        markdown::latest(Vec::new(), view, &templates)?;
        markdown::condensed(view, &templates, TRIAL_COMMENT, None)?;
        Ok(templates)
    });
    tried.map_err(|fault| Problem::Template {
        fault: format!("{fault:#}"),
    })
}

/// Ends the process if rendering takes too long or too much, for a thread cannot be stopped.
fn watchdog(tests: usize) -> Watch {
    let used = || memory_stats::memory_stats().map_or(0, |usage| usage.physical_mem);
    let deadline = Instant::now() + TIME + TIME_PER_TEST.mul_f64(tests as f64);
    let ceiling = used() + MEMORY_BYTES + MEMORY_BYTES_PER_TEST * tests;
    let (watch, done) = mpsc::channel::<()>();
    std::thread::spawn(move || {
        while done.recv_timeout(CHECK_INTERVAL) == Err(RecvTimeoutError::Timeout) {
            if Instant::now() > deadline || used() > ceiling {
                console::remark("templates: a template ran past its limit of time or memory");
                std::process::exit(Status::Error.exit_code().into());
            }
        }
    });
    watch
}
