//! The tables that only `debrief.toml` has.
//!
//! ```toml
//! [components."libs/billing"]
//! min-coverage = 95
//!
//! [[quarantine]]
//! test = "tests.test_api › test_upload*"
//! reason = "Times out under load; issue 412"
//! until = 2027-03-01
//! ```

use std::collections::BTreeMap;

use globset::{GlobBuilder, GlobMatcher};
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use toml::Value;

use crate::model::Percent;
use crate::paths;

const EMPTY: &str = "it cannot be empty";

/// Gates by folder. They hold beside the top-level ones.
pub type Components = BTreeMap<Folder, CoverageGates>;

/// A folder as the outputs write it: relative to the root, with `/`, and empty for the root itself.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct Folder(String);

/// A folder's own gates
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(!default)]
pub struct CoverageGates {
    /// Fail below this percentage of the folder's lines
    #[serde(deserialize_with = "percent")]
    #[schemars(with = "Option<f64>", range(min = 0, max = 100))]
    pub min_coverage: Option<Percent>,
    /// Fail below this percentage of the folder's branches
    #[serde(deserialize_with = "percent")]
    #[schemars(with = "Option<f64>", range(min = 0, max = 100))]
    pub min_branch_coverage: Option<Percent>,
    /// Fail below this percentage of the lines that the change adds to the folder
    #[serde(deserialize_with = "percent")]
    #[schemars(with = "Option<f64>", range(min = 0, max = 100))]
    pub min_patch_coverage: Option<Percent>,
    /// Fail if the folder's line coverage is more than this many points below the baseline's
    #[serde(deserialize_with = "percent")]
    #[schemars(with = "Option<f64>", range(min = 0, max = 100))]
    pub max_coverage_drop: Option<Percent>,
}

/// `*` stands for any text and `?` for one ASCII character. Brackets and braces stand for
/// themselves, since ids are full of them.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct IdGlob {
    written: String,
    matcher: GlobMatcher,
}

/// A test whose failure is shown, and does not set the exit code
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Quarantine {
    /// A test's id, in which * stands for any text
    #[schemars(with = "String")]
    pub test: IdGlob,
    /// Only the tests of this component
    #[schemars(with = "Option<String>")]
    pub component: Option<Folder>,
    /// Why the failure is accepted. It is shown beside it
    #[serde(deserialize_with = "filled")]
    pub reason: String,
    /// The last day of the quarantine, such as 2027-03-01
    #[serde(deserialize_with = "date")]
    #[schemars(with = "String")]
    pub until: Date,
}

impl Folder {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Folder {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let path = paths::normalise(&written);
        if paths::is_absolute(&path) || path.split('/').any(|segment| segment == "..") {
            return Err(format!(
                "{written:?} must be a folder inside the root, written from there"
            ));
        }
        Ok(Self(path.into()))
    }
}

impl IdGlob {
    pub fn as_str(&self) -> &str {
        &self.written
    }

    pub fn matches(&self, id: &str) -> bool {
        self.matcher.is_match(id)
    }
}

impl TryFrom<String> for IdGlob {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let written = written.trim().to_owned();
        if written.is_empty() {
            return Err(EMPTY.into());
        }
        let mut pattern = String::new();
        for c in written.chars() {
            match c {
                '*' if pattern.ends_with('*') => {}
                '[' | ']' | '{' | '}' | '\\' => pattern.extend(['\\', c]),
                _ => pattern.push(c),
            }
        }
        // On Windows, globset reads a backslash in what it matches as a slash.
        let pattern = if cfg!(windows) {
            pattern.replace(r"\\", "/")
        } else {
            pattern
        };
        let glob = GlobBuilder::new(&pattern).backslash_escape(true).build();
        let matcher = glob.map_err(|error| error.to_string())?.compile_matcher();
        Ok(Self { written, matcher })
    }
}

/// A number, or text such as `"80%"`.
fn percent<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Percent>, D::Error> {
    let text = match Value::deserialize(deserializer)? {
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => number.to_string(),
        Value::String(text) => text,
        _ => String::new(),
    };
    text.parse().map(Some).map_err(D::Error::custom)
}

fn filled<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let text = String::deserialize(deserializer)?;
    if text.trim().is_empty() {
        return Err(D::Error::custom(EMPTY));
    }
    Ok(text.trim().into())
}

/// With quotes or without.
fn date<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Date, D::Error> {
    let text = match Value::deserialize(deserializer)? {
        Value::Datetime(date) => date.to_string(),
        Value::String(text) => text,
        _ => String::new(),
    };
    let date = text.trim().parse();
    date.map_err(|_| D::Error::custom("it takes a date, such as 2027-03-01"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_stars_and_question_marks_are_special() {
        for (glob, id, matches) in [
            ("api › test_upload*", "api › test_upload[a/b]", true),
            ("api › test_upload", "api › test_upload_big", false),
            ("test_a[py3.1?]", "test_a[py3.12]", true),
            ("test_a[12]", "test_a1", false),
            ("*renders {a,b} \\d", "Cart renders {a,b} \\d", true),
            ("a/**/b", "a/b", false),
        ] {
            let glob = IdGlob::try_from(glob.to_owned()).unwrap();
            assert_eq!(glob.matches(id), matches, "{id}");
        }
    }

    #[test]
    fn a_folder_is_written_as_the_outputs_write_it() {
        let folder = |written: &str| Folder::try_from(written.to_owned()).map(|it| it.0).ok();
        assert_eq!(folder("./libs\\billing/").as_deref(), Some("libs/billing"));
        assert_eq!(folder(".").as_deref(), Some(""));
        assert_eq!(folder("libs/../.."), None);
        assert_eq!(folder("/libs"), None);
    }
}
