//! The texts of a comparison.

use rustc_hash::FxHashMap;

use super::fields::{Blank, blank_fields};
use crate::model::{
    Absences, Changes, CoverageChanges, DependencyChanges, FileChange, Handover, History, Leg,
    LostCoverage, Partial, Patch, PatchFile, Precedent, Skip, Slowdown, Spread, Standing,
    StoredCase, StoredComponent, StoredSuite, TestChanges, TestRecord,
};
use crate::secrets::Secrets;

blank_fields!(Patch { files, partial } no_text { lines });
blank_fields!(PatchFile { path, component } no_text { lines, uncovered, is_loaded });
blank_fields!(Standing { precedent, spread } no_text { flakiness, in_changed_code });
blank_fields!(Spread {
    fails_on,
    passes_on
});
blank_fields!(Changes {
    commit,
    components,
    tests,
    coverage,
    dependencies
});
blank_fields!(Absences { not_run, silent, unmeasured } no_text { is_all_unchanged });
blank_fields!(TestChanges {
    fixed, added, moved, removed, missing, newly_skipped, unexplained, legs_gone, slower
} no_text { had_tests, marks });
blank_fields!(Skip { id, reason });
blank_fields!(Slowdown { id } no_text { case, usual_seconds, seconds });
blank_fields!(CoverageChanges { files_before, components_before, files, lost } no_text { before });
blank_fields!(FileChange { path } no_text { before, now });
blank_fields!(LostCoverage { path } no_text { count, lines });
blank_fields!(DependencyChanges {
    added,
    removed,
    upgraded,
    new_vulnerabilities,
    resolved_vulnerabilities
});
// The packages come from a baseline, which was blanked when it was written.
blank_fields!(Handover { history, components, suites } no_text { millis, packages });
blank_fields!(History { tests } no_text { coverage, runs });
blank_fields!(TestRecord { component, file, id } no_text { record });
blank_fields!(StoredComponent { path } no_text { digest, has_sbom });
blank_fields!(StoredSuite { component, file, leg, cases } no_text { in_repository });
blank_fields!(StoredCase { id, kind } no_text { status, millis, digest });
blank_fields!(Leg { report, host });

impl Blank for Partial {
    fn blank(&mut self, secrets: &Secrets) {
        match self {
            Self::DiffIsCut => {}
            Self::Files(paths) => paths.blank(secrets),
        }
    }
}

impl Blank for Precedent {
    fn blank(&mut self, secrets: &Secrets) {
        if let Self::OtherKind { before, now } = self {
            before.blank(secrets);
            now.blank(secrets);
        }
    }
}

/// The names of legs, by suite.
impl Blank for FxHashMap<usize, String> {
    fn blank(&mut self, secrets: &Secrets) {
        self.values_mut().for_each(|name| name.blank(secrets));
    }
}
