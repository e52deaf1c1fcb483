//! A scratch repository to run debrief in, and what a run leaves behind.

pub mod gfm;
pub mod git;
pub mod project;
pub mod reports;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::UNIX_EPOCH;

use serde_json::Value;
use tempfile::TempDir;

pub struct Workspace {
    scratch: TempDir,
    pub root: PathBuf,
}

impl Workspace {
    pub fn new() -> Self {
        let scratch = TempDir::new().unwrap();
        let root = dunce::canonicalize(scratch.path()).unwrap().join("shop");
        std::fs::create_dir(&root).unwrap();
        Self { scratch, root }
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let workspace = Self::new();
        files
            .iter()
            .for_each(|(path, text)| _ = workspace.file(path, text));
        workspace
    }

    /// A copy of `examples/shop`.
    pub fn example() -> Self {
        let workspace = Self::new();
        for path in [
            "pyproject.toml",
            "src/shop/__init__.py",
            "src/shop/cart.py",
            "src/shop/coupon.py",
            "tests/test_cart.py",
            "reports/junit.xml",
            "reports/lcov.info",
            "reports/sbom.cdx.json",
        ] {
            workspace.file(path, project_file(&format!("examples/shop/{path}")));
        }
        workspace
    }

    pub fn file(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.root.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
        self
    }

    /// Source files of fifty numbered lines.
    pub fn sources(&self, paths: &[&str]) -> &Self {
        let text: String = (1..=50).map(|line| format!("line {line}\n")).collect();
        paths.iter().for_each(|path| _ = self.file(path, &text));
        self
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.root.join(path))
            .unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn has(&self, path: &str) -> bool {
        self.root.join(path).exists()
    }

    /// A place beside the repository.
    pub fn outside(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// Makes it a git work tree that tracks `paths`.
    pub fn track(&self, paths: &[&str]) -> &Self {
        for arguments in [&["init", "-q"][..], &[&["add", "-f"], paths].concat()] {
            let status = Command::new("git")
                .args(arguments)
                .current_dir(&self.root)
                .env_remove("GIT_DIR")
                .env_remove("GIT_INDEX_FILE")
                .status();
            assert!(status.unwrap().success());
        }
        self
    }

    /// With an empty environment, so that no token of the machine's can make it publish.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_debrief"));
        command
            .args(arguments)
            .current_dir(&self.root)
            .env_clear()
            .env("SOURCE_DATE_EPOCH", "1736937000")
            .stdin(Stdio::null());
        command.envs(std::env::var_os("SYSTEMROOT").map(|folder| ("SYSTEMROOT", folder)));
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.finish(&mut self.command(arguments))
    }

    /// Runs it, and reads the files that it wrote. An earlier run's files read as empty.
    pub fn finish(&self, command: &mut Command) -> Run {
        let folder = self.root.join("debrief-results");
        backdate_files(&folder);
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let file = |name| read_if_new(&folder.join(name)).unwrap_or_default();
        let json = |name| serde_json::from_str(&file(name)).unwrap_or_default();
        let (stdout, stderr) = (text(output.stdout), text(output.stderr));
        let code = output
            .status
            .code()
            .unwrap_or_else(|| panic!("killed: {stderr}"));
        assert!(code <= 2, "{stderr}");
        Run {
            code,
            stdout,
            stderr,
            results: json("ci-results.json"),
            evidence: json("evidence.json"),
            markdown: file("latest.md"),
            junit: file("junit-results.xml"),
        }
    }
}

/// Two runs can fall within one tick of the file system's clock, so old files are marked instead.
fn backdate_files(folder: &Path) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        if entry.file_type().unwrap().is_file() {
            let file = std::fs::File::options().write(true).open(entry.path());
            file.unwrap().set_modified(UNIX_EPOCH).unwrap();
        }
    }
}

