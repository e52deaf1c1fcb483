//! Writes the output folder. What goes wrong here joins the verdict, so that no output lacks the reason.

use anyhow::Result;

use crate::model::Problem;
use crate::output::markdown::Templates;
use crate::secrets::Secrets;
use crate::settings::Settings;
use crate::verdict::Verdict;
use crate::view::View;
use crate::{output, trial};

/// What is left to print and to publish.
pub struct WrittenUp {
    pub verdict: Verdict,
    pub view: View,
    /// Those that work.
    pub templates: Templates,
}

pub fn write_up(
    verdict: Verdict,
    view: View,
    settings: &Settings,
    secrets: &Secrets,
) -> Result<WrittenUp> {
    let replaced = settings
        .templates
        .as_ref()
        .map(|folder| trial::templates(folder, &view));
    let mut run = WrittenUp {
        verdict,
        view,
        templates: Templates::new(None)?,
    };
    match replaced {
        Some(Ok(templates)) => run.templates = templates,
        Some(Err(fault)) => run = run.with_error(fault, secrets),
        None => {}
    }
    if let Err(fault) = output::write(&run.view, &run.templates, settings) {
        let fault = format!("{fault:#}");
        run = run.with_error(Problem::OutputUnwritten { fault }, secrets);
        // The terminal and the CI system tell of the fault, even if no file can.
        let _ = output::write_what_can_be(&run.view, &run.templates, settings);
    }
    Ok(run)
}

impl WrittenUp {
    fn with_error(self, error: Problem, secrets: &Secrets) -> Self {
        let verdict = self.verdict.with_error(error);
        let view = self.view.with_verdict(&verdict, secrets);
        Self {
            verdict,
            view,
            ..self
        }
    }
}
