//! The texts that reports state. There can be millions, so many short ones are checked at once.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::fields::{Blank, blank_fields};
use crate::model::{
    Advisory, Attached, Attachment, Detail, Digest, Exposure, FileCoverage, LaterFailure, Package,
    Sbom, Suite, TestId,
};
use crate::secrets::Secrets;

const PACKAGES_PER_CHECK: usize = 64;

blank_fields!(Detail { message, kind, text, output, sides, file, later, attachments } no_text { line });
blank_fields!(LaterFailure {
    message,
    kind,
    text
});
blank_fields!(Attachment { name, content });
blank_fields!(Advisory { title, link });
blank_fields!(FileCoverage { path, module } no_text { lines, line_totals, functions, branches, ignored });

impl Blank for Attached {
    fn blank(&mut self, secrets: &Secrets) {
        match self {
            Self::Path(path) => path.blank(secrets),
            // The data is never shown as text, and blanking would break an image.
            Self::Inline { media_type, .. } => media_type.blank(secrets),
        }
    }
}

impl Blank for Exposure {
    fn blank(&mut self, secrets: &Secrets) {
        let Self { via, fixes } = self;
        via.blank(secrets);
        blank_entries(fixes, secrets);
    }
}

fn blank_entries<V: Blank>(map: &mut BTreeMap<String, V>, secrets: &Secrets) {
    for mut entry in std::mem::take(map) {
        entry.blank(secrets);
        map.extend([entry]);
    }
}

impl Blank for Suite {
    fn blank(&mut self, secrets: &Secrets) {
        let Self {
            scope,
            class,
            file,
            ancestors,
            host,
            element: _,
            cases,
            digests,
        } = self;
        let labels = [&*scope, &*class, &*file, &*host];
        let names = labels.iter().map(|label| label.as_str());
        let names = names.chain(ancestors.iter().map(String::as_str));
        if !secrets.are_clean(names.chain(cases.iter().map(|case| &*case.name))) {
            let ids = cases.iter().map(|case| {
                TestId {
                    scope,
                    name: &case.name,
                }
                .to_string()
            });
            let blanked = ids
                .enumerate()
                .filter(|(_, id)| secrets.scrubbed(id) != *id);
            *digests = blanked.map(|(at, id)| (at, Digest::of(&id))).collect();
            [scope, class, file, host]
                .into_iter()
                .for_each(|label| label.blank(secrets));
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
            advisories,
            scanned: _,
        } = self;
        let chunks = packages.par_chunks_mut(PACKAGES_PER_CHECK);
        chunks.for_each(|packages| blank_packages(packages, secrets));
        vulnerabilities.blank(secrets);
        strays.blank(secrets);
        blank_entries(advisories, secrets);
    }
}

fn blank_packages(packages: &mut [Package], secrets: &Secrets) {
    let all_texts = packages.iter_mut().flat_map(texts);
    let are_clean = secrets.are_clean(all_texts.map(|text| text.as_str()));
    for package in packages {
        if !are_clean {
            texts(package).for_each(|text| text.blank(secrets));
        }
        package.exposure.blank(secrets);
    }
}

fn texts(package: &mut Package) -> impl Iterator<Item = &mut String> {
    let Package {
        name,
        version,
        purl,
        licenses,
        vulnerabilities,
        scanned: _,
        development: _,
        exposure: _,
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
