//! Where a test failed. A place counts only if the repository has that file and that line.

use super::case::FailedCase;
use super::failure_text::FailureText;
use super::source::SourceCache;
use super::stack;
use crate::ecosystems::{self, Ecosystem, Runner, looks_like_test};
use crate::grammar::{Frame, frame};
use crate::model::Location;
use crate::repo::{Context, File, Repo};
use crate::secrets::Secrets;
use crate::{paths, text};

const MAX_LINE_BYTES: usize = 160;
/// A stack overflow has thousands of frames, and each costs a look-up.
const MAX_FRAMES: usize = 200;

/// A file, and a line in it where that is known.
type Spot<'a> = (File<'a>, Option<u32>);

pub struct Locator<'a> {
    pub repo: &'a Repo,
    pub secrets: &'a Secrets,
    pub trusts_source: bool,
    pub failed: &'a FailedCase<'a>,
    pub runner: Option<&'static Runner>,
    pub context: Context<'a>,
}

#[derive(Default)]
pub struct Place<'a> {
    pub location: Option<Location>,
    pub snippet: Option<String>,
    /// The source of the statement that failed.
    pub statement: Option<String>,
    pub test_file: Option<File<'a>>,
    /// Known even where no file is in the repository.
    pub ecosystem: Option<&'static Ecosystem>,
}

impl<'a> Locator<'a> {
    pub fn find(
        &self,
        text: &FailureText,
        stated: Option<&str>,
        cache: &mut SourceCache,
    ) -> Place<'a> {
        let placed = self.failed.placed;
        let own_file = self
            .repo
            .file(&placed.source)
            .filter(|_| placed.in_repository());
        let stated = stated.map(|text| {
            frame::place(text).unwrap_or(Frame {
                path: text.into(),
                line: None,
            })
        });
        let found = match &stated {
            Some(frame) => self
                .file(&frame.path, own_file)
                .map(|file| (file, frame.line)),
            None => self
                .candidates(text, own_file)
                .find(|spot| self.exists(spot, cache)),
        };
        // The outermost frame in test code is the test itself.
        let outermost = || {
            let files = self
                .stack(text)
                .filter_map(|frame| self.file(&frame.path, None));
            files.filter(|file| looks_like_test(&file.path())).last()
        };
        let telling = found
            .map(|(file, _)| file)
            .or(own_file)
            .map(|file| file.path().into());
        let telling = telling
            .or_else(|| Some(self.stack(text).next()?.path))
            .unwrap_or_default();
        let mut place = Place {
            test_file: own_file.or_else(outermost),
            ecosystem: ecosystems::of_file(&telling),
            location: stated.map(|Frame { path, line }| Location {
                path: path.into(),
                line,
                is_committed: false,
            }),
            ..Place::default()
        };
        if let Some((file, line)) = found {
            let is_committed = file.may_be_quoted();
            place.location = Some(Location {
                path: file.path(),
                line,
                is_committed,
            });
            let may_quote = is_committed && self.trusts_source;
            let line =
                line.filter(|line| may_quote && cache.load(&file) && cache.line(*line).is_some());
            (place.snippet, place.statement) = line.map(|line| self.quote(line, cache)).unzip();
        }
        place
    }

    fn stack(&self, text: &FailureText) -> impl Iterator<Item = Frame<'a>> + use<'a> {
        let detail = self.failed.detail;
        stack::frames(&detail.text, !text.is_assertion())
            .chain(stack::frames(&detail.message, false))
            .take(MAX_FRAMES)
    }

    /// From the most exact to the least.
    fn candidates(
        &self,
        text: &FailureText,
        own_file: Option<File<'a>>,
    ) -> impl Iterator<Item = Spot<'a>> {
        let FailedCase { case, detail, .. } = self.failed;
        let in_field = (!detail.file.is_empty()).then(|| Frame {
            path: detail.file.as_str().into(),
            line: detail.line,
        });
        let printed = stack::frames(
            if text.is_from_output {
                &detail.output
            } else {
                ""
            },
            false,
        );
        let mentioned = [&detail.text, &detail.message]
            .into_iter()
            .flat_map(|text| stack::mentioned(text));
        let named = self
            .stack(text)
            .chain(in_field)
            .chain(printed.chain(mentioned).take(MAX_FRAMES));
        let counts_from_zero = self.runner.is_some_and(|runner| runner.counts_from_zero);
        let declared = case
            .line
            .map(|line| line.saturating_add(counts_from_zero.into()));
        let own = [declared.filter(|line| *line > 0), None]
            .into_iter()
            .filter_map(move |line| Some((own_file?, line)));
        let mut spots =
            named.filter_map(move |frame| Some((self.file(&frame.path, own_file)?, frame.line)));
        // What called the test is the runner.
        let mut is_past_test = false;
        let up_to_test = std::iter::from_fn(move || {
            let (file, line) = (!is_past_test).then(|| spots.next())??;
            is_past_test = own_file.is_some_and(|own| own.is(&file));
            Some((file, line))
        });
        up_to_test.chain(own)
    }

    fn exists(&self, (file, line): &Spot, cache: &mut SourceCache) -> bool {
        let can_check = self.trusts_source;
        line.is_none_or(|line| !can_check || !cache.load(file) || cache.line(line).is_some())
    }

    /// The snippet and the statement. Blanked before they are cut, so that no half of a secret is left.
    fn quote(&self, line: u32, cache: &SourceCache) -> (String, String) {
        let [snippet, statement] = [cache.snippet(line), cache.statement(line)]
            .map(|text| self.secrets.scrubbed(&text).into_owned());
        let lines: Vec<_> = snippet
            .lines()
            .map(|line| text::shorten(line.trim_end(), MAX_LINE_BYTES))
            .collect();
        (lines.join("\n"), statement)
    }

    fn file(&self, stated: &str, own_file: Option<File<'a>>) -> Option<File<'a>> {
        let repo = self.repo;
        if !repo.has_name_of(stated) {
            return None;
        }
        let has_import_paths = ecosystems::LAYOUTS
            .iter()
            .filter_map(|layout| layout.import_paths.as_ref())
            .any(|imports| imports.extension == paths::extension(stated));
        if has_import_paths && !stated.contains(['/', '\\']) {
            // Only the name is printed; the test's package says which folder.
            let class = &self.failed.placed.suite.class;
            let in_module = repo
                .go_package(class, &self.context)
                .map(|folder| repo.file(&paths::join(&folder, stated)));
            return in_module.unwrap_or_else(|| {
                repo.locate(&format!("/{class}/{stated}"), &self.context)
                    .or_else(|| repo.locate(stated, &self.context))
            });
        }
        // A path that the test's own file ends with is that file, and others start where it does.
        let own_path = own_file.map(|file| file.path()).unwrap_or_default();
        let stated = paths::normalise(stated);
        if own_path
            .strip_suffix(&*stated)
            .is_some_and(|base| base.is_empty() || base.ends_with('/'))
        {
            return own_file;
        }
        let component =
            Some(self.failed.placed.component.as_str()).filter(|component| !component.is_empty());
        repo.locate(
            &stated,
            &Context {
                component: component.unwrap_or(self.context.component),
                ..self.context
            },
        )
    }
}
