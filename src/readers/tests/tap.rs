//! The Test Anything Protocol.

use super::outline::{Item, Origin, Outline, Role};
use crate::model::{Case, Detail, Outcome};
use crate::readers::source::Piece;
use crate::readers::xml::{MAX_NESTING, too_deep};
use crate::readers::{Claim, Format, Head, Rejection, Report, Result, Source, lines, number};
use crate::text::{counted, dedent, indent_of};

pub const FORMAT: Format = Format::new("tap", recognises, read);

/// A log can hold the same lines, so a file that was merely found must hold nothing else.
fn recognises(head: &Head) -> bool {
    let opens = |line: &str| line.starts_with("TAP version ") || plan(line).is_some();
    if head.claim == Claim::Named || head.name.ends_with(".tap") {
        return head.root().is_none()
            && head
                .lines()
                .any(|line| opens(line) || point(line).is_some() || line.starts_with("Bail out!"));
    }
    let is_tap = |line: &str| {
        opens(line)
            || point(line).is_some()
            || line.trim().is_empty()
            || line.starts_with(['#', ' ', '\t'])
            || line.starts_with("Bail out!")
    };
    // The head's last line may be cut anywhere.
    let whole_lines = if head.is_whole {
        head.text
    } else {
        head.text.rsplit_once('\n').map_or("", |(lines, _)| lines)
    };
    let is_pure = || {
        whole_lines.lines().all(is_tap)
            && head.lines().any(opens)
            && head.lines().any(|line| point(line).is_some())
    };
    head.is_text()
        && !head.name.ends_with(".log")
        && (head.text.starts_with("TAP version ") || is_pure())
}

/// `1..5`, perhaps with a reason.
fn plan(line: &str) -> Option<usize> {
    line.strip_prefix("1..")?.split('#').next()?.trim().parse().ok()
}

/// Whether the point is `ok`, and what follows that word.
fn point(line: &str) -> Option<(bool, &str)> {
    let (ok, rest) = line.strip_prefix("not ").map_or((true, line), |rest| (false, rest));
    let rest = rest.strip_prefix("ok").filter(|rest| rest.is_empty() || rest.starts_with(' '))?;
    Some((ok, rest))
}

/// Each has its indentation: a subtest's lines are deeper, and come before its parent's point.
enum Entry {
    Version,
    Plan(usize, usize),
    Point(usize, Point),
    BailOut(String),
}

struct Point {
    case: Case,
    is_suite: bool,
}

fn read_piece(piece: &Piece) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    // Points that end in `{` come before their subtests, and wait here for `}`.
    let mut parents = Vec::new();
    let (mut yaml, mut yaml_indent) = (Vec::new(), None);
    lines::each(piece.text, |whole| {
        let (indent, line) = (indent_of(whole), whole.trim_ascii_start());
        let last_point = match entries.last_mut() {
            Some(Entry::Point(_, point)) => Some(point),
            _ => None,
        };
        match (yaml_indent, last_point) {
            (Some(opened), Some(point)) if indent <= opened && line == "..." => {
                point.read_yaml(&yaml);
                yaml_indent = None;
                yaml.clear();
            }
            (Some(_), _) => yaml.push(whole),
            (None, Some(_)) if line == "---" && indent > 0 => yaml_indent = Some(indent),
            (None, Some(point)) if line.starts_with('#') => {
                if point.case.failed() && !line.starts_with("# Subtest") {
                    point.case.detail_mut().text.extend([&line[1..], "\n"]);
                }
            }
            _ => match (point(line), plan(line)) {
                (Some((ok, rest)), _) => match rest.strip_suffix(" {") {
                    Some(rest) => parents.push(Entry::Point(indent, Point::new(ok, rest))),
                    None => entries.push(Entry::Point(indent, Point::new(ok, rest))),
                },
                (_, Some(count)) => entries.push(Entry::Plan(indent, count)),
                _ if line == "}" => entries.extend(parents.pop()),
                _ if line.starts_with("Bail out!") => entries.push(Entry::BailOut(line.into())),
                _ if whole.starts_with("TAP version ") => entries.push(Entry::Version),
                _ => {}
            },
        }
        Ok(())
    })?;
    if yaml_indent.is_some() {
        return Err(Rejection::cut_short("inside a YAML block").at(piece.text, piece.text.len()));
    }
    // Their names merely ended in a brace.
    entries.extend(parents);
    Ok(entries)
}

impl Point {
    fn new(ok: bool, text: &str) -> Self {
        let text = text.trim_start().trim_start_matches(|c: char| c.is_ascii_digit()).trim_start();
        let text = text.strip_prefix('-').unwrap_or(text);
        let opens_directive = |(at, _): &(usize, &str)| {
            let word = crate::text::head(text[at + 1..].trim_start(), 4);
            let is_escaped =
                (text[..*at].len() - text[..*at].trim_end_matches('\\').len()) % 2 == 1;
            !is_escaped
                && ["skip", "todo", "time"].iter().any(|known| word.eq_ignore_ascii_case(known))
        };
        let (name, directive) = match text.match_indices('#').find(opens_directive) {
            Some((at, _)) => (&text[..at], text[at + 1..].trim()),
            None => (text, ""),
        };
        let name = if name.contains('\\') {
            name.replace("\\#", "#").replace("\\\\", "\\")
        } else {
            name.into()
        };
        let mut case = Case::new(name.trim(), if ok { Outcome::Pass } else { Outcome::Fail });
        if !directive.is_empty() && !directive.to_ascii_lowercase().starts_with("time") {
            case.outcome = Outcome::Skip;
            case.detail_mut().message = directive.into();
        }
        Self { case, is_suite: false }
    }

