//! How the tests ended, as something other than their reports tells it. Some crashes leave no trace there.

use std::fmt;

use clap::ValueEnum;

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
}

impl Ending {
    pub fn remedy(&self) -> &'static str {
        match self.source {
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
