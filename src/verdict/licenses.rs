//! Which packages cannot be used without a denied licence.

use rustc_hash::FxHashMap;
use spdx::{Expression, ParseMode};

use crate::model::Package;

/// Each as `name version (licence)`. A package with several licences must meet them all.
pub fn barred(packages: &[Package], denied: &[String]) -> Vec<String> {
    let mut rulings = FxHashMap::default();
    let barred = packages.iter().filter_map(|package| {
        let license = package.licenses.iter().find(|license| {
            *rulings
                .entry(*license)
                .or_insert_with(|| bars(license, denied))
        })?;
        Some(format!("{} ({license})", package.label()))
    });
    barred.collect()
}

fn bars(license: &str, denied: &[String]) -> bool {
    let is_denied = |name: &str| denied.iter().any(|ban| covers(ban.trim(), name));
    is_denied(license)
        || match Expression::parse_mode(license, ParseMode::LAX) {
            Ok(expression) => !expression.evaluate(|term| {
                !is_denied(&term.to_string()) && !is_denied(&term.license.to_string())
            }),
            // With no way to tell a choice from a demand, any mention counts.
            Err(_) => license.split([' ', '(', ')', '/', ',']).any(is_denied),
        }
}

/// A ban on `GPL-3.0` covers `-only` and `-or-later`; the bare, deprecated id means `-only`.
fn covers(ban: &str, license: &str) -> bool {
    let is_full_name =
        spdx::license_id(ban).is_some_and(|id| id.full_name.eq_ignore_ascii_case(license));
    let [ban, license] = [ban, license].map(|id| id.to_ascii_lowercase().replace('+', "-or-later"));
    is_full_name
        || ban.strip_suffix("-only") == Some(&license)
        || matches!(license.strip_prefix(&ban), Some("" | "-only" | "-or-later"))
}