    /// Reads the top-level keys of a diagnostic block. Nested values stay text.
    fn read_yaml(&mut self, lines: &[&str]) {
        let indent = lines.first().map_or(0, |line| indent_of(line));
        let (mut detail, mut sides) = (Detail::default(), (None, None));
        for block in lines.chunk_by(|_, next| indent_of(next) > indent) {
            let Some((key, inline)) = block[0].trim().split_once(':') else { continue };
            let inline = inline.trim();
            let value = || match block {
                [_] => inline.into(),
                _ => dedent(block[1..].iter().copied()),
            };
            let text = || if block.len() == 1 { unquoted(inline).into() } else { value() };
            match key {
                "duration_ms" => {
                    self.case.seconds = number::seconds(inline).map(|millis| millis / 1000.0)
                }
                "type" => self.is_suite = unquoted(inline) == "suite",
                _ if !self.case.failed() => {}
                "error" | "message" if detail.message.is_empty() => detail.message = text(),
                "name" => detail.kind = text(),
                "expected" | "wanted" => sides.0 = Some(value()),
                "actual" | "found" | "got" => sides.1 = Some(value()),
                "diff" => detail.text.insert_str(0, &format!("{}\n", value())),
                "stack" | "location" | "at" => {
                    let frames: String = text()
                        .lines()
                        .map(|frame| format!("    at {}\n", frame.trim().trim_start_matches("at ")))
                        .collect();
                    // Where the test is declared matters only if the stack tells nothing.
                    let at = if key == "stack" { detail.text.find("    at ") } else { None };
                    detail.text.insert_str(at.unwrap_or(detail.text.len()), &frames);
                }
                _ => {}
            }
        }
        if self.case.failed() {
            self.case.detail = Some(Box::new(Detail { sides: sides.0.zip(sides.1), ..detail }));
        }
    }
}

fn unquoted(scalar: &str) -> &str {
    let inside = |quote: char| scalar.strip_prefix(quote)?.strip_suffix(quote);
    inside('\'').or_else(|| inside('"')).unwrap_or(scalar)
}

/// The points at one indentation since their parent began.
#[derive(Default)]
struct Level {
    indent: usize,
    planned: Option<usize>,
    points: usize,
    failed: bool,
    items: Vec<Item>,
}

impl Level {
    fn check_plan(&mut self, needs_one: bool) {
        let crash = match self.planned {
            Some(planned) if planned != self.points => {
                format!("it plans {} and lists {}.", counted(planned, "test"), self.points)
            }
            None if needs_one => "it has no plan line, so its producer may have died.".into(),
            _ => return,
        };
        self.items.push(Item::Crash(crash));
    }
}

#[derive(Default)]
struct Stream {
    top: Level,
    subtests: Vec<Level>,
    bailed_out: bool,
}

impl Stream {
    fn level(&mut self, indent: usize) -> Result<&mut Level> {
        if indent > self.subtests.last().map_or(0, |level| level.indent) {
            self.subtests.push(Level { indent, ..Level::default() });
        }
        if self.subtests.len() > MAX_NESTING {
            return Err(too_deep());
        }
        Ok(self.subtests.last_mut().unwrap_or(&mut self.top))
    }

    /// Takes all that is deeper than `indent`.
    fn take_subtests(&mut self, indent: usize) -> Level {
        let mut taken = Level::default();
        for mut level in
            self.subtests.split_off(self.subtests.partition_point(|level| level.indent <= indent))
        {
            level.check_plan(false);
            taken.points += level.points;
            taken.failed |= level.failed;
            taken.items.extend(level.items);
        }
        taken
    }

    fn add(&mut self, indent: usize, Point { case, is_suite }: Point) -> Result<()> {
        let subtests = self.take_subtests(indent);
        let level = self.level(indent)?;
        level.points += 1;
        level.failed |= case.failed() || subtests.failed;
        if !subtests.items.is_empty() {
            level.items.open(Role::Suite, &case.name).extend(subtests.items);
            level.items.push(Item::Close);
        }
        if (subtests.points == 0 && !is_suite) || (case.failed() && !subtests.failed) {
            level.items.case(Origin::default(), case);
        }
        Ok(())
    }

    fn finish(mut self, items: &mut Vec<Item>) {
        let orphans = self.take_subtests(0);
        self.top.items.extend(orphans.items);
        if !self.bailed_out {
            self.top.check_plan(true);
        }
        items.extend(self.top.items);
    }
}

fn read(source: &Source) -> Result<Report> {
    let (mut items, mut stream) = (Vec::new(), Stream::default());
    items.open(Role::Root, "tap");
    for entry in source.in_pieces(&["\nok ", "\nnot ok "], read_piece, Ok)?.into_iter().flatten() {
        match entry {
            Entry::Version if stream.top.points > 0 => {
                std::mem::take(&mut stream).finish(&mut items)
            }
            Entry::Version => {}
            Entry::Plan(indent, count) => {
                let level = if indent == 0 { &mut stream.top } else { stream.level(indent)? };
                level.planned = Some(level.planned.unwrap_or(0).saturating_add(count));
            }
            Entry::Point(indent, point) => stream.add(indent, point)?,
            Entry::BailOut(line) => {
                stream.top.items.extend((!stream.bailed_out).then_some(Item::Crash(line)));
                stream.bailed_out = true;
            }
        }
    }
    stream.finish(&mut items);
    super::report(items)
}
