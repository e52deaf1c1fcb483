//! Where a test failed. A place counts only if the repository has that file and that line.
//!
//! The candidates are tried from the most exact to the least: the stack's frames from the deepest
//! up to the test, the report's own field, places named in passing, and the test's declaration.

use super::case::FailedCase;
use super::source::Sources;
use super::stack;
use crate::ecosystems::{self, Ecosystem, Runner, looks_like_test};
use crate::grammar::{Frame, frame};
use crate::model::{Evidence, Location, SourceKind};
use crate::paths;
use crate::repo::{Context, File, Repo};

/// A stack overflow has thousands of frames, and each costs a look-up.
const MAX_FRAMES: usize = 200;

/// A file of the repository, and a line in it where that is known.
#[derive(Clone, Copy)]
pub struct Spot<'a> {
    pub file: File<'a>,
    pub line: Option<u32>,
    /// Whether it lies in test code.
    pub is_test: bool,
}

#[derive(Default)]
pub struct Place<'a> {
    pub location: Option<Location>,
    /// The stack's frames in the repository, from the location up to the test.
    pub frames: Vec<Spot<'a>>,
    /// Whether the last of them lies in some function other than the test's own.
    pub ends_in_helper: bool,
    /// Whether the failing statement throws a message that it was handed.
    pub relays: bool,
    /// Neither blanked nor cut yet. `None` where the file may not be quoted.
    pub snippet: Option<String>,
    /// The source of the statement that failed. It may be shown only where there is a snippet.
    pub statement: Option<String>,
    pub test_file: Option<File<'a>>,
    /// Known even where no file is in the repository.
    pub ecosystem: Option<&'static Ecosystem>,
}

/// The repository, as far as it may be trusted and quoted.
pub struct Checkout<'a> {
    pub repo: &'a Repo,
    pub evidence: &'a Evidence,
    pub sources: Sources,
    /// False where it is not the commit that was tested.
    pub is_tested_commit: bool,
}

impl Checkout<'_> {
    pub fn may_quote(&self, file: &File) -> bool {
        file.may_quote(|| {
            let coverage = self.evidence.coverage.as_ref();
            coverage.is_some_and(|coverage| coverage.file(&file.path()).is_some())
        })
    }
}

pub struct Locator<'a, 'c> {
    checkout: &'a Checkout<'a>,
    failed: &'c FailedCase<'c>,
    runner: Option<&'static Runner>,
    context: Context<'c>,
    /// The test's file, by the report's word.
    own_file: Option<File<'a>>,
}

/// What a failure's text says that bears on its place.
#[derive(Clone, Copy, Default)]
pub struct Hints<'a> {
    /// The `Location:` field of a report that states one.
    pub stated: Option<&'a str>,
    pub follows_causes: bool,
    pub is_from_output: bool,
}

