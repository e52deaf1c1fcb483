//! The values that later steps of a job can use. `action.yml` describes each.

use crate::ci::Output;
use crate::model::Ratio;
use crate::settings::Settings;
use crate::stored::names;
use crate::view::View;

const EMPTY: Output = Output::Text(String::new());

pub fn of(view: &View, settings: &Settings, page_url: Option<&str>) -> Vec<(&'static str, Output)> {
    let file = |name| Output::File(settings.output.join(name));
    let file_if = |is_written, name| if is_written { file(name) } else { EMPTY };
    let summary = view.verdict.summary;
    let vulnerabilities = match &view.sbom {
        Some(sbom) if sbom.scanned => text(sbom.vulnerabilities.len()),
        _ => EMPTY,
    };
    vec![
        ("status", text(view.verdict.status.name())),
        ("total", text(summary.total)),
        ("passed", text(summary.passed)),
        ("failed", text(summary.failed)),
        ("errored", text(summary.errored)),
        ("skipped", text(summary.skipped)),
        ("flaky", text(summary.flaky)),
        ("coverage", percent(view.line_coverage())),
        ("patch-coverage", percent(view.patch_coverage())),
        ("vulnerabilities", vulnerabilities),
        ("markdown-file", file(names::MARKDOWN)),
        ("results-file", file(names::RESULTS)),
        ("evidence-file", file(names::EVIDENCE)),
        ("junit-file", file_if(settings.junit, names::JUNIT)),
        (
            "cobertura-file",
            file_if(settings.cobertura, names::COBERTURA),
        ),
        ("html-file", file_if(settings.html, names::HTML)),
        ("html-url", page_url.map_or(EMPTY, text)),
    ]
}

fn text(value: impl ToString) -> Output {
    Output::Text(value.to_string())
}

fn percent(lines: Option<Ratio>) -> Output {
    lines.map_or(EMPTY, |lines| text(lines.percent().trim_end_matches('%')))
}
