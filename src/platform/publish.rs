//! Renders the report for each place that shows it. It tries everything, and warns once.

use futures::join;

use super::session::Session;
use super::target::Target;
use super::{outputs, page, renumber};
use crate::ci::{NotStored, Permission};
use crate::console;
use crate::host::{Conversation, OwnComment};
use crate::http::{self, Advised};
use crate::model::{Status, Topic};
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
    #[error("No pull request could be looked up, so the patch gate was not applied: {0}.")]
    Lookup(Advised),
    #[error("report.html was not uploaded: {0}.")]
    Page(NotStored),
    #[error("The baseline was not saved: {0}.")]
    Baseline(NotStored),
}

/// A comment that is ready for its text.
struct Draft<'a> {
    conversation: Conversation<'a>,
    current: Option<OwnComment>,
}

struct Publisher<'a> {
    session: &'a Session<'a>,
    target: &'a Target,
    view: &'a View,
    templates: &'a Templates,
    page_url: Option<&'a str>,
}

pub async fn everything(
    session: &Session<'_>,
    mut target: Target,
    view: &View,
    templates: &Templates,
    secrets: &Secrets,
) {
    let status = view.verdict.status;
    session.http.start_phase();
    let sent = page::send(session, &target.key, target.page.take(), status).await;
    // However long the page took, the comment gets its own time.
    session.http.start_phase();
    let (link, draft) = join!(page::finish(session, sent), draft(session, &target, status));
    let (page_url, page) = match link {
        Ok(url) => (url, Ok(())),
        // Nothing failed, so this is not a warning.
        Err(why @ NotStored::WouldBeTaken { .. }) => {
            console::remark(&Warning::Page(why).to_string());
            (None, Ok(()))
        }
        Err(why) => (None, Err(Warning::Page(why))),
    };

    let publisher = Publisher {
        session,
        target: &target,
        view,
        templates,
        page_url: page_url.as_deref(),
    };
    let summary = publisher.write_summary_and_outputs();
    let (comment, baseline, annotations) = join!(
        publisher.comment(draft),
        publisher.save_baseline(),
        publisher.annotations(),
    );
    let warnings: Vec<_> = [summary, publisher.check_lookup(), comment, page, baseline]
        .into_iter()
        .filter_map(|result| Some(result.err()?.to_string()))
        .collect();
    publisher.conclude(&secrets.scrubbed(&warnings.join(" ")), annotations);
}

/// `None` where there is to be no comment.
async fn draft<'a>(
    session: &'a Session<'_>,
    target: &Target,
    status: Status,
) -> http::Result<Option<Draft<'a>>> {
    let change = match &target.change {
        _ if session.settings.comment == CommentWhen::Never => return Ok(None),
        Ok(None) => return Ok(None),
        Ok(Some(change)) => change,
        Err(error) if session.may_ignore(error) => return Ok(None),
        Err(error) => return Err(error.clone()),
    };
    let Some(mut conversation) = session.conversation(change, &target.key) else {
        return Ok(None);
    };
    conversation.stamp.status = status;
    conversation.stamp.remember(target.failed.iter().copied());
    let current = conversation.find_again(target.comment.as_ref()).await?;
    Ok(Some(Draft {
        conversation,
        current,
    }))
}

impl Publisher<'_> {
    /// Without access, a push counts as one with no pull request. That must not pass unsaid where
    /// it turns a gate off.
    fn check_lookup(&self) -> Result<(), Warning> {
        let mut gates = self.view.verdict.gates.iter();
        let is_gate_off = gates.any(|gate| !gate.applied && gate.topic == Topic::PatchCoverage);
        match &self.target.change {
            Err(error) if is_gate_off => {
                let fix = self.session.ci.how_to_grant(Permission::ReadDiff);
                Err(Warning::Lookup(error.clone().advised(fix)))
            }
            _ => Ok(()),
        }
    }

    fn render(&self, bytes: usize, items: usize) -> anyhow::Result<String> {
        markdown::condensed(
            self.view,
            self.templates,
            Budget { bytes, items },
            self.page_url,
        )
    }

    fn write_summary_and_outputs(&self) -> Result<(), Warning> {
        let ci = &self.session.ci;
        let outputs = ci.write_outputs(&outputs::of(
            self.view,
            self.session.settings,
            self.page_url,
        ));
        let summary = ci.write_summary(&|bytes| self.render(bytes, FAILURES_IN_SUMMARY));
        summary
            .and(outputs.map_err(Into::into))
            .map_err(Warning::Summary)
    }

    async fn comment(&self, draft: http::Result<Option<Draft<'_>>>) -> Result<(), Warning> {
        let ci = &self.session.ci;
        let warning = |cause: &dyn std::fmt::Display| Warning::Comment(ci.comment_warning(cause));
        let advised =
            |error: http::Error| warning(&error.advised(ci.how_to_grant(Permission::Comment)));
        let Some(draft) = draft.map_err(advised)? else {
            return Ok(());
        };
        let text = self.render(draft.conversation.room(), FAILURES_IN_COMMENT);
        let text = text.map_err(|error| warning(&error))?;
        let may_create = self.session.settings.comment == CommentWhen::Always
            || self.view.verdict.status != Status::Pass;
        let published = draft.conversation.publish(&text, draft.current, may_create);
        published.await.map_err(advised)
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
