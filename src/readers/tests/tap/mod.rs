//! The Test Anything Protocol.

mod entry;
mod line;
mod point;
mod prove;
mod stream;

use entry::Entry;
use prove::Harness;
use stream::Stream;

use super::allowance::Allowance;
use super::tree::Tree;
use crate::readers::format::{Format, Report};
use crate::readers::head::{Claim, Head};
use crate::readers::pieces;
use crate::readers::reject::Result;
use crate::readers::source::Source;

pub const FORMAT: Format = Format {
    name: "tap",
    usual_names: &["*.tap"],
    openings: &[],
    recognises,
    read,
};
const SEAMS: &[&str] = &["\nok", "\nnot ok"];

/// A log can hold the same lines, so a file that was merely found must hold nothing else.
fn recognises(head: &Head) -> bool {
    let opens = |line: &str| line::is_version(line) || line::plan(line).is_some();
    let is_point = |line: &str| line::point(line).is_some();
    let is_protocol = |line: &str| opens(line) || is_point(line) || line::is_bail_out(line);
    if head.claim == Claim::Named || head.name.ends_with(".tap") {
        return head.root().is_none() && head.lines().any(is_protocol);
    }
    if !head.is_text() || head.name.ends_with(".log") {
        return false;
    }
    // The head's last line may be cut anywhere.
    let whole_lines = if head.is_whole {
        head.text
    } else {
        head.text.rsplit_once('\n').map_or("", |(lines, _)| lines)
    };
    let is_aside = |line: &str| line.trim().is_empty() || line.starts_with(['#', ' ', '\t']);
    let is_pure = || {
        whole_lines
            .lines()
            .all(|line| is_protocol(line) || is_aside(line))
    };
    line::is_version(head.text)
        || (is_pure() && head.lines().any(opens) && head.lines().any(is_point))
}

fn read(source: &Source) -> Result<Report> {
    let mut reader = Reader {
        tree: Tree::by("tap"),
        ..Reader::default()
    };
    pieces::each(source, SEAMS, entry::read_piece, |entries| {
        entries
            .into_iter()
            .try_for_each(|entry| reader.add(entry))?;
        reader.tree.extend(reader.stream.take_settled())
    })?;
    reader.finish()
}

#[derive(Default)]
struct Reader {
    tree: Tree,
    stream: Stream,
    /// Where the file is what `prove -v` printed.
    harness: Option<Harness>,
    has_begun: bool,
    allowance: Allowance,
}

impl Reader {
    fn add(&mut self, entry: Entry) -> Result<()> {
        match entry {
            Entry::Version => {
                if self.stream.has_points() {
                    self.end_stream()?;
                }
                self.stream.heading = Some(String::new());
            }
            Entry::Comment(text) => {
                if let Some(heading) = &mut self.stream.heading {
                    *heading = text;
                }
                return Ok(());
            }
            Entry::Plan { indent, count } => self.stream.plan(indent, count)?,
            // prove follows a script's own points with a verdict that looks like one more.
            Entry::Point { indent: 0, point }
                if self.harness.is_some() && self.stream.is_complete() && !point.case.failed() => {}
            Entry::Point { indent, mut point } => {
                self.allowance.admit(&mut point.case)?;
                self.stream.add(indent, point)?;
            }
            Entry::BailOut(line) => self.stream.bail_out(line),
            Entry::Prove(said) => return self.hear_prove(said),
        }
        self.has_begun = true;
        Ok(())
    }

    fn hear_prove(&mut self, said: prove::Line) -> Result<()> {
        let is_script = matches!(said, prove::Line::Script { .. });
        if is_script && self.harness.is_some() {
            self.end_stream()?;
        } else if is_script && !self.has_begun {
            self.harness = Some(Harness::default());
        }
        // Anywhere else, such a line is something that a test printed.
        match &mut self.harness {
            Some(harness) => self.tree.extend(harness.hear(said, &mut self.stream)?),
            None => Ok(()),
        }
    }

    fn end_stream(&mut self) -> Result<()> {
        self.tree.extend(std::mem::take(&mut self.stream).finish())
    }

    fn finish(mut self) -> Result<Report> {
        self.end_stream()?;
        if let Some(harness) = self.harness {
            self.tree.extend(harness.finish())?;
        }
        Ok(self.tree.into_report())
    }
}
