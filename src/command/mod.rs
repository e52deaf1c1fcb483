//! `debrief -- COMMAND`: runs the tests, to know how they ended.
//!
//! A report cannot say that its runner was killed halfway, or that nothing compiled. The command
//! should behave as if debrief were not there: it keeps the environment, the standard input and the
//! process group, and its output is passed on byte for byte as it comes.

mod exit;
mod last_words;
mod relay;
mod run;
#[cfg_attr(unix, path = "signals_unix.rs")]
#[cfg_attr(not(unix), path = "signals_windows.rs")]
mod signals;
mod tail;
mod trouble;

pub use run::run;
