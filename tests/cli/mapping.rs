//! From the paths that reports state to the repository's files.

use debrief::Repo;

use crate::support::reports::{green, lcov};
use crate::support::{Workspace, column, git};

/// The repository's files that a report at `report` with these paths is found to cover.
fn mapped(files: &[&str], report: &str, stated: &[&str]) -> Vec<String> {
    let workspace = Workspace::new();
    workspace.sources(files).file(
        report,
        stated
            .iter()
            .map(|path| lcov(path, "1"))
            .collect::<String>(),
    );
    let run = workspace.run(&[]);
    assert_eq!(
        run.ratio("lines")[1],
        stated.len() as u64,
        "two files were merged"
    );
    files
        .iter()
        .filter(|file| run.lines_of(file).is_some())
        .map(|file| (*file).into())
        .collect()
}

#[test]
fn paths_from_other_machines_are_found() {
    for stated in [
        "/home/ci/shop/src/cart.js",
        r"d:\a\shop\SRC\Cart.js",
        "file:///ci/src/c%61rt.js",
        "./src/../src/cart.js",
        "../src/cart.js",
        "cart.js",
    ] {
        assert_eq!(
            mapped(&["src/cart.js", "src/tax.js"], "out/lcov.info", &[stated]),
            ["src/cart.js"],
            "{stated}"
        );
    }
}

#[test]
fn a_reports_own_component_comes_first() {
    let files = [
        "src/index.js",
        "web/package.json",
        "web/src/index.js",
        "api/package.json",
        "api/src/index.js",
    ];
    for stated in ["src/index.js", "/app/src/index.js", "index.js"] {
        assert_eq!(
            mapped(&files, "web/coverage/lcov.info", &[stated]),
            ["web/src/index.js"],
            "{stated}"
        );
    }
    assert_eq!(
        mapped(&files, "web/coverage/lcov.info", &["/ci/api/src/index.js"]),
        ["api/src/index.js"]
    );
}

#[test]
fn of_two_files_that_fit_equally_neither_is_chosen() {
    assert!(mapped(&["net/util.c", "disk/util.c"], "lcov.info", &["util.c"]).is_empty());
}

#[test]
fn the_checkout_that_most_paths_share_decides() {
    let files = ["src/a.js", "src/b.js", "src/c.js", "app/src/c.js"];
    assert_eq!(
        mapped(
            &files,
            "lcov.info",
            &["/app/src/a.js", "/app/src/b.js", "/app/src/c.js"]
        ),
        files[..3]
    );
    assert_eq!(
        mapped(
            &files,
            "lcov.info",
            &[
                "/ci/src/a.js",
                "/ci/src/b.js",
                "/ci/dist/src/a.js",
                "/other/src/b.js"
            ]
        ),
        files[..2]
    );
}

#[test]
fn a_dependency_lends_no_hits() {
    let files = [
        "src/index.js",
        "six.py",
        "shop/json/__init__.py",
        "vector.h",
    ];
    let stated = [
        "node_modules/pad/src/index.js",
        "/ci/vendor/x/src/index.js",
        "/env/site-packages/other/six.py",
        "/usr/lib/python3.12/json/__init__.py",
        "/usr/include/vector.h",
    ];
    assert!(mapped(&files, "lcov.info", &stated).is_empty());
    assert_eq!(
        mapped(
            &["src/shop/cart.py"],
            "lcov.info",
            &["/env/site-packages/shop/cart.py"]
        ),
        ["src/shop/cart.py"]
    );
    assert_eq!(
        mapped(
            &["src/shop/vendor/List.java"],
            "lcov.info",
            &["shop/vendor/List.java"]
        ),
        ["src/shop/vendor/List.java"]
    );
}

