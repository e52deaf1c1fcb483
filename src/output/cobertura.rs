//! `cobertura.xml`: the merged coverage, for GitLab's diff view.

use std::io::{self, Write};

use super::xml::{DECLARATION, attribute};
use crate::model::{Line, Ratio};
use crate::paths;
use crate::stored::names::COBERTURA_SIGNATURE as SIGNATURE;
use crate::view::View;

/// GitLab takes 10 MiB at most, so lines are not indented. With no `source`, it reads paths from the repository's top.
pub fn write(out: &mut impl Write, view: &View) -> io::Result<()> {
    let View {
        coverage, about, ..
    } = view;
    let files = || {
        coverage
            .iter()
            .flat_map(|coverage| &coverage.files)
            .filter(|file| file.in_repository)
    };
    let rates = |lines: Ratio| {
        format!(
            r#"line-rate="{:.4}" branch-rate="0" complexity="0""#,
            lines.fraction()
        )
    };
    let lines: Ratio = files().map(|file| file.totals.lines).sum();
    let Ratio { covered, total } = lines;
    let time = about.time.as_millisecond();
    writeln!(out, "{DECLARATION}")?;
    writeln!(
        out,
        r#"{SIGNATURE} timestamp="{time}" lines-covered="{covered}" lines-valid="{total}" {}>"#,
        rates(lines)
    )?;
    writeln!(
        out,
        r#"<packages><package name="{}" {}><classes>"#,
        attribute(&about.project),
        rates(lines)
    )?;
    let mut digits = itoa::Buffer::new();
    for file in files() {
        let path = paths::join(&about.root_in_work_tree, &file.detail.path);
        let name = attribute(paths::split(&path).1);
        let path = attribute(&path);
        writeln!(
            out,
            r#"<class name="{name}" filename="{path}" {}><methods/><lines>"#,
            rates(file.totals.lines)
        )?;
        for Line { number, hits } in file.detail.lines.iter() {
            for (before, value) in [("<line number=\"", number), ("\" hits=\"", hits)] {
                out.write_all(before.as_bytes())?;
                out.write_all(digits.format(*value).as_bytes())?;
            }
            out.write_all(b"\"/>\n")?;
        }
        writeln!(out, "</lines></class>")?;
    }
    writeln!(out, "</classes></package></packages>\n</coverage>")
}
