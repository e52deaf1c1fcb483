//! Standard output and error. A closed pipe is no reason to lose the verdict, so faults are ignored.

use std::io::Write;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use anstream::{AutoStream, ColorChoice};

use crate::env::Env;
use crate::text;

const SECONDS_BETWEEN_UPDATES: u64 = 2;

/// Prints text that may have colour codes. A forge's log shows them though it is no terminal.
pub fn print(text: &str, env: &Env) {
    let in_job_log = env.is_true("GITHUB_ACTIONS") || env.is_true("GITLAB_CI");
    let choice = if in_job_log && env.get("NO_COLOR").is_none() {
        ColorChoice::Always
    } else {
        ColorChoice::Auto
    };
    let mut page = AutoStream::new(
        Vec::new(),
        if choice == ColorChoice::Auto {
            AutoStream::choice(&std::io::stdout())
        } else {
            choice
        },
    );
    let _ = page.write_all(text.as_bytes());
    let _ = std::io::stdout().write_all(&page.into_inner());
}

/// Prints one line on standard error.
pub fn remark(message: &str) {
    let line = text::one_line(&text::clean(message));
    let _ = writeln!(std::io::stderr(), "debrief: {}", text::inert(&line));
}

/// Says nothing on a quick run, and a line every few seconds on a long one.
pub fn progress(total: usize) -> impl Fn(usize) + Sync {
    let (start, last_update) = (Instant::now(), AtomicU64::new(0));
    move |done| {
        let update = start.elapsed().as_secs() / SECONDS_BETWEEN_UPDATES;
        if update > 0 && last_update.fetch_max(update, Ordering::Relaxed) < update {
            remark(&format!(
                "read {} of {}",
                text::grouped(done),
                text::counted(total, "file")
            ));
        }
    }
}