fn read_if_new(path: &Path) -> Option<String> {
    let metadata = path.symlink_metadata().ok()?;
    let is_new = metadata.is_file() && metadata.modified().unwrap() != UNIX_EPOCH;
    is_new.then(|| std::fs::read_to_string(path).unwrap())
}

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
    pub results: Value,
    pub evidence: Value,
    pub markdown: String,
    pub junit: String,
}

impl Run {
    /// Checks the status, and that the exit code and the sums agree with it.
    #[track_caller]
    pub fn is(&self, status: &str) -> &Self {
        assert_eq!(
            self.results["status"], status,
            "{}{}",
            self.stdout, self.stderr
        );
        assert_eq!(
            ["pass", "fail", "error"][self.code as usize],
            status,
            "{}",
            self.stderr
        );
        let sum: u64 = ["passed", "failed", "errored", "invalid", "skipped"]
            .iter()
            .map(|key| self.count(key))
            .sum();
        assert_eq!((self.count("total"), self.tests().len() as u64), (sum, sum));
        self
    }

    /// Checks for an error entry that says `words`.
    #[track_caller]
    pub fn errs(&self, words: &str) -> &Self {
        let errors: Vec<_> = self
            .is("error")
            .tests()
            .iter()
            .filter_map(|test| test["error"].as_str())
            .collect();
        assert!(
            errors.iter().any(|error| error.contains(words)),
            "no {words:?} in {errors:#?}"
        );
        self
    }

    /// Checks for a fault of usage, which is no verdict.
    #[track_caller]
    pub fn refuses(&self, words: &str) {
        assert_eq!(self.code, 2, "{}", self.stdout);
        assert!(
            self.stderr.contains(words),
            "no {words:?} in {}",
            self.stderr
        );
    }

    #[track_caller]
    pub fn shows(&self, words: &str) -> &Self {
        assert!(
            self.markdown.contains(words),
            "no {words:?} in:\n{}",
            self.markdown
        );
        self
    }

    pub fn count(&self, key: &str) -> u64 {
        self.results["summary"][key].as_u64().unwrap_or(0)
    }

    /// Passed, failed and skipped.
    pub fn counts(&self) -> [u64; 3] {
        ["passed", "failed", "skipped"].map(|key| self.count(key))
    }

    pub fn ratio(&self, key: &str) -> [u64; 2] {
        pair(&self.results["coverage"][key])
    }

    /// Line coverage of a file of the repository.
    pub fn lines_of(&self, path: &str) -> Option<[u64; 2]> {
        let files = self.evidence["coverage"].as_array().unwrap();
        files
            .iter()
            .find(|file| file["path"] == path && file["inRepository"] == true)
            .map(|file| pair(&file["lines"]))
    }

    pub fn tests(&self) -> &[Value] {
        self.results["tests"].as_array().unwrap()
    }

    pub fn ids(&self) -> Vec<&str> {
        column(&self.results["tests"], "id")
    }

    pub fn reports(&self) -> Vec<&str> {
        column(&self.evidence["reports"], "path")
    }

    pub fn issues(&self) -> Vec<&str> {
        column(&self.results["validation"]["issues"], "type")
    }

    /// A field of the first failure.
    pub fn failure(&self, field: &str) -> &str {
        self.evidence["failures"][0][field]
            .as_str()
            .unwrap_or_default()
    }
}

pub fn column<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item[key].as_str().unwrap_or_default())
        .collect()
}

fn pair(ratio: &Value) -> [u64; 2] {
    ["covered", "total"].map(|key| ratio[key].as_u64().unwrap_or(0))
}

pub fn project_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn project_file(path: &str) -> String {
    std::fs::read_to_string(project_path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
}

/// Runs on one named report.
pub fn read(name: &str, content: impl AsRef<[u8]>) -> Run {
    Workspace::new().file(name, content).run(&[name])
}

/// Runs on one report that the search must find.
pub fn find(name: &str, content: impl AsRef<[u8]>) -> Run {
    Workspace::new().file(name, content).run(&[])
}
