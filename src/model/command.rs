//! What is known of `debrief -- COMMAND` once it has ended.

use std::fmt;
use std::time::SystemTime;

#[derive(Clone, Debug, PartialEq)]
pub struct CommandRun {
    /// A report that was last written before this is not the command's.
    pub started: SystemTime,
    pub exit: Exit,
    /// The few lines of its output that best tell why it failed. Empty if it succeeded.
    pub last_words: String,
    /// A line in which a runner that failed says that more went wrong than its tests.
    pub trouble: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Exit {
    /// It ended by itself.
    Code(i32),
    /// The code by which a shell, npm or Windows says that the tests themselves were stopped.
    Stopped {
        code: i32,
        cause: &'static str,
    },
    Killed {
        signal: String,
    },
    /// debrief was told to stop. Whatever the command then says, tests may be missing.
    Interrupted {
        signal: String,
    },
    NotStarted {
        program: String,
        cause: String,
    },
}

impl Exit {
    pub fn remedy(&self) -> &'static str {
        match self {
            Self::Code(_) => "Its whole output is in the log, above debrief's.",
            Self::Killed { signal } if signal == "SIGKILL" => {
                "Tests may not have run. That signal usually means too little memory, or a time limit."
            }
            Self::Stopped { .. } | Self::Killed { .. } | Self::Interrupted { .. } => {
                "Tests may not have run; the end of its output shows how far it got."
            }
            Self::NotStarted { .. } => {
                "It runs with no shell: give its words one by one, or use sh -c '…'. Reports go before the --."
            }
        }
    }
}

/// What follows `The test command`.
impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Code(code) => write!(f, "exited with {code}"),
            Self::Stopped { code, cause } => write!(f, "exited with {code} ({cause})"),
            Self::Killed { signal } => write!(f, "was killed by {signal}"),
            Self::Interrupted { signal } => write!(f, "was interrupted by {signal}"),
            Self::NotStarted { program, cause } => write!(f, "could not start: {program}: {cause}"),
        }
    }
}
