//! Grype's own JSON. It lists a package only where that matches a vulnerability.

use serde::Deserialize;

use super::inventory::{Finding, Found, Inventory};
use crate::model::{Package, Sbom, Severity};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::json::{self, Hint, List, Record, Text};
use crate::readers::reject::Result;
use crate::readers::source::Source;

pub const FORMAT: Format = Format {
    name: "grype-json",
    usual_names: &["grype.json", "grype-results.json"],
    openings: &["matches"],
    recognises,
    read,
};

/// Its `descriptor` comes last, after any matches.
fn recognises(head: &Head) -> bool {
    let is_signed = head.has("descriptor/name") && head.text.contains("\"grype\"");
    head.has("matches")
        && (is_signed || head.mentions_any(&["\"matchDetails\"", "\"relatedVulnerabilities\""]))
}

/// One vulnerability of one package. Those that the user's rules ignore are listed elsewhere.
#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Match<'a> {
    vulnerability: Vulnerability<'a>,
    artifact: Artifact<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Vulnerability<'a> {
    id: Text<'a>,
    severity: Text<'a>,
    description: Text<'a>,
    data_source: Text<'a>,
    fix: Hint<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Fix<'a> {
    versions: List<Text<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Artifact<'a> {
    name: Text<'a>,
    version: Text<'a>,
    purl: Text<'a>,
    licenses: List<Text<'a>>,
}

fn read(source: &Source) -> Result<Report> {
    let mut inventory = Inventory::default();
    json::documents(source, |json| {
        json.object_with(&["matches"], |json, key| match key {
            "matches" => json.records(read_match, |matches| {
                matches
                    .into_iter()
                    .try_for_each(|found| inventory.add_found(found))
            }),
            _ => json.skip(),
        })
    })?;
    let mut sbom = Sbom::default();
    inventory.finish(true, &mut sbom)?;
    Ok(Report::Sbom(sbom))
}

fn read_match(record: &mut Record, found: &mut Vec<Found>) -> Result<()> {
    let Match {
        vulnerability,
        artifact,
    } = record.parse()?;
    let severity = match vulnerability.severity.as_str() {
        // The one level below `Low`, which CycloneDX calls `none`.
        "Negligible" => Severity::None,
        other => Severity::named(other).unwrap_or(Severity::Unknown),
    };
    found.push(Found {
        package: Package {
            name: artifact.name.into(),
            version: artifact.version.filled(),
            purl: artifact.purl.filled(),
            licenses: artifact.licenses.into_iter().map(String::from).collect(),
            ..Package::default()
        },
        finding: Finding::new(
            &vulnerability.id,
            severity,
            &vulnerability.description,
            &vulnerability.data_source,
        ),
        fix: vulnerability.fix.get::<Fix>().versions.join(", "),
    });
    Ok(())
}
