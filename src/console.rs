//! Standard output and error. A closed pipe is no reason to lose the verdict, so faults are ignored.

use std::io::Write;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use anstream::{AutoStream, ColorChoice};

use crate::env::Env;
use crate::secrets::Secrets;
use crate::text;

const SECONDS_BETWEEN_UPDATES: u64 = 2;

/// Prints text that may have colour codes. A job's log shows them, though it is not a terminal.
pub fn print(text: &str, env: &Env) {
    let in_job_log = env.is_true("GITHUB_ACTIONS") || env.is_true("GITLAB_CI");
    let colour = if in_job_log && env.get("NO_COLOR").is_none() {
        ColorChoice::Always
    } else {
        AutoStream::choice(&std::io::stdout())
    };
    // Making this stream is also what turns on colour codes in a Windows console.
    let _ = AutoStream::new(std::io::stdout().lock(), colour).write_all(text.as_bytes());
}

/// Prints one line on standard error.
pub fn remark(message: &str) {
    let line = text::one_line(&text::clean(message));
    let line = format!("debrief: {}\n", text::inert(&line));
    let _ = std::io::stderr().write_all(line.as_bytes());
}

/// Says nothing on a quick run, and a line every few seconds on a long one.
pub fn progress(total: usize) -> impl Fn(usize) + Sync {
    let start = Instant::now();
    let last_update = AtomicU64::new(0);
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

/// Shows debrief's log on standard error. Until this is called, a record costs one comparison.
pub fn show_log(env: &Env) {
    let logger = Box::new(Logger(Secrets::new(env.iter())));
    if log::set_logger(Box::leak(logger)).is_ok() {
        log::set_max_level(log::LevelFilter::Debug);
    }
}

struct Logger(Secrets);

impl log::Log for Logger {
    /// A library's records may hold headers and bodies, and answer no question of a user's.
    fn enabled(&self, record: &log::Metadata) -> bool {
        record.target().split("::").next() == Some(env!("CARGO_CRATE_NAME"))
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            let stage = record.target().split("::").nth(1).unwrap_or("run");
            remark(&self.0.scrubbed(&format!("[{stage}] {}", record.args())));
        }
    }

    fn flush(&self) {}
}