impl<'a: 'c, 'c> Locator<'a, 'c> {
    pub fn new(
        checkout: &'a Checkout<'a>,
        failed: &'c FailedCase<'c>,
        runner: Option<&'static Runner>,
    ) -> Self {
        let placed = failed.placed;
        let own_file = if placed.source_kind == SourceKind::Repository {
            checkout.repo.file(&placed.source)
        } else {
            None
        };
        Self {
            checkout,
            failed,
            runner,
            context: checkout.repo.context(&failed.report.path),
            own_file,
        }
    }

    pub fn find(&self, hints: Hints) -> Place<'a> {
        let stated = hints.stated.map(|text| {
            frame::place(text).unwrap_or(Frame {
                path: text.into(),
                line: None,
            })
        });
        let frames = match &stated {
            Some(frame) => Vec::from_iter(self.spot(frame)),
            None => self.frames_up_to_test(hints),
        };
        let found = match (frames.first(), &stated) {
            (Some(spot), _) => Some(*spot),
            (None, Some(_)) => None,
            (None, None) => self.other_places(hints).find(|spot| self.exists(spot)),
        };
        let telling_file = found.map(|spot| spot.file).or(self.own_file);
        let mut place = Place {
            test_file: self.test_file(&frames, found),
            ecosystem: match telling_file {
                Some(file) => ecosystems::of_file(&file.path()),
                None => self
                    .stack(hints)
                    .next()
                    .and_then(|frame| ecosystems::of_file(&frame.path)),
            },
            location: stated.map(|Frame { path, line }| Location {
                path: path.into(),
                line,
                is_committed: false,
            }),
            ends_in_helper: frames.last().is_some_and(|spot| self.is_in_helper(spot)),
            frames,
            ..Place::default()
        };
        if let Some(spot) = found {
            self.quote(spot, &mut place);
        }
        place
    }

    fn quote(&self, Spot { file, line, .. }: Spot, place: &mut Place) {
        place.location = Some(Location {
            path: file.path().into(),
            line,
            is_committed: file.may_quote(|| true),
        });
        if let Some(line) = line
            && self.checkout.is_tested_commit
            && let Some(source) = self.checkout.sources.get(&file)
            && source.line(line).is_some()
        {
            let statement = source.statement(line);
            let throws = ["raise ", "throw ", "panic("]
                .iter()
                .any(|word| statement.contains(word));
            place.relays = throws && !statement.contains(['"', '\'', '`']);
            place.snippet = self.checkout.may_quote(&file).then(|| source.snippet(line));
            place.statement = Some(statement);
        }
    }

    fn stack(&self, hints: Hints) -> impl Iterator<Item = Frame<'c>> + use<'c> {
        let detail = self.failed.detail;
        stack::frames(&detail.text, hints.follows_causes)
            .chain(stack::frames(&detail.message, false))
            .take(MAX_FRAMES)
    }

    /// What called the test is the runner, even where the repository has it.
    fn frames_up_to_test(&self, hints: Hints) -> Vec<Spot<'a>> {
        let mut frames = Vec::new();
        let mut is_in_test = false;
        for frame in self.stack(hints) {
            let spot = self.spot(&frame);
            let is_own = spot
                .zip(self.own_file)
                .is_some_and(|(spot, own)| own.is(&spot.file));
            if is_in_test && !is_own {
                break;
            }
            is_in_test = is_own;
            frames.extend(spot.filter(|spot| self.exists(spot)));
        }
        frames
    }

    fn other_places(&self, hints: Hints) -> impl Iterator<Item = Spot<'a>> {
        let FailedCase { case, detail, .. } = self.failed;
        let in_field = (!detail.file.is_empty()).then(|| Frame {
            path: detail.file.as_str().into(),
            line: detail.line,
        });
        let output = if hints.is_from_output {
            &*detail.output
        } else {
            ""
        };
        let mentioned = stack::mentioned(&detail.text).chain(stack::mentioned(&detail.message));
        let named = in_field
            .into_iter()
            .chain(stack::frames(output, false))
            .chain(mentioned)
            .take(MAX_FRAMES);
        let counts_from_zero = self.runner.is_some_and(|runner| runner.counts_from_zero);
        let declared = case
            .line
            .map(|line| line.saturating_add(counts_from_zero.into()));
        let own_lines = [declared.filter(|line| *line > 0), None];
        let own = own_lines.into_iter().filter_map(|line| {
            Some(Spot {
                file: self.own_file?,
                line,
                is_test: true,
            })
        });
        named.filter_map(|frame| self.spot(&frame)).chain(own)
    }

    fn exists(&self, spot: &Spot) -> bool {
        match spot.line {
            Some(line) if self.checkout.is_tested_commit => {
                let source = self.checkout.sources.get(&spot.file);
                source.is_none_or(|source| source.line(line).is_some())
            }
            _ => true,
        }
    }

    /// A test's own function is named in its id, or is a callback with no name.
    fn is_in_helper(&self, spot: &Spot) -> bool {
        let (Some(line), Some(source)) = (spot.line, self.checkout.sources.get(&spot.file)) else {
            return false;
        };
        let innermost = source
            .enclosing(line)
            .find(|opening| source.opens_function(*opening));
        let is_named = innermost.is_some_and(|opening| source.defined_name(opening).is_some());
        let mut names = source
            .enclosing(line)
            .filter_map(|opening| source.defined_name(opening));
        is_named && !names.any(|name| self.failed.case.name.contains(name))
    }

    fn spot(&self, frame: &Frame) -> Option<Spot<'a>> {
        let file = self.file(&frame.path)?;
        let is_inline_test = |line| {
            self.checkout
                .sources
                .get(&file)
                .is_some_and(|source| source.is_inline_test(line))
        };
        Some(Spot {
            file,
            line: frame.line,
            is_test: looks_like_test(&file.path()) || frame.line.is_some_and(is_inline_test),
        })
    }

    /// By the report's word; else the outermost frame in test code; else the file that the case is named after.
    fn test_file(&self, frames: &[Spot<'a>], found: Option<Spot<'a>>) -> Option<File<'a>> {
        let outermost = frames.iter().rev().copied().find(|spot| spot.is_test);
        let namesake =
            || found.filter(|spot| paths::split(&spot.file.path()).1 == &*self.failed.case.name);
        self.own_file
            .or_else(|| Some(outermost.or_else(namesake)?.file))
    }

    fn file(&self, stated: &str) -> Option<File<'a>> {
        let repo = self.checkout.repo;
        let placed = self.failed.placed;
        if !repo.has_name_of(stated) {
            return None;
        }
        let imports = ecosystems::LAYOUTS
            .iter()
            .filter_map(|layout| layout.import_paths.as_ref());
        if !stated.contains(['/', '\\'])
            && imports
                .map(|imports| imports.extension)
                .any(|extension| extension == paths::extension(stated))
        {
            // Only the name is printed; the test's package says which folder.
            let package = &placed.suite.class;
            return match repo.go_package(package, &self.context) {
                Some(folder) => repo.file(&paths::join(&folder, stated)),
                None => repo
                    .locate(&format!("/{package}/{stated}"), &self.context)
                    .or_else(|| repo.locate(stated, &self.context)),
            };
        }
        // A path that the test's own file ends with is that file, and others start where it does.
        let stated = paths::normalise(stated);
        let base = placed.source.strip_suffix(&*stated);
        if self.own_file.is_some()
            && base.is_some_and(|base| base.is_empty() || base.ends_with('/'))
        {
            return self.own_file;
        }
        let mut context = self.context;
        if !placed.component.is_empty() {
            context.component = &placed.component;
        }
        repo.locate(&stated, &context)
    }
}