#[test]
fn go_import_paths_follow_go_mod() {
    let workspace = Workspace::with(&[
        ("go.mod", "module example.com/shop/v2\n"),
        (
            "tools/go.mod",
            "module \"example.com/shop/v2/gen\" // nested\n",
        ),
    ]);
    let profile = [
        "example.com/shop/v2/main.go",
        "example.com/shop/v2/gen/main.go",
        "example.com/other/tax.go",
    ]
    .map(|path| format!("{path}:1.1,1.2 1 1\n"));
    let run = workspace
        .sources(&["main.go", "tools/main.go", "tax.go"])
        .file("c.out", format!("mode: set\n{}", profile.concat()))
        .run(&[]);
    assert_eq!(
        column(&run.evidence["coverage"], "path"),
        ["example.com/other/tax.go", "main.go", "tools/main.go"]
    );
}

#[test]
fn an_aggregate_reports_groups_tell_its_modules_apart() {
    let group = |name, ran| {
        format!(
            r#"<group name="{name}"><package name="acme"><sourcefile name="App.java"><line nr="1" ci="{ran}"/></sourcefile></package></group>"#
        )
    };
    let workspace = Workspace::with(&[(
        "all/target/jacoco.xml",
        &format!("<report>{}{}</report>", group("api", 1), group("web", 0)),
    )]);
    let run = workspace
        .sources(&[
            "all/pom.xml",
            "api/pom.xml",
            "web/pom.xml",
            "api/src/acme/App.java",
            "web/src/acme/App.java",
        ])
        .run(&[]);
    assert_eq!(
        ["api", "web"].map(|module| run.lines_of(&format!("{module}/src/acme/App.java"))),
        [Some([1, 1]), Some([0, 1])]
    );
}

