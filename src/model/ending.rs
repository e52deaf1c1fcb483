//! How the tests ended, as something other than their reports tells it. Some crashes leave no trace there.

use std::fmt;
use std::time::SystemTime;

use clap::ValueEnum;

use super::command::{CommandRun, Exit};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum StepOutcome {
    Success,
    Failure,
    #[value(alias = "canceled")]
    Cancelled,
    Skipped,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ending {
    pub outcome: StepOutcome,
    pub source: EndingSource,
}

/// Who knows the outcome.
#[derive(Clone, Debug, PartialEq)]
pub enum EndingSource {
    /// The `test-outcome` setting.
    Setting,
    /// The CI job's status so far, which need not be about the tests.
    JobStatus { step: Option<String> },
    /// debrief ran the tests itself.
    Command(CommandRun),
}

impl Ending {
    /// From the command and the `test-outcome` setting. Neither can vouch for the other.
    pub fn of(command: Option<CommandRun>, stated: Option<StepOutcome>) -> Option<Self> {
        let command = command.map(|run| Self {
            outcome: match run.exit {
                Exit::Code(0) => StepOutcome::Success,
                Exit::Code(_) => StepOutcome::Failure,
                Exit::NotStarted { .. } => StepOutcome::Skipped,
                Exit::Stopped { .. } | Exit::Killed { .. } | Exit::Interrupted { .. } => {
                    StepOutcome::Cancelled
                }
            },
            source: EndingSource::Command(run),
        });
        let stated = stated.map(|outcome| Self {
            outcome,
            source: EndingSource::Setting,
        });
        // Of two that are as bad, the command comes last and is taken: it has more to say.
        let both = stated.into_iter().chain(command);
        both.max_by_key(|ending| match ending.outcome {
            StepOutcome::Success => 0,
            StepOutcome::Failure => 1,
            StepOutcome::Cancelled | StepOutcome::Skipped => 2,
        })
    }

    pub fn command(&self) -> Option<&CommandRun> {
        match &self.source {
            EndingSource::Command(run) => Some(run),
            EndingSource::Setting | EndingSource::JobStatus { .. } => None,
        }
    }

    /// When the tests began, if debrief ran them.
    pub fn started(&self) -> Option<SystemTime> {
        self.command().map(|run| run.started)
    }

    pub fn remedy(&self) -> &'static str {
        match &self.source {
            EndingSource::Command(run) => run.exit.remedy(),
            EndingSource::Setting => {
                "Some crashes leave no trace in a report; see that step's log."
            }
            EndingSource::JobStatus { .. } => {
                "See its log. If it is not about the tests, set test-outcome to the test step's own outcome."
            }
        }
    }
}

/// Such as `The test step was cancelled`.
impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.source {
            EndingSource::Command(run) => return write!(f, "The test command {}", run.exit),
            EndingSource::Setting => f.write_str("The test step")?,
            EndingSource::JobStatus { step: None } => f.write_str("An earlier step")?,
            EndingSource::JobStatus { step: Some(step) } => {
                write!(f, "An earlier step, \"{step}\",")?;
            }
        }
        f.write_str(match self.outcome {
            StepOutcome::Success => " succeeded",
            StepOutcome::Failure => " failed",
            StepOutcome::Cancelled => " was cancelled",
            StepOutcome::Skipped => " was skipped",
        })
    }
}
