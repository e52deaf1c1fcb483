//! Files that only repeat another: identical ones, and those that TestNG adds.

use std::collections::hash_map::Entry;
use std::io::{BufRead, BufReader};
use std::path::Path;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sha2::{Digest, Sha256};

use super::report::PlacedReport;
use crate::readers::TESTNG_COPY;
use crate::{paths, text};

const MAVEN_FOLDERS: [&str; 2] = ["surefire-reports", "failsafe-reports"];
const HASH_BUFFER_BYTES: usize = 64 << 10;

/// TestNG writes each run three times, and Surefire once more. Surefire's files count where there
/// are any, and else `testng-results.xml` does.
pub fn drop_testng_copies(reports: &mut Vec<PlacedReport>) {
    let folder_of = |report: &PlacedReport| paths::split(&report.path).0.to_owned();
    let is_surefires = |report: &PlacedReport| {
        paths::split(&report.path).1.starts_with("TEST-") && report.producer != TESTNG_COPY
    };
    let with_testng: FxHashSet<_> = reports
        .iter()
        .filter(|report| report.format == "testng")
        .map(folder_of)
        .collect();
    if with_testng.is_empty() {
        return;
    }
    let with_surefire = reports
        .iter()
        .filter(|report| is_surefires(report))
        .map(folder_of);
    let with_surefire: FxHashSet<_> = with_surefire
        .filter(|folder| MAVEN_FOLDERS.iter().any(|name| folder.ends_with(name)))
        .collect();
    reports.retain(|report| {
        let above = paths::ancestors(&report.path).filter(|folder| with_testng.contains(*folder));
        let counts = above.into_iter().all(|folder| {
            let inner = paths::below(folder, &report.path).unwrap_or_default();
            if with_surefire.contains(folder) {
                is_surefires(report) && !inner.contains('/')
            } else {
                report.producer != TESTNG_COPY && !inner.starts_with("junitreports/")
            }
        });
        if !counts {
            log::debug!(
                "{} does not count: TestNG wrote that run to another file too",
                report.path
            );
        }
        counts
    });
}

/// Of identical files the first is kept, and notes the others' paths.
pub fn drop_identical(reports: &mut Vec<PlacedReport>) {
    // Only files that agree in all that is at hand are read again.
    let likenesses: Vec<_> = reports.par_iter().map(likeness).collect();
    let mut alike = FxHashMap::<u64, usize>::default();
    for likeness in &likenesses {
        *alike.entry(*likeness).or_default() += 1;
    }
    if alike.len() == reports.len() {
        return;
    }
    let identities = reports
        .par_iter()
        .zip(likenesses)
        .map(|(report, likeness)| {
            if alike[&likeness] == 1 {
                return None;
            }
            // With `--retries`, a rerun may have changed what one of two identical files says.
            let failures = report.cases().filter(|(_, case)| case.failed()).count();
            Some((digest(&report.disk)?, failures))
        });
    let identities: Vec<_> = identities.collect();
    let mut firsts = FxHashMap::<_, usize>::default();
    for (report, identity) in std::mem::take(reports).into_iter().zip(identities) {
        match identity.map(|identity| firsts.entry(identity)) {
            Some(Entry::Occupied(first)) => {
                let first = &mut reports[*first.get()];
                log::debug!(
                    "{} does not count: it is identical to {}",
                    report.path,
                    first.path
                );
                first.copies.push(report.path);
            }
            Some(Entry::Vacant(place)) => {
                place.insert(reports.len());
                reports.push(report);
            }
            None => reports.push(report),
        }
    }
}

/// Equal for identical files, and for few others.
fn likeness(report: &PlacedReport) -> u64 {
    let first = report.cases().next();
    let first =
        first.map(|(suite, case)| (&suite.scope, &case.name, case.seconds.map(f32::to_bits)));
    text::hash((report.size, report.started, first))
}

fn digest(file: &Path) -> Option<[u8; 32]> {
    let mut file = BufReader::with_capacity(HASH_BUFFER_BYTES, std::fs::File::open(file).ok()?);
    let mut hasher = Sha256::new();
    loop {
        let chunk = file.fill_buf().ok()?;
        if chunk.is_empty() {
            return Some(hasher.finalize().into());
        }
        hasher.update(chunk);
        let length = chunk.len();
        file.consume(length);
    }
}
