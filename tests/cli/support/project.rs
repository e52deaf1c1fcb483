//! A repository with a base branch and pull requests, whose runs hand their baseline on.

use quick_xml::escape::escape;

use super::{Run, Workspace, git};

pub struct Project {
    pub workspace: Workspace,
}

/// Paths and texts. For a source file, an empty text deletes it.
pub type Files<'a> = &'a [(&'a str, &'a str)];

impl Project {
    pub fn new(sources: Files) -> Self {
        let project = Self {
            workspace: Workspace::new(),
        };
        project.git(&["init", "-q"]);
        project.edit(sources);
        project.git(&["commit", "-q", "--allow-empty", "-m", "Start"]);
        project
    }

    /// Commits the edits on the base branch, and keeps the run as the next baseline unless it erred.
    pub fn push(&self, edits: Files, reports: Files, arguments: &[&str]) -> Run {
        self.edit(edits);
        if !edits.is_empty() {
            self.git(&["commit", "-q", "-m", "Edit"]);
        }
        let run = self.run(reports, arguments);
        if run.results["status"] != "error" {
            let baseline = self.workspace.outside("baseline");
            std::fs::create_dir_all(&baseline).unwrap();
            for name in ["evidence.json", "ci-results.json"] {
                std::fs::copy(
                    self.workspace.root.join("debrief-results").join(name),
                    baseline.join(name),
                )
                .unwrap();
            }
        }
        self.restore();
        run
    }

    /// Runs with the edits as the diff, and then drops them.
    pub fn pull(&self, edits: Files, reports: Files, arguments: &[&str]) -> Run {
        self.edit(edits);
        let diff = self.workspace.outside("change.diff");
        self.git(&["diff", "--cached", "--output", diff.to_str().unwrap()]);
        let run = self.run(
            reports,
            &[&["--diff", diff.to_str().unwrap()], arguments].concat(),
        );
        self.restore();
        run
    }

    fn edit(&self, files: Files) {
        for (path, text) in files {
            if text.is_empty() {
                std::fs::remove_file(self.workspace.root.join(path)).unwrap();
            } else {
                self.workspace.file(path, text);
            }
        }
        self.git(&["add", "-A"]);
    }

    fn run(&self, reports: Files, arguments: &[&str]) -> Run {
        for (path, text) in reports {
            self.workspace.file(path, text);
        }
        let mut command = self.workspace.command(arguments);
        let baseline = self.workspace.outside("baseline");
        if baseline.exists() {
            command.arg("--baseline").arg(baseline);
        }
        self.workspace.finish(&mut command)
    }

    fn restore(&self) {
        self.git(&["reset", "-q", "--hard"]);
        self.git(&["clean", "-qfd"]);
    }

    fn git(&self, arguments: &[&str]) {
        git::run(&self.workspace, arguments);
    }
}

/// A JUnit report. Each test is `FILE NAME RESULT`, and its class is the file's stem.
///
/// The result is `pass`, a number of seconds, `flaky`, `skip` with a reason or none, `fail`, or an exception's type.
pub fn results(tests: &[&str]) -> String {
    let cases = tests.iter().map(|test| {
        let [file, name, result] = test.splitn(3, ' ').collect::<Vec<_>>()[..] else {
            panic!("{test}");
        };
        let class = file.rsplit('/').next().unwrap().split('.').next().unwrap();
        let (time, body) = match result.split_once(' ').unwrap_or((result, "")) {
            ("pass", _) => ("0", String::new()),
            (seconds, _) if seconds.parse::<f64>().is_ok() => (seconds, String::new()),
            ("flaky", _) => ("0", "<flakyFailure/>".into()),
            ("skip", reason) => ("0", format!(r#"<skipped message="{reason}"/>"#)),
            ("fail", _) => ("0", "<failure>AssertionError: expected 1 to equal 2</failure>".into()),
            (exception, _) => ("0", format!("<failure>{exception}: no</failure>")),
        };
        let name = escape(name);
        format!("<testcase file=\"{file}\" classname=\"{class}\" name=\"{name}\" time=\"{time}\">{body}</testcase>\n")
    });
    format!(
        "<testsuite name=\"tests\">\n{}</testsuite>\n",
        cases.collect::<String>()
    )
}

/// A Python file with a test of each name.
pub fn test_file(names: &[&str]) -> String {
    let tests = names
        .iter()
        .map(|name| format!("def {name}():\n    check()\n\n\n"));
    tests.collect()
}
