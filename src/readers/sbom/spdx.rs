//! SPDX 2 JSON.

use serde::Deserialize;

use crate::model::{Package, Rejection, Sbom, Severity, Vulnerability};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::json::{self, List, Text};
use crate::readers::reject::Result;
use crate::readers::source::Source;

pub const FORMAT: Format = Format {
    name: "spdx",
    usual_names: &["*.spdx.json"],
    openings: &[
        "SPDXID",
        "files",
        "packages",
        "relationships",
        "sbom",
        "hasExtractedLicensingInfos",
    ],
    recognises,
    read,
};

fn recognises(head: &Head) -> bool {
    head.has("spdxVersion") || head.has("sbom/spdxVersion")
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Document<'a> {
    spdx_version: Text<'a>,
    packages: Option<Vec<Converted<'a>>>,
    /// GitHub's export wraps the document.
    sbom: Option<Box<Document<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Entry<'a> {
    name: Text<'a>,
    version_info: Text<'a>,
    license_concluded: Text<'a>,
    license_declared: Text<'a>,
    external_refs: List<Reference<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Reference<'a> {
    #[serde(rename = "referenceCategory")]
    category: Text<'a>,
    #[serde(rename = "referenceType")]
    kind: Text<'a>,
    #[serde(rename = "referenceLocator")]
    locator: Text<'a>,
}

/// Converts as it is parsed, so that only one entry is held at a time.
#[derive(Deserialize)]
#[serde(from = "Entry", bound(deserialize = "'de: 'a"))]
struct Converted<'a>(Package, std::marker::PhantomData<&'a ()>);

impl<'a> From<Entry<'a>> for Converted<'a> {
    fn from(entry: Entry) -> Self {
        let stated = |text: &Text| {
            if matches!(&**text, "NOASSERTION" | "NONE") {
                None
            } else {
                text.filled()
            }
        };
        let references = || entry.external_refs.iter();
        let advisories =
            references().filter(|r| &*r.category == "SECURITY" && &*r.kind == "advisory");
        let package = Package {
            name: entry.name.to_string(),
            version: stated(&entry.version_info),
            purl: references()
                .find(|r| &*r.kind == "purl")
                .and_then(|r| r.locator.filled()),
            licenses: stated(&entry.license_concluded)
                .or_else(|| stated(&entry.license_declared))
                .into_iter()
                .collect(),
            vulnerabilities: advisories
                .map(|r| Vulnerability {
                    id: r.locator.to_string(),
                    severity: Severity::Unknown,
                })
                .collect(),
            ..Package::default()
        };
        Self(package, std::marker::PhantomData)
    }
}

fn read(source: &Source) -> Result<Report> {
    source.whole(|text| {
        let mut sbom = Sbom::default();
        for mut document in json::documents::<Document>(text)? {
            let document = document.sbom.take().map_or(document, |inner| *inner);
            if !matches!(&*document.spdx_version, "SPDX-2.2" | "SPDX-2.3") {
                return Err(Rejection::UnsupportedSbom);
            }
            let listed = document.packages.unwrap_or_default().into_iter();
            let packages: Vec<_> = listed.map(|Converted(package, _)| package).collect();
            for advisory in packages.iter().flat_map(|package| &package.vulnerabilities) {
                sbom.record(&advisory.id, advisory.severity);
            }
            // The usual lone document keeps its list where it is.
            if sbom.packages.is_empty() {
                sbom.packages = packages;
            } else {
                sbom.packages.extend(packages);
            }
        }
        sbom.scanned = !sbom.vulnerabilities.is_empty();
        for package in &mut sbom.packages {
            package.scanned = sbom.scanned;
        }
        Ok(Report::Sbom(sbom))
    })
}
