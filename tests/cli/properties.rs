//! What must hold for any input. Seeded, so that a failure repeats.

use debrief::model::Outcome;
use debrief::readers::{self, Claim, Report, Source};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use quick_xml::escape::escape;

use crate::support::reports::{cyclonedx, fail, junit, lcov, pass, samples, skip};
use crate::support::{Workspace, column, gfm, read};

fn parse(name: &str, bytes: &[u8]) -> Option<Report> {
    let source = Source::new(&bytes).ok()?;
    readers::recognise(&source, name, Claim::Named)
        .ok()??
        .read(&source)
        .ok()
}

#[test]
fn a_report_cut_at_any_byte_never_passes_for_whole() {
    // A Go profile has no end, so a cut between its lines cannot show.
    for (format, name, text) in samples()
        .into_iter()
        .filter(|(format, ..)| format != "go-cover")
    {
        for end in 0..text.trim_end().len() {
            let is_noticed = match parse(&name, &text.as_bytes()[..end]) {
                None => true,
                Some(Report::Tests(report)) => {
                    !report.crashes.is_empty()
                        || report.cases().all(|case| case.outcome != Outcome::Pass)
                }
                Some(Report::Coverage(report)) => report.files.is_empty(),
                Some(Report::Sbom(_)) => false,
            };
            assert!(is_noticed, "{format} cut at byte {end}");
        }
    }
}

/// Markup of every kind, in any order.
fn nasty_text() -> impl Strategy<Value = String> {
    let pieces = [
        "`",
        "```",
        "~~~",
        "~~",
        "*",
        "**",
        "_",
        "__",
        "\\",
        "|",
        "[a](b)",
        "![a]",
        "[",
        "]",
        "<b>",
        "</details>",
        "<!--",
        "-->",
        "<",
        ">",
        "&amp;",
        "&",
        "\"",
        "'",
        "# ",
        "#12",
        "!12",
        "@user",
        "a@b.example",
        "www.a.example",
        "http://a.example",
        ":smile:",
        "$a$",
        "- ",
        "1. ",
        "===",
        "---",
        "/close",
        "::error::",
        "##[",
        "\n",
        "\n\n",
        "\r",
        "\t",
        " ",
        "    ",
        "word",
        "é",
        "\u{2028}",
        "\u{A0}",
    ];
    vec(proptest::sample::select(pieces.to_vec()), 1..8).prop_map(|pieces| pieces.concat())
}

/// `latest.md` and the condensed report of a run that has `text` in every field.
fn reports_with(text: &str, summary_bytes: Option<usize>) -> [String; 2] {
    let (xml, line) = (escape(text), text.replace(['\n', '\r'], " "));
    let cases = [
        fail(
            &format!("a{text}z"),
            &format!("Error: a{text}z\n\nmore {text} {}", "x".repeat(300)),
        ),
        format!(
            r#"<testcase name="b" classname="a{xml}z" file="a{}z.js"><skipped message="a{xml}z"/></testcase>"#,
            xml.replace(['/', '\\'], "")
        ),
        format!("<error>a{xml}z</error>"),
    ];
    let package = format!("a{}z@1", text.replace('@', ""));
    let workspace = Workspace::with(&[
        ("junit.xml", &junit(&cases)),
        ("lcov.info", &lcov(&format!("a{line}z"), "10")),
    ]);
    workspace.file(
        "bom.json",
        cyclonedx(&[&package], &[(&format!("a{text}z"), "high", &package)]),
    );
    let taken = summary_bytes.map_or(0, |bytes| (1 << 20) - bytes);
    workspace.file("../summary", " ".repeat(taken));
    let mut command = workspace.command(&[
        &format!("--title={text}z"),
        &format!("--project={text}z"),
        &format!("--key=a{text}z"),
        "--fail-on-severity=low",
    ]);
    let run = workspace.finish(
        command
            .env("GITHUB_ACTIONS", "true")
            .env("GITHUB_STEP_SUMMARY", workspace.outside("summary")),
    );
    [run.markdown, workspace.read("../summary")[taken..].into()]
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_stays_text_in_every_field(text in nasty_text()) {
        for (markdown, plain) in reports_with(&text, None).iter().zip(reports_with("plain", None)) {
            let parsed = gfm::parse(markdown);
            prop_assert_eq!(&parsed.structure, &gfm::parse(&plain).structure, "{}", markdown);
            for live in ["@user", "#12", "!12", ":smile:"] {
                prop_assert!(!parsed.prose.contains(live), "{}", markdown);
            }
            prop_assert!(!markdown.lines().any(|line| line.starts_with('/') || line.trim_start().starts_with("::") || line.contains("##[")), "{}", markdown);
            let squeezed = |text: &str| text.replace(|c: char| c.is_whitespace() || c == '\u{200B}', "");
            let shown = format!("a{text}z");
            prop_assert!(squeezed(&parsed.visible).contains(&squeezed(&shown)), "{}", markdown);
        }
    }

    #[test]
    fn any_budget_gives_whole_markdown_within_it(text in nasty_text(), bytes in 0..3_000_usize) {
        let [_, summary] = reports_with(&text, Some(bytes));
        prop_assert!(summary.len() <= bytes && (bytes < 20 || summary.contains('⚠')));
        let parsed = gfm::parse(&format!("{summary}\n\nthe end"));
        let count = |tag: &str| parsed.structure.iter().filter(|part| *part == tag).count();
        prop_assert!(count("<details>") == count("</details>") && parsed.prose.ends_with("the end"), "{}", summary);
    }

    #[test]
    fn merging_is_the_same_in_any_order(shards in vec("[ 012]{1,12}", 1..5), turn in 0..5_usize) {
        let merged = |shards: &[String], threads| {
            let workspace = Workspace::with(&[("a.js", "")]);
            for (nth, hits) in shards.iter().enumerate() {
                let branches = format!("BRDA:{},0,0,{}\nend_of_record", hits.len(), hits.matches('1').count());
                workspace.file(&format!("{nth}.info"), lcov("a.js", hits).replace("end_of_record", &branches));
            }
            let run = workspace.finish(workspace.command(&["--cobertura"]).env("RAYON_NUM_THREADS", threads));
            (run.ratio("lines"), run.ratio("branches"), workspace.read("debrief-results/cobertura.xml"))
        };
        let mut turned = shards.clone();
        turned.rotate_left(turn % shards.len());
        turned.reverse();
        let lines_with = |digits: &str| (0..12).filter(|at| shards.iter().any(|hits| hits.chars().nth(*at).is_some_and(|hit| digits.contains(hit)))).count() as u64;
        let result = merged(&shards, "1");
        prop_assert_eq!(result.0, [lines_with("12"), lines_with("012")]);
        prop_assert_eq!(result, merged(&turned, "4"));
    }

    #[test]
    fn the_junit_output_reads_back_to_the_same_result(cases in vec((0..3, nasty_text(), nasty_text()), 1..6)) {
        let cases: Vec<_> = cases.iter().map(|(kind, name, text)| [pass(name), skip(name), fail(name, text)][*kind as usize].clone()).collect();
        let first = Workspace::with(&[("junit.xml", &junit(&cases))]).run(&["--junit"]);
        let second = read("again.xml", &first.junit);
        prop_assert_eq!((&second.results["summary"], second.ids()), (&first.results["summary"], first.ids()));
        for field in ["expectation", "observed", "location", "resolution"] {
            prop_assert_eq!(column(&second.evidence["failures"], field), column(&first.evidence["failures"], field));
        }
    }
}
