//! One side of the comparison: each record of each test, whether stored or of this run.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{
    Case, CaseId, Digest, Evidence, Failure, ID_SEPARATOR, Outcome, StoredCase, StoredSuite, Suite,
};
use crate::stored::Baseline;

const BROWSERS: [&str; 5] = ["chrom", "edge", "firefox", "safari", "webkit"];

/// A test on one leg. `Source` leads back to all else that is known of it.
#[derive(Clone)]
pub struct Record<'a, Source> {
    pub component: &'a str,
    /// As `sourceFile` has it: for a failure, its stack may tell what its report does not.
    pub file: Option<&'a str>,
    pub id: &'a str,
    /// `None` where the baseline did not store it.
    pub leg: Option<Leg<'a>>,
    pub outcome: Outcome,
    pub source: Source,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Leg<'a> {
    pub report: &'a str,
    pub host: &'a str,
}

#[derive(Clone)]
pub struct InBaseline<'a> {
    pub suite: &'a StoredSuite,
    pub case: &'a StoredCase,
}

#[derive(Clone)]
pub struct InRun<'a> {
    pub id: CaseId,
    pub case: &'a Case,
}

pub type Old<'a> = Record<'a, InBaseline<'a>>;
pub type New<'a> = Record<'a, InRun<'a>>;

impl<Source> Record<'_, Source> {
    /// The test's own name, which stays when it moves to another class or module.
    pub fn name(&self) -> &str {
        self.id.rsplit(ID_SEPARATOR).next().unwrap_or_default()
    }

    pub fn ran(&self) -> bool {
        self.outcome.ran()
    }
}

/// A report that stands for identical copies of itself ran on each of their legs too.
pub fn of_baseline<'a>(
    baseline: &'a Baseline,
    is_wanted: impl Fn(&StoredSuite) -> bool,
) -> Vec<Old<'a>> {
    let copied = baseline
        .reports
        .iter()
        .filter(|report| !report.copies.is_empty());
    let copies: FxHashMap<_, _> = copied
        .map(|report| (&*report.path, &*report.copies))
        .collect();
    let mut records =
        Vec::with_capacity(baseline.suites.iter().map(|suite| suite.cases.len()).sum());
    for suite in baseline.suites.iter().filter(|suite| is_wanted(suite)) {
        let leg = suite.leg.as_ref().map(|leg| Leg {
            report: &leg.report,
            host: &leg.host,
        });
        let copies = leg.and_then(|leg| copies.get(leg.report).copied());
        for case in &suite.cases {
            let record = Record {
                component: &suite.component,
                file: suite.file.as_deref(),
                id: &case.id,
                leg,
                outcome: case.status,
                source: InBaseline { suite, case },
            };
            push_with_copies(&mut records, record, copies.unwrap_or_default());
        }
    }
    without_machine_names(records)
}

/// The ids of one suite's cases, in one allocation.
pub struct Ids {
    text: String,
    ends: Vec<usize>,
}

impl Ids {
    /// For each suite.
    pub fn of_run(evidence: &Evidence) -> Vec<Self> {
        let suites = evidence.suites.par_iter();
        suites
            .map_init(String::new, |id, placed| Self::of(&placed.suite, id))
            .collect()
    }

    /// `id` is room to write each in.
    fn of(suite: &Suite, id: &mut String) -> Self {
        let names: usize = suite.cases.iter().map(|case| case.name.len()).sum();
        let starts = suite.cases.len() * (suite.scope.len() + ID_SEPARATOR.len());
        let mut text = String::with_capacity(starts + names);
        let ends = suite.cases.iter().map(|case| {
            suite.write_id(case, id);
            text.push_str(id);
            text.len()
        });
        Self {
            ends: ends.collect(),
            text,
        }
    }

    fn get(&self, case: usize) -> &str {
        let start = case.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start..self.ends[case]]
    }
}

pub fn of_run<'a>(
    evidence: &'a Evidence,
    ids: &'a [Ids],
    failures: &'a [Failure],
    has_legs: bool,
) -> Vec<New<'a>> {
    let files_from_stacks: FxHashMap<_, _> = failures
        .iter()
        .filter_map(|failure| Some((failure.case, failure.explanation.test_file.as_deref()?)))
        .collect();
    let mut records = Vec::with_capacity(evidence.case_count());
    for (suite, placed) in evidence.suites.iter().enumerate() {
        let report = &evidence.reports[placed.report];
        let leg = has_legs.then_some(Leg {
            report: &report.path,
            host: &placed.suite.host,
        });
        for (at, case) in placed.suite.cases.iter().enumerate() {
            let id = CaseId { suite, case: at };
            let from_stack = match case.outcome {
                Outcome::Error => continue,
                Outcome::Fail => files_from_stacks.get(&id).copied(),
                _ => None,
            };
            let record = Record {
                component: &placed.component,
                file: from_stack.or(placed.file()),
                id: ids[suite].get(at),
                leg,
                outcome: case.outcome,
                source: InRun { id, case },
            };
            push_with_copies(&mut records, record, &report.copies);
        }
    }
    without_machine_names(records)
}

/// The baseline has `***` where an id held a secret, and a digest of what stood there.
pub fn restore_blanked_ids<'a>(old: &mut [Old<'a>], new: &[New<'a>]) {
    let mut ids = None;
    for record in old {
        if let Some(digest) = record.source.case.digest {
            let by_digest = || {
                new.iter()
                    .map(|new| (Digest::of(new.id), new.id))
                    .collect::<FxHashMap<_, _>>()
            };
            if let Some(id) = ids.get_or_insert_with(by_digest).get(&digest) {
                record.id = id;
            }
        }
    }
}

fn push_with_copies<'a, Source: Clone>(
    records: &mut Vec<Record<'a, Source>>,
    record: Record<'a, Source>,
    copies: &'a [String],
) {
    if let Some(leg) = record.leg {
        records.extend(copies.iter().map(|report| Record {
            leg: Some(Leg { report, ..leg }),
            ..record.clone()
        }));
    }
    records.push(record);
}

/// Playwright states its project where other runners state the machine, which is another in each
/// run. So a host counts only if it names a browser, or tells apart two runs of a test in one report.
fn without_machine_names<Source>(mut records: Vec<Record<Source>>) -> Vec<Record<Source>> {
    let mut first_hosts = FxHashMap::default();
    let with_several_hosts: FxHashSet<_> = legs_of(&records)
        .into_iter()
        .filter(|leg| *first_hosts.entry(leg.report).or_insert(leg.host) != leg.host)
        .map(|leg| leg.report)
        .collect();
    let mut with_projects = FxHashSet::default();
    let mut hosts_of_tests = FxHashMap::default();
    for record in &records {
        if let Some(Leg { report, host }) = record.leg
            && with_several_hosts.contains(report)
            && *hosts_of_tests.entry((report, record.id)).or_insert(host) != host
        {
            with_projects.insert(report);
        }
    }
    for run in records.chunk_by_mut(|a, b| a.leg == b.leg) {
        let Some(leg) = run[0].leg else { continue };
        let host = leg.host.to_lowercase();
        if !with_projects.contains(leg.report) && !BROWSERS.iter().any(|name| host.contains(name)) {
            run.iter_mut()
                .for_each(|record| record.leg = Some(Leg { host: "", ..leg }));
        }
    }
    records
}

pub fn legs_of<'a, Source>(records: &[Record<'a, Source>]) -> FxHashSet<Leg<'a>> {
    records
        .chunk_by(|a, b| a.leg == b.leg)
        .filter_map(|run| run[0].leg)
        .collect()
}
