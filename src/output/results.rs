//! `ci-results.json`: enough to gate and to locate.

use std::collections::BTreeMap;
use std::io::{self, Write};

use schemars::JsonSchema;
use serde::ser::{Error, SerializeSeq};
use serde::{Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};

use super::json;
use crate::model::{Location, Outcome, Ratio, Severity, Status, Summary};
use crate::view::{GateView, IssueView, View};

/// The verdict of one run of debrief. A key that is not required is left out when it is zero, empty or not applicable.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "ci-results.json")]
struct Results<'a> {
    status: Status,
    summary: Summary,
    /// Every test case, then one entry for each cause of `error`.
    #[schemars(with = "Vec<Entry>")]
    tests: Tests<'a>,
    /// Left out with `--skip-validation`.
    #[serde(skip_serializing_if = "Option::is_none")]
    validation: Option<Validation<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    coverage: Option<Coverage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sbom: Option<SbomSummary>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    gates: &'a [GateView],
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Entry<'a> {
    /// The class and the name.
    id: &'a str,
    /// The repository's file where known, else what the report states, else the report's path.
    #[schemars(with = "String")]
    source_file: &'a RawValue,
    status: Outcome,
    /// The folder of `sourceFile`, where that is below the test root.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    group: Option<&'a RawValue>,
    /// Of a failure: `path:line`, or the path alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    location: Option<&'a Location>,
    /// Of an error: its cause and remedy.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
}

#[derive(Serialize, JsonSchema)]
struct Validation<'a> {
    valid: bool,
    issues: &'a [IssueView],
}

#[derive(Serialize, JsonSchema)]
struct Coverage {
    lines: Ratio,
    #[serde(skip_serializing_if = "Option::is_none")]
    functions: Option<Ratio>,
    #[serde(skip_serializing_if = "Option::is_none")]
    branches: Option<Ratio>,
    /// The measured lines that the change adds.
    #[serde(skip_serializing_if = "Option::is_none")]
    patch: Option<Ratio>,
}

#[derive(Serialize, JsonSchema)]
struct SbomSummary {
    packages: usize,
    /// How many distinct ids have each severity.
    vulnerabilities: BTreeMap<Severity, usize>,
}

pub fn write(out: &mut impl Write, view: &View) -> io::Result<()> {
    let verdict = &view.verdict;
    let results = Results {
        status: verdict.status,
        summary: verdict.summary,
        tests: Tests(view),
        validation: verdict.issues.as_deref().map(|issues| Validation {
            valid: issues.is_empty(),
            issues,
        }),
        coverage: view.coverage.as_ref().map(|coverage| Coverage {
            lines: coverage.totals.lines,
            functions: coverage.totals.functions.measured(),
            branches: coverage.totals.branches.measured(),
            patch: view.patch.as_ref().map(|patch| patch.lines),
        }),
        sbom: view.sbom.as_ref().map(|sbom| SbomSummary {
            packages: sbom.packages.len(),
            vulnerabilities: sbom.by_severity(),
        }),
        gates: &verdict.gates,
    };
    json::write(out, &results)
}

pub fn schema() -> schemars::Schema {
    schemars::generate::SchemaSettings::default()
        .for_serialize()
        .into_generator()
        .into_root_schema_for::<Results>()
}

struct Tests<'a>(&'a View);

impl Serialize for Tests<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let view = self.0;
        let mut id = String::new();
        let mut list = serializer.serialize_seq(None)?;
        // Neighbours mostly share their source, which is then escaped once for all of them.
        let escaped = |text: &str| to_raw_value(text).map_err(S::Error::custom);
        let mut source = "";
        let mut source_file = escaped(source)?;
        let mut group = None;
        for test in view.tests() {
            if !std::ptr::eq(source, test.source) {
                source = test.source;
                source_file = escaped(source)?;
                group = view.about.group(source).map(escaped).transpose()?;
            }
            test.placed.suite.write_id(test.case, &mut id);
            list.serialize_element(&Entry {
                id: &id,
                source_file: &source_file,
                status: test.case.outcome,
                group: group.as_deref(),
                location: test
                    .failure
                    .and_then(|failure| failure.explanation.location.as_ref()),
                error: (test.case.outcome == Outcome::Error).then(|| test.case.message()),
            })?;
        }
        for error in &view.verdict.errors {
            let source_file = &escaped(&error.source)?;
            let message = error.with_last_words();
            list.serialize_element(&Entry {
                id: &error.id,
                source_file,
                status: Outcome::Error,
                group: None,
                location: None,
                error: Some(&message),
            })?;
        }
        list.end()
    }
}
