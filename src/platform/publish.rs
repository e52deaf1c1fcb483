//! Renders the report for each place that shows it. It tries everything, and warns once.

use futures::join;

use super::session::{Session, Target};
use super::{outputs, renumber};
use crate::ci::{NotStored, Permission};
use crate::console;
use crate::http::Advised;
use crate::model::Status;
use crate::output::markdown::{self, Budget, Templates};
use crate::secrets::Secrets;
use crate::settings::CommentWhen;
use crate::view::View;
use crate::view::annotations::{self, Annotation};

/// How many failures are explained in full.
const FAILURES_IN_COMMENT: usize = 10;
const FAILURES_IN_SUMMARY: usize = 100;
const PATCH_GATE: &str = "min-patch-coverage";

/// What could not be published, and the fix.
#[derive(Debug, thiserror::Error)]
enum Warning {
    #[error("The job summary or the outputs were not written: {0:#}.")]
    Summary(anyhow::Error),
    #[error("{0}")]
    Comment(String),
    #[error("No pull request could be looked up, so the patch gate was not applied: {0}.")]
    Lookup(Advised),
    #[error("The baseline was not saved: {0}.")]
    Baseline(NotStored),
}

pub struct Publisher<'a> {
    pub session: &'a Session<'a>,
    pub target: &'a Target,
    pub view: &'a View,
    pub templates: &'a Templates,
}

impl Publisher<'_> {
    pub async fn publish(&self, secrets: &Secrets) {
        let summary = self.write_summary_and_outputs();
        self.session.http.start_phase();
        let (comment, baseline, annotations) =
            join!(self.comment(), self.save_baseline(), self.annotations());
        let warnings: Vec<_> = [summary, self.check_lookup(), comment, baseline]
            .into_iter()
            .filter_map(|result| Some(result.err()?.to_string()))
            .collect();
        self.conclude(&secrets.scrubbed(&warnings.join(" ")), annotations);
    }

    /// Without access, a push counts as one with no pull request. That must not pass unsaid where
    /// it turns a gate off.
    fn check_lookup(&self) -> Result<(), Warning> {
        let mut gates = self.view.verdict.gates.iter();
        let is_gate_off = gates.any(|gate| !gate.applied && gate.name.contains(PATCH_GATE));
        match &self.target.change {
            Err(error) if is_gate_off => {
                let fix = self.session.ci.how_to_grant(Permission::ReadDiff);
                Err(Warning::Lookup(error.clone().advised(fix)))
            }
            _ => Ok(()),
        }
    }

    fn render(&self, bytes: usize, items: usize) -> anyhow::Result<String> {
        markdown::condensed(self.view, self.templates, Budget { bytes, items })
    }

    fn write_summary_and_outputs(&self) -> Result<(), Warning> {
        let ci = &self.session.ci;
        let outputs = ci.write_outputs(&outputs::of(self.view, self.session.settings));
        let summary = ci.write_summary(&|bytes| self.render(bytes, FAILURES_IN_SUMMARY));
        summary
            .and(outputs.map_err(Into::into))
            .map_err(Warning::Summary)
    }

    async fn comment(&self) -> Result<(), Warning> {
        let ci = &self.session.ci;
        let when = self.session.settings.comment;
        let warning = |cause: &dyn std::fmt::Display| Warning::Comment(ci.comment_warning(cause));
        let fix = ci.how_to_grant(Permission::Comment);
        let change = match &self.target.change {
            _ if when == CommentWhen::Never => return Ok(()),
            Ok(None) => return Ok(()),
            Ok(Some(change)) => change,
            Err(error) if self.session.may_ignore(error) => return Ok(()),
            Err(error) => return Err(warning(&error.clone().advised(fix))),
        };
        let Some(mut conversation) = self.session.conversation(change, &self.target.key) else {
            return Ok(());
        };
        let status = self.view.verdict.status;
        conversation.stamp.status = status;
        conversation
            .stamp
            .remember(self.target.failed.iter().copied());
        let text = self.render(conversation.room(), FAILURES_IN_COMMENT);
        let text = text.map_err(|error| warning(&error))?;
        let may_create = when == CommentWhen::Always || status != Status::Pass;
        let publish = async {
            let current = conversation
                .find_again(self.target.comment.as_ref())
                .await?;
            conversation.publish(&text, current, may_create).await
        };
        publish.await.map_err(|error| warning(&error.advised(fix)))
    }

    async fn save_baseline(&self) -> Result<(), Warning> {
        // A run that cannot be trusted is nothing to compare with.
        if self.view.verdict.status == Status::Error || !self.session.settings.upload {
            return Ok(());
        }
        let folder = &self.session.settings.output;
        let saved = self.session.ci.save_baseline(&self.target.key, folder);
        saved.await.map_err(Warning::Baseline)
    }

    /// Numbered like the head. If the host cannot say how that differs, they stay as they are:
    /// in most files it does not.
    async fn annotations(&self) -> Vec<Annotation> {
        let ci = &self.session.ci;
        let annotations = annotations::of(self.view, ci.max_annotations());
        if let Ok(Some(change)) = &self.target.change
            && change.tests_a_merge()
            && annotations
                .iter()
                .any(|annotation| annotation.file.is_some())
            && let Ok(merged_in) = ci.host().diff(&change.merged_in()).await
        {
            let renumbered = |annotation| renumber::for_head(annotation, &merged_in);
            return annotations.into_iter().map(renumbered).collect();
        }
        annotations
    }

    /// Has the last word in the log. The warning is an annotation too, where there are such.
    fn conclude(&self, warning: &str, annotations: Vec<Annotation>) {
        let ci = &self.session.ci;
        if ci.max_annotations() == 0 {
            if !warning.is_empty() {
                console::remark(&format!("warning: {warning}"));
            }
            return;
        }
        let mut all = Vec::new();
        if !warning.is_empty() {
            all.push(Annotation {
                is_error: false,
                file: None,
                lines: None,
                title: "debrief".into(),
                message: warning.into(),
            });
        }
        all.extend(annotations);
        console::print(&ci.annotate(&all), self.session.env);
    }
}
