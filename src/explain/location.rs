//! Where a test failed. A place counts only if the repository has that file and that line.

use std::fmt::Write;

use super::families::{Said, go};
use super::frames::{self, Frame};
use super::runner::Runner;
use super::shape::Nesting;
use super::{Explainer, Subject};
use crate::model::Location;
use crate::repo::{Context, File};
use crate::{paths, text};

const CONTEXT_LINES: u32 = 2;
const MAX_LINE_BYTES: usize = 160;
/// A stack overflow has thousands of frames, and each costs a look-up.
const MAX_FRAMES: usize = 200;

pub struct Locator<'a> {
    pub explainer: &'a Explainer<'a>,
    pub subject: &'a Subject<'a>,
    pub runner: Runner,
    pub context: Context<'a>,
}

#[derive(Default)]
pub struct Place<'a> {
    pub location: Option<Location>,
    pub snippet: Option<String>,
    /// The source of the statement that failed.
    pub statement: Option<String>,
    pub test_file: Option<File<'a>>,
    /// Tells the language, even where no file is in the repository.
    pub extension: String,
}

/// The last file read: failures come suite by suite.
#[derive(Default)]
pub struct SourceCache {
    path: String,
    text: String,
    line_starts: Vec<usize>,
}

impl SourceCache {
    /// False for a file that cannot be read.
    fn load(&mut self, file: &File) -> bool {
        let path = file.path();
        if path != self.path {
            let text = file.read();
            self.line_starts = text
                .iter()
                .flat_map(|text| {
                    [0].into_iter()
                        .chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1))
                })
                .collect();
            (self.path, self.text) = (path, text.unwrap_or_default());
        }
        !self.line_starts.is_empty()
    }

    fn line(&self, number: u32) -> Option<&str> {
        self.text[*self.line_starts.get(number.checked_sub(1)? as usize)?..].lines().next()
    }

    fn snippet(&self, number: u32) -> String {
        let numbers =
            number.saturating_sub(CONTEXT_LINES).max(1)..=number.saturating_add(CONTEXT_LINES);
        let mut lines: Vec<_> = numbers
            .filter_map(|n| Some((n, self.line(n)?.trim_end())))
            .skip_while(|(n, line)| line.is_empty() && *n != number)
            .collect();
        while lines.pop_if(|(n, line)| line.is_empty() && *n != number).is_some() {}
        let width = lines.last().map_or(1, |(n, _)| n.to_string().len());
        let code = text::dedent(lines.iter().map(|(_, line)| *line));
        let mut snippet = String::new();
        for ((n, _), code) in lines.iter().zip(code.split('\n')) {
            let _ =
                writeln!(snippet, "{} {n:width$} │ {code}", if *n == number { '>' } else { ' ' });
        }
        snippet
    }

    /// The line, and those after it until its brackets close.
    fn statement(&self, number: u32) -> String {
        let (mut statement, mut nesting) = (String::new(), Nesting::default());
        for line in (number..).take(12).map_while(|n| self.line(n)) {
            statement.extend([text::head(line.trim(), 2_000), " "]);
            nesting.feed(line);
            if nesting.is_closed() {
                break;
            }
        }
        statement.trim_end().into()
    }
}

impl<'a> Locator<'a> {
    pub fn find(&self, said: &Said, stated: Option<&str>, cache: &mut SourceCache) -> Place<'a> {
        let Subject { placed, case, detail, .. } = self.subject;
        let repo = self.explainer.repo;
        let own_file = repo.file(&placed.source).filter(|_| placed.in_repository);
        let stated = stated
            .map(|text| frames::place(text).unwrap_or(Frame { path: text.into(), line: None }));
        let in_field = (!detail.file.is_empty())
            .then(|| Frame { path: detail.file.as_str().into(), line: detail.line });
        let stack = || {
            let logged = go::frames(&detail.text).into_iter();
            let all = logged
                .chain(frames::of(&detail.text, !said.is_assertion()))
                .chain(frames::of(&detail.message, false));
            all.take(MAX_FRAMES)
        };
        let mentions = [&detail.text, &detail.message]
            .into_iter()
            .flat_map(|text| frames::mentioned(text).take(MAX_FRAMES));
        let printed = frames::of(&detail.output, false).take(if said.is_from_output {
            MAX_FRAMES
        } else {
            0
        });
        // pytest counts a declaration's line from 0.
        let declared = case
            .line
            .map(|line| line.saturating_add((self.runner == Runner::Pytest).into()))
            .filter(|line| *line > 0);

        let mut exists = |(file, line): &(File, Option<u32>)| {
            line.is_none_or(|line| {
                !self.explainer.trusts_source || !cache.load(file) || cache.line(line).is_some()
            })
        };
        let mut resolve = |frame: Frame| {
            Some((self.file(&frame.path, own_file)?, frame.line)).filter(&mut exists)
        };
        let found = match &stated {
            Some(frame) => resolve(Frame { path: frame.path.clone(), line: frame.line }),
            None => stack().chain(in_field).chain(printed).chain(mentions).find_map(resolve),
        };
        let found = found.or_else(|| {
            [declared, None]
                .into_iter()
                .filter_map(|line| Some((own_file?, line)))
                .find(&mut exists)
                .filter(|_| stated.is_none())
        });

        // The outermost frame that is the repository's is the test itself.
        let outermost = || {
            stack()
                .filter_map(|frame| self.file(&frame.path, None))
                .filter(|file| crate::repo::looks_like_test(&file.path()))
                .last()
        };
        let extension = match (found, own_file) {
            (Some((file, _)), _) | (_, Some(file)) => paths::extension(&file.path()).into(),
            _ => {
                stack().next().map(|frame| paths::extension(&frame.path).into()).unwrap_or_default()
            }
        };
        let mut place =
            Place { test_file: own_file.or_else(outermost), extension, ..Place::default() };
        let Some((file, line)) = found else {
            place.location = stated.map(|frame| Location {
                path: frame.path.into(),
                line: frame.line,
                is_committed: false,
            });
            return place;
        };
        place.location =
            Some(Location { path: file.path(), line, is_committed: file.may_be_quoted() });
        if let Some(line) = line
            .filter(|_| self.explainer.trusts_source && file.may_be_quoted() && cache.load(&file))
        {
            // Blanked before they are cut, so that no half of a secret is left.
            let scrubbed = |text: String| self.explainer.secrets.scrubbed(&text).into_owned();
            let snippet = scrubbed(cache.snippet(line));
            place.snippet = Some(
                snippet
                    .lines()
                    .map(|line| text::shorten(line.trim_end(), MAX_LINE_BYTES))
                    .collect::<Vec<_>>()
                    .join("\n"),
            );
            place.statement = Some(scrubbed(cache.statement(line)));
        }
        place
    }

    fn file(&self, stated: &str, own_file: Option<File<'a>>) -> Option<File<'a>> {
        let repo = self.explainer.repo;
        if !repo.has_name_of(stated) || stated.starts_with("node:") {
            return None;
        }
        if stated.ends_with(".go") && !stated.contains(['/', '\\']) {
            // Go prints only the name; the package says which folder.
            let class = &self.subject.placed.suite.class;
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
            Some(self.subject.placed.component.as_str()).filter(|component| !component.is_empty());
        repo.locate(
            &stated,
            &Context { component: component.unwrap_or(self.context.component), ..self.context },
        )
    }
}
