//! The parts of a diff that can change what a program does.

use std::ops::RangeInclusive;

use super::code::Code;
use super::words::{Words, strings};
use crate::grammar::definition::{defined_name, words};
use crate::grammar::nesting::split_outside;
use crate::model::{ChangedFile, DiffLine, Hunk, LineKind};
use crate::text::cut;

/// Neighbouring changed lines. A hunk can hold several, in different functions.
pub struct Edit<'a> {
    pub path: &'a str,
    pub hunk: &'a Hunk,
    /// The lines that it adds. Where it only removes, the lines on either side.
    pub lines: RangeInclusive<u32>,
    /// The strings that it brings, and those that it takes away.
    pub gained: Words<'a>,
    pub lost: Words<'a>,
    /// The words that it takes away.
    pub lost_names: Words<'a>,
    /// Those of them that it no longer defines, assigns or imports.
    pub unbound: Words<'a>,
    code: &'a Code,
}

impl Edit<'_> {
    pub fn is_in_hunk_of(&self, other: &Edit) -> bool {
        std::ptr::eq(self.hunk, other.hunk)
    }

    /// All the text that its words can come from.
    pub fn source_and_hunk(&self) -> String {
        let source = self.code.source.lines().map(|(_, line)| line);
        source
            .chain(self.hunk.text.lines())
            .collect::<Vec<_>>()
            .join("\n")
    }
}

/// The edits of each hunk that has any.
pub fn of_file<'a>(file: &'a ChangedFile, code: &'a Code) -> impl Iterator<Item = Vec<Edit<'a>>> {
    let added = file.lines().filter(|line| line.kind == LineKind::Added);
    let rebound: Words = added.flat_map(|line| bound_names(line.text)).collect();
    let hunks = file
        .hunks
        .iter()
        .map(move |hunk| of_hunk(hunk, code, &rebound));
    hunks.filter(|edits| !edits.is_empty())
}

/// A name in `rebound` has only moved within the file.
fn of_hunk<'a>(hunk: &'a Hunk, code: &'a Code, rebound: &Words) -> Vec<Edit<'a>> {
    let lines: Vec<_> = hunk.lines().collect();
    let runs = lines.split(|line| line.kind == LineKind::Context);
    let mut edits = Vec::new();
    for run in runs {
        let code_lines: Vec<_> = run
            .iter()
            .map(|line| DiffLine {
                text: code.without_comment(line.new_number, line.text),
                ..*line
            })
            .filter(|line| !line.text.is_empty() && !code.is_test(line.new_number))
            .collect();
        if only_restyles(&code_lines) {
            continue;
        }
        let (added, removed): (Vec<_>, Vec<_>) = code_lines
            .into_iter()
            .partition(|line| line.kind == LineKind::Added);
        if only_retypes(&added, &removed, code) {
            continue;
        }
        let old_strings = strings_of(&removed);
        let lost = &old_strings - &strings_of(&added);
        let mut lost_names = &words_of(&removed) - &words_of(&added);
        lost_names.retain(|name| !rebound.contains(name));
        let first_edit = edits.len();
        let edit = |added: &[DiffLine<'a>], lines: RangeInclusive<u32>| Edit {
            path: &code.path,
            hunk,
            lines,
            gained: strings_of(added)
                .into_iter()
                .filter(|string| !old_strings.contains(string))
                .collect(),
            lost: Words::new(),
            lost_names: Words::new(),
            unbound: Words::new(),
            code,
        };
        if let ([], [first, ..]) = (&added[..], &removed[..]) {
            edits.push(edit(
                &[],
                first.new_number.saturating_sub(1)..=first.new_number,
            ));
        }
        // New code can span several functions.
        for part in added.chunk_by(|_, next| code.source.defined_name(next.new_number).is_none()) {
            edits.push(edit(
                part,
                part[0].new_number..=part[part.len() - 1].new_number,
            ));
        }
        if let Some(edit) = edits.get_mut(first_edit) {
            edit.lost = lost;
            let bound = removed.iter().flat_map(|line| bound_names(line.text));
            edit.unbound = bound.filter(|name| lost_names.contains(name)).collect();
            edit.lost_names = lost_names;
        }
    }
    edits
}

/// The names that a line brings into being: all of an import or a signature, or those left of an assignment.
fn bound_names(line: &str) -> impl Iterator<Item = &str> {
    const OPENINGS: &[&str] = &[
        "import", "from", "use", "using", "def", "class", "func", "function", "fn", "export",
        "public", "pub", "async",
    ];
    let is_declaration = words(line)
        .next()
        .is_some_and(|word| OPENINGS.contains(&word));
    let names = match cut(line, " = ").or_else(|| cut(line, " := ")) {
        _ if is_declaration => line,
        Some((target, _)) => target,
        None => defined_name(line, &[]).unwrap_or_default(),
    };
    words(names)
}

fn strings_of<'a>(lines: &[DiffLine<'a>]) -> Words<'a> {
    lines.iter().flat_map(|line| strings(line.text)).collect()
}

fn words_of<'a>(lines: &[DiffLine<'a>]) -> Words<'a> {
    lines.iter().flat_map(|line| words(line.text)).collect()
}

/// Whether the lines are of a signature, and differ only in the types that it declares.
fn only_retypes(added: &[DiffLine], removed: &[DiffLine], code: &Code) -> bool {
    let source = &code.source;
    let is_in_signature = |line: &DiffLine| {
        let opens_list = |opening: &u32| code.line(*opening).ends_with('(');
        let opening = source.enclosing(line.new_number).next().filter(opens_list);
        let is_before_body =
            |opening: u32| !(opening..line.new_number).any(|at| code.line(at).starts_with(')'));
        source.defined_name(line.new_number).is_some()
            || opening.is_some_and(|opening| {
                source.defined_name(opening).is_some() && is_before_body(opening)
            })
    };
    let untyped = |lines: &[DiffLine]| {
        let text: String = lines.iter().map(|line| line.text).collect();
        let mut rest = cut(&text, "->").map_or(&*text, |(parameters, _)| parameters);
        let mut kept = String::new();
        while let Some((name, typed)) = rest.split_once(':') {
            kept.push_str(name);
            rest = split_outside(typed, &[",", "=", ")"])
                .map_or("", |(type_name, ..)| &typed[type_name.len()..]);
        }
        kept.push_str(rest);
        kept.retain(|c| !c.is_whitespace() && !",{".contains(c));
        kept
    };
    !added.is_empty() && added.iter().all(is_in_signature) && untyped(added) == untyped(removed)
}

/// Whether the lines differ only in how they are wrapped, spaced, quoted or closed.
fn only_restyles(lines: &[DiffLine]) -> bool {
    let side = |kind| {
        let lines = lines.iter().filter(move |line| line.kind == kind);
        let mut code = String::new();
        for line in lines {
            // Within a string, every character counts.
            for (nth, part) in line.text.split(['"', '\'']).enumerate() {
                let is_string = nth % 2 == 1;
                code.extend(
                    part.chars()
                        .filter(|c| is_string || !(c.is_whitespace() || ",;\\".contains(*c))),
                );
            }
        }
        code
    };
    side(LineKind::Added) == side(LineKind::Removed)
}
