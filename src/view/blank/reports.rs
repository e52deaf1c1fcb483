//! The texts that reports state. There can be millions, so many short ones are checked at once.

use rayon::prelude::*;

use super::fields::{Blank, blank_fields};
use crate::model::{Detail, FileCoverage, Package, Sbom, Suite};
use crate::secrets::Secrets;

const PACKAGES_PER_CHECK: usize = 64;

blank_fields!(Detail { message, kind, text, output, sides, file } no_text { line });
blank_fields!(FileCoverage { path, module } no_text { lines, line_totals, functions, branches });

impl Blank for Suite {
    fn blank(&mut self, secrets: &Secrets) {
        let Self {
            scope,
            class,
            file,
            ancestors,
            host,
            cases,
        } = self;
        let labels = [scope, class, file, host];
        let names = labels.iter().map(|label| label.as_str());
        let names = names.chain(ancestors.iter().map(String::as_str));
        if !secrets.are_clean(names.chain(cases.iter().map(|case| &*case.name))) {
            labels.into_iter().for_each(|label| label.blank(secrets));
            *ancestors = ancestors
                .iter()
                .map(|name| secrets.scrubbed(name).into())
                .collect();
            cases.iter_mut().for_each(|case| case.name.blank(secrets));
        }
        cases.iter_mut().for_each(|case| case.detail.blank(secrets));
    }
}

/// A package URL can carry a registry's credentials.
impl Blank for Sbom {
    fn blank(&mut self, secrets: &Secrets) {
        let Self {
            packages,
            vulnerabilities,
            strays,
            scanned: _,
        } = self;
        packages
            .par_chunks_mut(PACKAGES_PER_CHECK)
            .for_each(|packages| {
                if !secrets.are_clean(
                    packages
                        .iter_mut()
                        .flat_map(texts)
                        .map(|text| text.as_str()),
                ) {
                    packages
                        .iter_mut()
                        .flat_map(texts)
                        .for_each(|text| text.blank(secrets));
                }
            });
        vulnerabilities.blank(secrets);
        strays.blank(secrets);
    }
}

fn texts(package: &mut Package) -> impl Iterator<Item = &mut String> {
    let Package {
        name,
        version,
        purl,
        licenses,
        vulnerabilities,
    } = package;
    let ids = vulnerabilities
        .iter_mut()
        .map(|vulnerability| &mut vulnerability.id);
    [name]
        .into_iter()
        .chain(version)
        .chain(purl)
        .chain(licenses)
        .chain(ids)
}