#[test]
fn a_tests_source_comes_from_its_file_or_its_class() {
    let sources = [
        (r#"file="/ci/test/cart.js""#, "test/cart.js"),
        (
            r#"classname="tests.test_cart.TestTotal""#,
            "api/tests/test_cart.py",
        ),
        (
            r#"classname="acme.CartTest$Empty""#,
            "src/test/java/acme/CartTest.java",
        ),
        (
            r#"classname="Shop.Tests.TaxTests""#,
            "Shop.Tests/TaxTests.cs",
        ),
        (r#"classname="test/cart.js""#, "test/cart.js"),
        (r#"file="gone/a.js""#, "gone/a.js"),
        (r#"classname="other.CartTest""#, "junit.xml"),
    ];
    let cases: String = sources
        .iter()
        .map(|(attribute, _)| format!("<testcase name=\"a\" {attribute}/>"))
        .collect();
    let workspace = Workspace::with(&[("junit.xml", &format!("<testsuite>{cases}</testsuite>"))]);
    let run = workspace
        .sources(&sources.map(|(_, file)| file)[..4])
        .run(&["--test-root", "src/test"]);
    assert_eq!(
        column(&run.results["tests"], "sourceFile"),
        sources.map(|(_, file)| file)
    );
    assert_eq!(
        column(&run.results["tests"], "group"),
        ["", "", "java/acme", "", "", "", ""]
    );
}

#[test]
fn the_commit_is_found_however_git_stores_it() {
    for storage in [
        &["--ref-format=files"][..],
        &["--ref-format=reftable"],
        &["--ref-format=reftable", "--object-format=sha256"],
    ] {
        let workspace = Workspace::with(&[("junit.xml", &green())]);
        // Git before 2.45 has no reftable.
        let init = git::command(
            &workspace,
            &[&["init", "-q", "-b", "zeta"], storage].concat(),
        )
        .status();
        if !init.unwrap().success() {
            git::run(&workspace, &["init", "-q", "-b", "zeta"]);
        }
        let is_found = || {
            let head = git::run(&workspace, &["rev-parse", "HEAD"]);
            assert_eq!(workspace.run(&[]).evidence["commit"], head, "{storage:?}");
        };
        git::run(&workspace, &["commit", "--allow-empty", "-m", "First"]);
        is_found();
        // Enough to fill several blocks of a table.
        let updates: String = (0..400)
            .map(|nth| format!("create refs/heads/topic-{nth} HEAD\n"))
            .collect();
        std::fs::write(workspace.outside("updates"), updates).unwrap();
        let updates = std::fs::File::open(workspace.outside("updates")).unwrap();
        assert!(
            git::command(&workspace, &["update-ref", "--stdin"])
                .stdin(updates)
                .status()
                .unwrap()
                .success()
        );
        git::run(&workspace, &["pack-refs", "--all"]);
        is_found();
        git::run(&workspace, &["commit", "--allow-empty", "-m", "Second"]);
        is_found();
        git::run(&workspace, &["worktree", "add", "linked", "topic-7"]);
        let linked = workspace.run(&["--root", "linked", "junit.xml"]);
        assert_eq!(
            linked.evidence["commit"],
            git::run(&workspace, &["rev-parse", "topic-7"])
        );
        git::run(&workspace, &["checkout", "--detach", "HEAD~"]);
        is_found();
    }
}

fn jacoco(ran: u8) -> String {
    format!(
        r#"<report><package name="com/acme"><sourcefile name="Util.java"><line nr="1" ci="{ran}"/></sourcefile></package></report>"#
    )
}

#[test]
fn a_report_in_a_modules_build_folder_means_that_modules_file() {
    let files = [
        "api/src/main/java/Util.java",
        "web/src/main/java/acme/Util.java",
    ];
    for manifests in [
        &["api/build.gradle", "web/build.gradle"][..],
        &["build.gradle"],
    ] {
        for text in ["", "package com.acme;\n"] {
            let workspace = Workspace::with(&[
                ("api/build/reports/jacoco.xml", &jacoco(1)),
                ("web/build/reports/jacoco.xml", &jacoco(0)),
                (files[0], text),
                (files[1], text),
            ]);
            let run = workspace.sources(manifests).run(&[]);
            assert_eq!(
                files.map(|file| run.lines_of(file)),
                [Some([1, 1]), Some([0, 1])],
                "{manifests:?} {text:?}"
            );
        }
    }
}

#[test]
fn a_modules_file_of_another_package_is_not_meant() {
    let workspace = Workspace::with(&[
        ("app/build/reports/jacoco.xml", &jacoco(1)),
        ("app/src/com/acme/app/Util.java", "package com.acme.app;\n"),
        ("lib/src/com/acme/Util.java", "package com.acme;\n"),
    ]);
    let run = workspace
        .sources(&["app/build.gradle", "lib/build.gradle"])
        .run(&[]);
    assert_eq!(run.lines_of("lib/src/com/acme/Util.java"), Some([1, 1]));
}

#[test]
fn the_reports_folder_tells_which_modules_class_ran() {
    let report = r#"<testsuite><testcase classname="acme.CartTest" name="adds"/></testsuite>"#;
    let files = [
        "api/src/test/java/acme/CartTest.java",
        "web/src/test/java/acme/CartTest.java",
    ];
    let workspace = Workspace::with(&[("web/build/test-results/TEST-acme.CartTest.xml", report)]);
    assert_eq!(
        column(
            &workspace.sources(&files).run(&[]).results["tests"],
            "sourceFile"
        ),
        [files[1]]
    );
}

#[test]
fn a_components_digest_changes_with_its_own_code_alone() {
    let workspace = Workspace::new();
    workspace.sources(&[
        "main.js",
        "web/package.json",
        "web/a.js",
        "web/admin/package.json",
    ]);
    let digests = || {
        let repo = Repo::open(&workspace.root);
        ["", "web", "web/admin"].map(|component| repo.component_digest(component).map(String::from))
    };
    assert_eq!(digests(), [None, None, None]);
    workspace.track(&["."]);
    let changed_by = |change: &dyn Fn()| {
        let before = digests();
        change();
        workspace.track(&["."]);
        let after = digests();
        [0, 1, 2].map(|at| before[at] != after[at])
    };
    assert_eq!(
        changed_by(&|| _ = workspace.file("web/admin/b.js", "")),
        [false, false, true]
    );
    assert_eq!(
        changed_by(&|| _ = workspace.file("web/a.js", "new")),
        [false, true, false]
    );
    assert_eq!(
        changed_by(&|| _ = git::run(&workspace, &["mv", "main.js", "app.js"])),
        [true, false, false]
    );
    assert_eq!(
        changed_by(&|| _ = workspace.file("web/README.md", "")),
        [false; 3]
    );
}
