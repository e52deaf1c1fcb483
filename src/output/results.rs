//! `ci-results.json`: enough to gate and to locate.

use std::collections::BTreeMap;
use std::io::{self, Write};

use schemars::JsonSchema;
use serde::ser::{Error, SerializeSeq};
use serde::{Serialize, Serializer};

use super::json::{self, Verbatim};
use crate::model::{Location, Outcome, PlacedSuite, Ratio, Severity, Status, Summary, TestId};
use crate::view::{GateView, IssueView, Test, View};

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
    source_file: &'a str,
    status: Outcome,
    /// The folder of `sourceFile`, where that is below the test root.
    #[serde(skip_serializing_if = "Option::is_none")]
    group: Option<&'a str>,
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
        let mut list = serializer.serialize_seq(None)?;
        let mut form = Form::default();
        for test in view.tests() {
            let is_plain = test.case.outcome < Outcome::Fail && !test.case.name.is_empty();
            if is_plain {
                let entry = form.filled_in(view, &test).map_err(S::Error::custom)?;
                list.serialize_element(&Verbatim(entry))?;
            } else {
                list.serialize_element(&Entry::of(view, &test, &test.id()))?;
            }
        }
        for error in &view.verdict.errors {
            list.serialize_element(&Entry {
                id: &error.id,
                source_file: &error.source,
                status: Outcome::Error,
                group: None,
                location: None,
                error: Some(&error.with_last_words()),
            })?;
        }
        list.end()
    }
}

impl<'a> Entry<'a> {
    fn of(view: &View, test: &Test<'a>, id: &'a str) -> Self {
        let explanation = test.failure.map(|failure| &failure.explanation);
        Self {
            id,
            source_file: test.source,
            status: test.case.outcome,
            group: view.about.group(test.source),
            location: explanation.and_then(|explanation| explanation.location.as_ref()),
            error: (test.case.outcome == Outcome::Error).then(|| test.case.message()),
        }
    }
}

/// An entry with a gap for the test's name. Neighbours that did not fail differ in nothing else,
/// so the rest is serialised once for all of them.
///
/// ```text
/// {"id":"CartTest › ____","sourceFile":"CartTest.java","status":"pass"}
/// ```
#[derive(Default)]
struct Form<'a> {
    made_for: Option<(&'a PlacedSuite, Outcome)>,
    /// Its bytes up to `gap` stay from one test to the next.
    entry: Vec<u8>,
    gap: usize,
    after_gap: Vec<u8>,
    quoted_name: Vec<u8>,
}

impl<'a> Form<'a> {
    fn filled_in(&mut self, view: &View, test: &Test<'a>) -> serde_json::Result<&[u8]> {
        let fits = |(placed, outcome): (&PlacedSuite, _)| {
            std::ptr::eq(placed, test.placed) && outcome == test.case.outcome
        };
        if !self.made_for.is_some_and(fits) {
            self.make_for(view, test)?;
        }
        self.quoted_name.clear();
        serde_json::to_writer(&mut self.quoted_name, &test.case.name)?;
        self.entry.truncate(self.gap);
        self.entry
            .extend_from_slice(&self.quoted_name[1..self.quoted_name.len() - 1]);
        self.entry.extend_from_slice(&self.after_gap);
        Ok(&self.entry)
    }

    fn make_for(&mut self, view: &View, test: &Test<'a>) -> serde_json::Result<()> {
        // Inside a string a quote is escaped, so this can only be the end of the id.
        const END_OF_ID: &[u8] = br#"","sourceFile":"#;
        let scope = &test.placed.suite.scope;
        let start_of_id = TestId { scope, name: "" }.to_string();
        self.entry.clear();
        serde_json::to_writer(&mut self.entry, &Entry::of(view, test, &start_of_id))?;
        let mut quotes = memchr::memchr_iter(b'"', &self.entry);
        let gap = quotes.find(|at| self.entry[*at..].starts_with(END_OF_ID));
        self.gap = gap.ok_or_else(|| Error::custom("an entry does not start with its id"))?;
        self.after_gap.clear();
        self.after_gap.extend_from_slice(&self.entry[self.gap..]);
        self.made_for = Some((test.placed, test.case.outcome));
        Ok(())
    }
}
