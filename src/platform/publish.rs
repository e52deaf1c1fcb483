//! Renders the report for each place that shows it. It tries everything, and warns once.

use super::outputs;
use super::session::{Session, Target};
use crate::ci::{NotStored, Permission};
use crate::console;
use crate::model::Status;
use crate::output::markdown::{self, Budget, Templates};
use crate::secrets::Secrets;
use crate::settings::CommentWhen;
use crate::view::View;
use crate::view::annotations::{self, Annotation};

/// How many failures are explained in full.
const FAILURES_IN_COMMENT: usize = 10;
const FAILURES_IN_SUMMARY: usize = 100;

/// What could not be published, and the fix.
#[derive(Debug, thiserror::Error)]
enum Warning {
    #[error("The job summary or the outputs were not written: {0:#}.")]
    Summary(anyhow::Error),
    #[error("{0}")]
    Comment(String),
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
        let comment = self.comment().await;
        self.session.http.start_phase();
        let baseline = self.save_baseline().await;
        let warnings: Vec<_> = [summary, comment, baseline]
            .into_iter()
            .filter_map(|result| Some(result.err()?.to_string()))
            .collect();
        self.annotate(&secrets.scrubbed(&warnings.join(" ")));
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
            Err(error) => return Err(warning(&error.clone().advised(fix))),
        };
        let Some(mut conversation) = self.session.conversation(change, &self.target.key) else {
            return Ok(());
        };
        let status = self.view.verdict.status;
        conversation.stamp.status = status;
        let text = self.render(conversation.room(), FAILURES_IN_COMMENT);
        let text = text.map_err(|error| warning(&error))?;
        let may_create = when == CommentWhen::Always || status != Status::Pass;
        let published = conversation.publish(&text, may_create).await;
        published.map_err(|error| warning(&error.advised(fix)))
    }

    async fn save_baseline(&self) -> Result<(), Warning> {
        // A run that cannot be trusted is nothing to compare with.
        if self.view.verdict.status == Status::Error {
            return Ok(());
        }
        let folder = &self.session.settings.output;
        let saved = self.session.ci.save_baseline(&self.target.key, folder);
        saved.await.map_err(Warning::Baseline)
    }

    /// The warning is an annotation too, where there are such.
    fn annotate(&self, warning: &str) {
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
        all.extend(annotations::of(self.view, ci.max_annotations()));
        console::print(&ci.annotate(&all), self.session.env);
    }
}
