//! How coverage is counted and merged.

use crate::support::reports::{lcov, sample};
use crate::support::{Workspace, read};

#[test]
fn a_line_keeps_its_largest_count_across_shards() {
    let workspace = Workspace::with(&[
        ("1/lcov.info", &lcov("./a.js", "100")),
        ("2/lcov.info", &lcov("/ci/a.js", "01 0")),
        ("a.js", ""),
    ]);
    assert_eq!(workspace.run(&[]).lines_of("a.js"), Some([2, 4]));
}

#[test]
fn shards_merge_their_functions_and_branches() {
    let shard = |a, b| {
        format!(
            "SF:a.js\nFN:1,f\nFN:2,4,g,h\nFNDA:{a},f\nFNDA:{b},g,h\nBRDA:0,0,0,{a}\nBRDA:0,0,1,{b}\nend_of_record\n"
        )
    };
    let run = Workspace::with(&[("1.info", &shard(1, 0)), ("2.info", &shard(0, 1))]).run(&[]);
    assert_eq!(
        (run.ratio("functions"), run.ratio("branches")),
        ([2, 2], [2, 2])
    );
}

#[test]
fn one_run_in_several_formats_does_not_add_up() {
    let workspace = Workspace::with(&[("src/cart.js", "")]);
    for format in ["lcov", "clover", "cobertura", "istanbul-json"] {
        workspace.file(&format!("coverage/{format}"), sample(format));
    }
    let run = workspace.run(&[]);
    assert_eq!(
        ["lines", "functions", "branches"].map(|key| run.ratio(key)),
        [[2, 3], [1, 1], [1, 2]]
    );
}

#[test]
fn stated_totals_count_only_where_no_line_is_listed() {
    assert_eq!(
        read(
            "a.info",
            "SF:a.rs\nLF:10\nLH:4\nend_of_record\nSF:b.rs\nDA:1,1\nLF:9\nLH:9\nend_of_record\n"
        )
        .ratio("lines"),
        [5, 11]
    );
    let gcovr = r#"<report><package><sourcefile name="a.c"><line nr="1"/><counter type="LINE" covered="3" missed="1"/></sourcefile></package></report>"#;
    assert_eq!(read("a.xml", gcovr).ratio("lines"), [3, 4]);
    let swift = r#"<coverage><class filename="a"><methods><method><lines><line number="1" hits="1"/></lines></method></methods></class></coverage>"#;
    assert_eq!(read("a.xml", swift).ratio("lines"), [1, 1]);
}

#[test]
fn instances_of_a_generic_function_count_as_their_tool_counts_them() {
    let run = read(
        "a.info",
        "SF:a.rs\nFN:1,f_u8\nFN:1,f_u16\nFNDA:1,f_u8\nFNF:1\nFNH:1\nend_of_record\n",
    );
    assert_eq!(run.ratio("functions"), [1, 1]);
}

#[test]
fn components_are_summed_and_the_least_covered_files_listed() {
    let report = lcov("api/a.go", "1110")
        + &lcov("web/a.js", "10")
        + &lcov("web/lib/b.js", "00")
        + &lcov("/usr/include/c.h", "1");
    let workspace = Workspace::with(&[
        ("lcov.info", &report),
        ("api/go.mod", "module api"),
        ("web/package.json", "{}"),
    ]);
    let run = workspace
        .sources(&["api/a.go", "web/a.js", "web/lib/b.js"])
        .run(&[]);
    assert_eq!(
        (run.ratio("lines"), run.issues()),
        ([5, 9], vec!["coverage.outside_repository"])
    );
    insta::assert_snapshot!(run.markdown.split_once("## Coverage").unwrap().1);
}
