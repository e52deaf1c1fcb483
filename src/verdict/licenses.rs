//! Which packages cannot be used without a denied licence.

use rustc_hash::FxHashMap;

use crate::licenses::{self, Ban};
use crate::model::Package;

pub struct Barred<'a> {
    /// Its place among the packages.
    pub at: usize,
    pub package: &'a Package,
    /// As the SBOM states it.
    pub license: &'a str,
}

/// A package with several licences must meet them all.
pub fn barred<'a>(packages: &'a [Package], bans: &[Ban]) -> Vec<Barred<'a>> {
    // Thousands of packages share a few dozen licences.
    let mut rulings = FxHashMap::default();
    let barred = packages.iter().enumerate().filter_map(|(at, package)| {
        let license = package.licenses.iter().find(|license| {
            *rulings
                .entry(*license)
                .or_insert_with(|| licenses::is_barred(license, bans))
        })?;
        Some(Barred {
            at,
            package,
            license,
        })
    });
    barred.collect()
}

/// How many packages state no licence, and so cannot be judged.
pub fn unstated(packages: &[Package]) -> usize {
    let states_one = |package: &Package| package.licenses.iter().any(|it| licenses::is_stated(it));
    packages.iter().filter(|it| !states_one(it)).count()
}
