//! Replacing the built-in templates, which a pull request can do too.

use crate::support::reports::{green, red};
use crate::support::{Run, Workspace, project_path};

fn with_template(name: &str, source: &str, report: String) -> Run {
    let workspace = Workspace::with(&[
        ("junit.xml", &report),
        (&format!("look/{name}"), source),
        ("secret.txt", "private"),
    ]);
    workspace.finish(
        workspace
            .command(&["--templates", "look"])
            .env("PLAIN", "private"),
    )
}

#[test]
fn one_template_is_replaced_and_its_values_are_escaped() {
    let run = with_template(
        "explanation.md.j2",
        "\u{FEFF}Wanted {{ failure.expectation }}, {{ '<b>' }}\r\n",
        red(),
    );
    run.is("fail")
        .shows("## Summary")
        .shows("Wanted 42, \\<b\\>\n");
}

#[test]
fn a_broken_template_is_an_error_that_the_built_in_ones_report() {
    with_template("latest.md.j2", "\n{% if %}", green())
        .errs("latest.md.j2:2")
        .shows("## Summary");
    with_template("comment.md.j2", "{{ status | nonsense }}", green()).errs("unknown filter");
    with_template("latest.md", "misnamed", green()).errs("has no template, such as latest.md.j2");
}

#[test]
fn a_template_reads_no_file_and_no_variable() {
    for source in [
        "{% include '../secret.txt' %}",
        "{% include 'secret.txt' %}",
    ] {
        let run = with_template("latest.md.j2", source, green());
        run.errs("template not found");
        assert!(!format!("{run:?}").contains("private"), "{source}");
    }
    let run = with_template(
        "latest.md.j2",
        "({{ PLAIN }})\n{{ debug() | fence }}",
        green(),
    );
    run.is("pass").shows("()\n").shows("Semantic Test Report");
    assert!(!run.markdown.contains("private"));
}

/// Users have copied these. Never change the fixture.
#[test]
fn the_templates_of_the_first_release_still_render() {
    let folder = |name| project_path(name).to_str().unwrap().to_owned();
    let run = Workspace::example().run(&[
        "--templates",
        &folder("tests/fixtures/templates-0.1"),
        "--baseline",
        &folder("tests/fixtures/baseline-v1"),
        "--min-coverage=90",
    ]);
    run.is("fail")
        .shows("**Expectation:** `4200`")
        .shows("**Location:** `tests/test_cart.py:7`")
        .shows("**Rerun:** `pytest tests/test_cart.py::test_total`")
        .shows("❌ **min-coverage**")
        .shows("Compared with `1111111`")
        .shows("| Lines | 73.33% |")
        .shows("| `EXAMPLE-2026-0001` | `example-yaml 5.0.1` |");
}

#[test]
fn a_template_cannot_run_without_bound() {
    with_template("latest.md.j2", "{% include 'latest.md.j2' %}", green())
        .errs("templates cannot be used");
    let spinning = "{% for a in range(9999) %}{% for b in range(9999) %}{% for c in range(9999) %}{% endfor %}{% endfor %}{% endfor %}";
    let doubling = "{% set n = namespace(s='x') %}{% for i in range(60) %}{% set n.s = n.s ~ n.s %}{% endfor %}";
    for source in [spinning, doubling] {
        let run = with_template("latest.md.j2", source, green());
        assert!(
            run.code == 2 && (run.stdout + &run.stderr).contains("template"),
            "{source}"
        );
    }
}
