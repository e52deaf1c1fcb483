//! What `report.html` holds. How it behaves in a browser is checked by `.ci/check-page`.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::read::GzDecoder;
use serde_json::{Value, json};

use crate::support::Workspace;
use crate::support::project::{Project, results, test_file};
use crate::support::reports::{diff, fail, green, junit, lcov, pass, red};

const PAGE: &str = "debrief-results/report.html";
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n and the rest of it";

struct Page(String);

impl Page {
    fn of(workspace: &Workspace, arguments: &[&str]) -> Self {
        workspace.run(&[&["--html"], arguments].concat());
        Self(workspace.read(PAGE))
    }

    /// Each with its name.
    fn blocks(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.lines().filter_map(|line| {
            let block = line.strip_prefix(r#"<script type="text/plain" id="block-"#)?;
            block.strip_suffix("</script>")?.split_once(r#"">"#)
        })
    }

    fn data(&self, name: &str) -> Value {
        let (_, text) = self.blocks().find(|(own, _)| *own == name).unwrap();
        let gzip = BASE64_STANDARD.decode(text).unwrap();
        serde_json::from_reader(GzDecoder::new(&gzip[..])).unwrap()
    }

    /// The markup, and every block unpacked.
    fn everything(&self) -> String {
        let packed = self.blocks().filter(|(name, _)| !name.starts_with("image"));
        let unpacked: String = packed
            .map(|(name, _)| self.data(name).to_string())
            .collect();
        unpacked + &self.0
    }

    fn files_with_source(&self) -> Vec<String> {
        let files = self.data("files");
        let lines = self.data("lines-0");
        let files = files["files"].as_array().unwrap().iter().enumerate();
        files
            .filter(|(at, _)| lines[at]["text"].is_string())
            .map(|(_, file)| file["path"].as_str().unwrap().into())
            .collect()
    }
}

fn with_attachments(paths: &[&str]) -> String {
    let markers: String = paths
        .iter()
        .map(|path| format!("[[ATTACHMENT|{path}]]\n"))
        .collect();
    junit(&[format!(
        r#"<testcase name="shows"><failure>no</failure><system-out>{markers}</system-out></testcase>"#
    )])
}

#[test]
fn the_page_is_written_only_when_asked_for_and_the_terminal_names_it() {
    let workspace = Workspace::with(&[("junit.xml", &green())]);
    for _ in 0..2 {
        let run = workspace.run(&["--html"]);
        assert!(run.is("pass").stdout.contains(PAGE), "{}", run.stdout);
    }
    assert!(workspace.has(PAGE));
    assert!(!workspace.run(&[]).stdout.contains(PAGE));
    assert!(!workspace.has(PAGE));
}

#[test]
fn the_verdict_and_the_first_failure_are_plain_html() {
    let page = Page::of(&Workspace::with(&[("junit.xml", &red())]), &[]);
    for words in ["1 of 2 tests failed</h1>", r#"class="observed">41<"#] {
        assert!(page.0.contains(words), "{words}");
    }
    let broken = Page::of(&Workspace::new(), &[]);
    assert!(broken.0.contains("Why this run cannot be trusted"));
}

#[test]
fn the_same_run_gives_the_same_bytes_on_any_number_of_threads() {
    let workspace = Workspace::example();
    workspace.track(&["src", "tests"]);
    let [one, many] = ["1", "8"].map(|threads| {
        let mut command = workspace.command(&["--html"]);
        workspace.finish(command.env("RAYON_NUM_THREADS", threads));
        workspace.read(PAGE)
    });
    assert!(one == many);
}

#[test]
fn html_source_chooses_among_the_tracked_files() {
    let files = ["edited.py", "failing.py", "other.py", "untracked.py"];
    let traceback =
        "Traceback (most recent call last):\n  File \"failing.py\", line 3, in f\nKeyError: 1";
    let workspace = Workspace::with(&[
        ("junit.xml", &junit(&[fail("totals", traceback)])),
        ("lcov.info", &files.map(|path| lcov(path, "10")).concat()),
        ("change.diff", &diff("edited.py", 1, 1)),
    ]);
    workspace.sources(&files).track(&files[..3]);
    let page = |choice: &[&str]| Page::of(&workspace, &[&["--diff=change.diff"], choice].concat());
    assert_eq!(page(&[]).files_with_source(), files[..3]);
    let changed = page(&["--html-source=changed"]);
    assert_eq!(changed.files_with_source(), files[..2]);
    assert_eq!(changed.data("lines-0")[2]["uncovered"], json!([[2, 2]]));
    assert!(
        !page(&["--html-source=none"])
            .everything()
            .contains("│ line 3")
    );
    assert!(
        !page(&["--html-source=none"])
            .everything()
            .contains("line 40")
    );
}

#[test]
fn with_no_checkout_there_is_no_source() {
    let workspace = Workspace::with(&[("lcov.info", &lcov("cart.py", "10"))]);
    let page = Page::of(workspace.sources(&["cart.py"]), &[]);
    let omission = "The source is not shown, because git does not track it.";
    assert_eq!(page.data("lines-0")[0]["omission"], omission);
    assert!(!page.everything().contains("line 40"));
}

#[test]
fn secrets_are_blanked_in_source_and_its_lines_stay_in_place() {
    let source = "a = 'hunter2-hunter2'\r\n-----BEGIN PRIVATE KEY-----\r\nMIIEvQ\r\nMIIEvR\r\n-----END PRIVATE KEY-----\r\nlast\r\n";
    let workspace = Workspace::with(&[
        ("junit.xml", &junit(&[fail("logs in", "hunter2-hunter2")])),
        ("lcov.info", &lcov("cart.py", "1    0")),
        ("cart.py", source),
    ]);
    let mut command = workspace.track(&["cart.py"]).command(&["--html"]);
    workspace.finish(command.env("DATABASE_PASSWORD", "hunter2-hunter2"));
    let page = Page(workspace.read(PAGE));
    for secret in ["hunter2", "MIIEv"] {
        assert!(!page.everything().contains(secret), "{secret}");
    }
    let lines = &page.data("lines-0")[0];
    assert_eq!(lines["text"].as_str().unwrap().lines().nth(5), Some("last"));
    assert_eq!(lines["hits"], json!([1, 1, 5, 0]));
}

#[test]
fn only_a_raster_image_inside_the_root_is_embedded() {
    let workspace = Workspace::new();
    let outside = workspace.outside("outside.png");
    std::fs::write(&outside, PNG).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(&outside, workspace.root.join("link.png")).unwrap();
    let paths = ["shot.txt", "drawing.png", "../outside.png", "link.png"];
    workspace
        .file("shot.txt", PNG)
        .file("drawing.png", "<svg onload='alert(1)'/>")
        .file("junit.xml", with_attachments(&paths));
    let page = Page::of(&workspace, &[]);
    let images: Vec<_> = page
        .blocks()
        .filter(|(name, _)| name.starts_with("image"))
        .collect();
    let address = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(PNG));
    assert_eq!(images, [("image-0", address.as_str())]);
    let attachments = &page.data("failures-0")[0]["attachments"];
    assert_eq!(attachments[1], json!({ "name": "drawing.png" }));
}

#[test]
fn screenshots_stop_at_the_budget_and_say_so() {
    let workspace = Workspace::new();
    let paths = ["0.png", "1.png", "2.png", "3.png", "4.png", "5.png"];
    for (nth, path) in paths.iter().enumerate() {
        let mut image = PNG.to_vec();
        image.resize((4 << 20) + usize::from(nth == 0), 0);
        workspace.file(path, image);
    }
    let page = Page::of(workspace.file("junit.xml", with_attachments(&paths)), &[]);
    let attachments = &page.data("failures-0")[0]["attachments"];
    assert!(attachments[0]["omission"].to_string().contains("too large"));
    assert_eq!(attachments[4]["image"], 3);
    assert!(attachments[5]["omission"].to_string().contains("16 MiB"));
}

#[test]
fn a_test_in_a_later_block_leads_to_its_own_failure() {
    let passes: Vec<_> = (0..9_000).map(|nth| pass(&format!("p{nth}"))).collect();
    let workspace = Workspace::with(&[
        (
            "junit-1.xml",
            &junit(&[passes, vec![fail("first", "no")]].concat()),
        ),
        ("junit-2.xml", &junit(&[fail("second", "no")])),
    ]);
    let page = Page::of(&workspace, &[]);
    let last_block = page.data("tests-1");
    let suite = last_block.as_array().unwrap().last().unwrap();
    assert_eq!(suite["tests"][0][3]["failure"], 1);
    assert_eq!(page.data("failures-0")[1]["id"], "Cart › second");
}

#[test]
fn a_replaced_template_cannot_write_the_page() {
    let workspace = Workspace::with(&[
        ("junit.xml", &green()),
        ("own/report.html.j2", "<script>planted</script>"),
        ("own/overview.html.j2", "<script>planted</script>"),
    ]);
    let page = Page::of(&workspace, &["--templates=own"]);
    assert!(!page.0.contains("planted"));
}

#[test]
fn a_changed_component_that_ran_no_test_leads_the_table() {
    let tests = test_file(&["test_adds"]);
    let project = Project::new(&[
        ("api/pyproject.toml", "[project]"),
        ("api/test_api.py", &tests),
        ("web/pyproject.toml", "[project]"),
        ("web/test_web.py", &tests),
    ]);
    let api = results(&["api/test_api.py test_adds pass"]);
    let web = results(&["web/test_web.py test_adds pass"]);
    project
        .push(
            &[],
            &[("api/junit.xml", &api), ("web/junit.xml", &web)],
            &[],
        )
        .is("pass");

    project
        .workspace
        .file(".git/info/exclude", "debrief-results");
    project
        .pull(
            &[("web/cart.py", "total = 1")],
            &[("api/junit.xml", &api)],
            &["--html"],
        )
        .errs("No test ran in web");
    let page = project.workspace.read(PAGE);
    let (_, rows) = page.split_once(r#"<th scope="row">"#).unwrap();
    let (first, _) = rows.split_once("</tr>").unwrap();
    for words in ["icon error", " web", "no test ran"] {
        assert!(first.contains(words), "{first}");
    }
}
