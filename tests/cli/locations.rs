//! Where a test failed, and the command that runs it again.

use quick_xml::escape::escape;

use crate::support::reports::{fail, junit};
use crate::support::{Run, Workspace};

fn failing(files: &[&str], suite: &str, case: &str, text: &str) -> Run {
    let report = format!(
        "<testsuite {suite}><testcase {case}><failure>{}</failure></testcase></testsuite>",
        escape(text)
    );
    let workspace = Workspace::with(&[("junit.xml", &report)]);
    workspace
        .sources(files)
        .file("go.mod", "module example.com/shop")
        .run(&[])
}

#[test]
fn the_deepest_frame_in_the_repository_is_the_location() {
    let files = [
        "src/cart.py",
        "tests/test_cart.py",
        "src/cart.js",
        "src/my cart.ts",
        "src/lib.rs",
        "src/Cart.cs",
        "src/Cart.php",
        "lib/cart.rb",
        "src/cart.cc",
        "lib/cart.dart",
        "t/cart.t",
    ];
    let stacks = [
        (
            "Traceback (most recent call last):\n  File \"/ci/tests/test_cart.py\", line 3, in t\n  File \"/ci/src/cart.py\", line 9, in f\n  File \"/usr/lib/python3.12/cart.py\", line 1\nKeyError",
            "src/cart.py:9",
        ),
        (
            "tests/test_cart.py:3: in t\n    f()\nsrc/cart.py:9: in f\nE   KeyError",
            "src/cart.py:9",
        ),
        (
            "Error\n    at f (/ci/node_modules/x/src/cart.js:2:1)\n    at async g (file:///ci/src/cart.js:9:1)",
            "src/cart.js:9",
        ),
        ("Error\n ❯ total src/my cart.ts:9:1", "src/my cart.ts:9"),
        (
            "Error\n    at f (webpack:///./src/cart.js:9:1)",
            "src/cart.js:9",
        ),
        (
            "thread 'a' panicked at /rustc/0/src/lib.rs:2:1:\nno\nstack backtrace:\n   1: f\n             at ./src/lib.rs:9:5",
            "src/lib.rs:9",
        ),
        (
            "   bei Shop.Cart.F() in C:\\ci\\src\\Cart.cs:Zeile 9.",
            "src/Cart.cs:9",
        ),
        ("#0 /ci/src/Cart.php(9): f()", "src/Cart.php:9"),
        (
            "/gems/x/lib/cart.rb:2:in 'f'\n./lib/cart.rb:9:in 'Cart#total'",
            "lib/cart.rb:9",
        ),
        ("../src/cart.cc:9: Failure\nValue of: x", "src/cart.cc:9"),
        ("package:shop/cart.dart 9:5  total", "lib/cart.dart:9"),
        ("Failed test 'a'\n  at t/cart.t line 9.", "t/cart.t:9"),
        ("Error\n    at f (src/cart.js:999:1)", ""),
        ("Error\n    at f (src/gone.js:9:1)", ""),
    ];
    for (stack, location) in stacks {
        assert_eq!(
            failing(&files, "", r#"name="a""#, stack).failure("location"),
            location,
            "{stack}"
        );
    }
}

#[test]
fn a_bare_file_name_is_found_through_its_package() {
    let files = [
        "a/x_test.go",
        "b/x_test.go",
        "src/acme/a/X.java",
        "src/acme/b/X.java",
        "src/main/java/Assert.java",
    ];
    let go = failing(
        &files,
        "",
        r#"name="TestX" classname="example.com/shop/b""#,
        "    x_test.go:4: a log\n    x_test.go:9: got 1, want 2\n    x_test.go:12: cleanup",
    );
    assert_eq!(go.failure("location"), "b/x_test.go:9");
    let java = "java.lang.RuntimeException: wrapped\n\tat acme.a.X.f(X.java:4)\nCaused by: java.io.IOException\n\tat org.junit.Assert.fail(Assert.java:2)\n\tat app//acme.b.X$1.f(X.java:9)";
    assert_eq!(
        failing(&files, "", r#"name="a""#, java).failure("location"),
        "src/acme/b/X.java:9"
    );
}

#[test]
fn with_no_stack_the_declaration_stands_in() {
    assert_eq!(
        failing(
            &["a.py"],
            r#"name="pytest""#,
            r#"name="a" file="a.py" line="0""#,
            "no"
        )
        .failure("location"),
        "a.py:1"
    );
    assert_eq!(
        failing(&["a.js"], "", r#"name="a" file="a.js""#, "no").failure("location"),
        "a.js"
    );
}

#[test]
fn what_called_the_test_is_never_the_location() {
    let stack = "Error: no\n    at test (a.js:99999:1)\n    at main (run.js:1:1)";
    let run = failing(&["a.js", "run.js"], "", r#"name="a" file="a.js""#, stack);
    assert_eq!(run.failure("location"), "a.js");
}

#[test]
fn source_is_quoted_only_from_tracked_files() {
    let cases = ["src/a.js", "local.js", ".git/config.js", "../outside.js"]
        .map(|path| fail(path, &format!("Error: {path}\n    at f ({path}:1:1)")));
    let workspace = Workspace::with(&[
        ("junit.xml", &junit(&cases)),
        ("src/a.js", "public"),
        ("local.js", "private"),
        ("../outside.js", "private"),
    ]);
    let run = workspace
        .track(&["src/a.js"])
        .file(".git/config.js", "private")
        .run(&[]);
    assert!(!run.shows("> 1 │ public").markdown.contains("private"));
    let settings = fail("a", "Error: no\n    at f (settings.js:1:1)");
    let untracked = Workspace::with(&[
        ("junit.xml", &junit(&[settings])),
        ("settings.js", "private"),
    ])
    .run(&[]);
    assert!(
        !untracked
            .shows("settings.js:1")
            .markdown
            .contains("private")
    );
    let no_checkout = Workspace::with(&[
        ("junit.xml", &junit(&[fail("a", "at f (.env.js:1:1)")])),
        (".env.js", "private"),
    ]);
    assert!(!no_checkout.run(&[]).markdown.contains("private"));
}

#[test]
#[cfg(unix)]
fn each_runner_gets_its_own_rerun_command() {
    let files = [
        "api/tests/test_a.py",
        "web/package.json",
        "web/a.test.js",
        "jvm/pom.xml",
        "jvm/src/acme/ATest.java",
        "gradlew",
        "kt/build.gradle",
        "kt/src/acme/BTest.kt",
        "ATests.cs",
        "ATest.php",
        "a_spec.rb",
        "test/a_test.rb",
        "test/a_test.dart",
        "web/cypress/a.cy.js",
        "test/a_test.exs",
        "Package.swift",
        "Tests/DeskTests.swift",
        "a.robot",
        "docs/a.rst",
        "test/a.bats",
    ];
    let js = r#"name="it's $(a) &quot;b&quot;" file="web/a.test.js""#;
    let commands = [
        (
            "pytest",
            r#"classname="tests.test_a.TestA" name="test_b[it's]""#,
            r"cd api && pytest 'tests/test_a.py::TestA::test_b[it'\''s]'",
        ),
        (
            "jest tests",
            js,
            r#"cd web && npx jest a.test.js -t '^it'\''s \$\(a\) "b"$'"#,
        ),
        (
            "vitest tests",
            r#"classname="web/a.test.js" name="a > b""#,
            "cd web && npx vitest run a.test.js -t '^ ?a (> )?b$'",
        ),
        (
            "Mocha Tests",
            r#"name="a b" classname="b" file="web/a.test.js""#,
            "cd web && npx mocha a.test.js --grep '^a b$'",
        ),
        (
            "nextest-run",
            r#"classname="shop::cli" name="a::b""#,
            "cargo nextest run -E 'binary_id(=shop::cli) & test(=a::b)'",
        ),
        (
            "go test",
            r#"classname="example.com/shop" name="TestA/b.c""#,
            r"go test example.com/shop -run '^TestA$/^b\.c$'",
        ),
        (
            "",
            r#"classname="acme.ATest" name="b(int)[1]""#,
            "cd jvm && mvn test '-Dtest=acme.ATest#b'",
        ),
        (
            "",
            r#"classname="acme.BTest" name="b()""#,
            "./gradlew :kt:test --tests acme.BTest.b",
        ),
        (
            "",
            r#"classname="Shop.ATests" name="B""#,
            "dotnet test --filter 'FullyQualifiedName=Shop.ATests.B'",
        ),
        (
            "",
            r#"file="ATest.php" name="testB""#,
            "vendor/bin/phpunit ATest.php --filter '/::testB$/'",
        ),
        (
            "rspec",
            r#"file="./a_spec.rb" name="a b""#,
            "bundle exec rspec a_spec.rb -E '^a b$'",
        ),
        (
            "",
            r#"classname="tests.test_a.TestA" name="test_b""#,
            "cd api && python -m unittest tests.test_a.TestA.test_b",
        ),
        (
            "bun test",
            r#"name="a (b)" file="web/a.test.js""#,
            r"cd web && bun test a.test.js -t 'a \(b\)$'",
        ),
        (
            "",
            r#"file="test/a_test.rb" name="test_b""#,
            "ruby -Itest test/a_test.rb -n test_b",
        ),
        (
            "AllTests",
            r#"classname="Cart" name="Totals""#,
            r"ctest --output-on-failure -R '^Cart\.Totals$'",
        ),
        (
            "dart test",
            r#"file="test/a_test.dart" name="a b""#,
            "dart test test/a_test.dart --name '^a b$'",
        ),
        (
            "Mocha Tests",
            r#"name="a" classname="a" file="web/cypress/a.cy.js""#,
            "cd web && npx cypress run --spec cypress/a.cy.js",
        ),
        (
            "",
            r#"classname="Elixir.ATest" name="test b" file="test/a_test.exs""#,
            "mix test test/a_test.exs --only 'test:test b'",
        ),
        (
            "",
            r#"classname="DeskTests" name="testB()""#,
            "swift test --filter DeskTests/testB",
        ),
        (
            "robot",
            r#"name="A B" file="a.robot""#,
            "robot --test 'A B' a.robot",
        ),
        ("", r#"name="a""#, ""),
    ];
    for (producer, case, command) in commands {
        assert_eq!(
            failing(&files, &format!("name=\"{producer}\""), case, "no").failure("rerun"),
            command
        );
    }
    // These runners do not sign their reports, and are known by their words.
    let by_words = [
        (
            r#"name="a""#,
            "(in test file test/a.bats, line 2)",
            "bats test/a.bats -f '^a$'",
        ),
        (
            r#"name="a" file="web/a.test.js""#,
            "at <Jasmine>",
            "cd web && npx jasmine a.test.js '--filter=a$'",
        ),
        (
            r#"name="a" file="web/a.test.js""#,
            "at f (/ci/node_modules/tape/lib/test.js:1:1)",
            "cd web && node a.test.js",
        ),
        (
            r#"name="a › b" file="web/a.test.js""#,
            "a.test.js:1:1 › a › b\n\nError: no",
            "cd web && npx playwright test a.test.js -g 'a b'",
        ),
        (
            r#"name="a b" file="web/a.test.js""#,
            "[Error [ERR_TEST_FAILURE]: no]",
            "cd web && node --test '--test-name-pattern=^a b$' a.test.js",
        ),
        (
            r#"name="a::b""#,
            "thread 'a::b' panicked at src/a.rs:1:1:\nno",
            "cargo test -- --exact a::b",
        ),
    ];
    let doctest = failing(
        &files,
        r#"name="pytest""#,
        r#"name="a.rst""#,
        "Got:\n  1\n\ndocs/a.rst:3: DocTestFailure",
    );
    assert_eq!(doctest.failure("rerun"), "pytest docs/a.rst");
    for (case, text, command) in by_words {
        assert_eq!(failing(&files, "", case, text).failure("rerun"), command);
    }
}
