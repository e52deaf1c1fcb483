//! The texts of a comparison.

use super::fields::{Blank, blank_fields};
use crate::model::{
    Changes, CoverageChanges, DependencyChanges, FileChange, Gap, History, Partial, Patch,
    TestChanges, TestRecord,
};
use crate::secrets::Secrets;

blank_fields!(Patch { gaps, unmeasured, partial } no_text { lines });
blank_fields!(Gap { path } no_text { lines, uncovered });
blank_fields!(Changes {
    commit,
    tests,
    coverage,
    dependencies
});
blank_fields!(TestChanges { silent_components, fixed, added, removed, newly_skipped } no_text { had_tests });
blank_fields!(CoverageChanges { components_before, files } no_text { before });
blank_fields!(FileChange { path } no_text { before, now });
blank_fields!(DependencyChanges {
    added,
    removed,
    upgraded,
    new_vulnerabilities,
    resolved_vulnerabilities
});
blank_fields!(History { tests } no_text { coverage });
blank_fields!(TestRecord { component, id } no_text { record });

impl Blank for Partial {
    fn blank(&mut self, secrets: &Secrets) {
        match self {
            Self::DiffIsCut => {}
            Self::Files(paths) => paths.blank(secrets),
        }
    }
}
