//! Trivy's own JSON: one *result* for each lock file or system that it scanned.

use serde::Deserialize;

use super::graph::{Edge, Graph, Node};
use super::inventory::{Finding, Found, Inventory};
use crate::model::{Package, ReportLimit, Sbom, Severity};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::json::{self, Hint, Json, List, Record, Text};
use crate::readers::limits;
use crate::readers::reject::Result;
use crate::readers::source::Source;

pub const FORMAT: Format = Format {
    name: "trivy-json",
    usual_names: &["trivy.json", "trivy-results.json"],
    openings: &[],
    recognises,
    read,
};

/// Those of results that are about packages; others are about secrets, settings and licences.
const PACKAGE_CLASSES: &[&str] = &["os-pkgs", "lang-pkgs"];

fn recognises(head: &Head) -> bool {
    head.has("SchemaVersion") && (head.has("ArtifactName") || head.has("ArtifactType"))
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase", bound(deserialize = "'de: 'a"))]
struct StatedPackage<'a> {
    #[serde(rename = "ID")]
    id: Text<'a>,
    name: Text<'a>,
    epoch: u64,
    version: Text<'a>,
    release: Text<'a>,
    identifier: Identifier<'a>,
    licenses: List<Text<'a>>,
    dev: bool,
    relationship: Hint<'a>,
    depends_on: List<Text<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Identifier<'a> {
    #[serde(rename = "PURL")]
    purl: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase", bound(deserialize = "'de: 'a"))]
struct StatedVulnerability<'a> {
    #[serde(rename = "VulnerabilityID")]
    id: Text<'a>,
    pkg_name: Text<'a>,
    pkg_identifier: Identifier<'a>,
    installed_version: Text<'a>,
    fixed_version: Text<'a>,
    severity: Text<'a>,
    title: Text<'a>,
    description: Hint<'a>,
    #[serde(rename = "PrimaryURL")]
    link: Text<'a>,
}

#[derive(Default)]
struct Listed {
    packages: Vec<(Package, Node)>,
    edges: Vec<Edge>,
}

fn read(source: &Source) -> Result<Report> {
    let mut sbom = Sbom::default();
    json::documents(source, |json| {
        let mut results = 0;
        json.object(|json, key| match key {
            "Results" => json.array(|json| {
                results += 1;
                read_result(json, &mut sbom)
            }),
            _ => json.skip(),
        })?;
        // A clean scan may have no result at all.
        sbom.scanned |= results == 0;
        Ok(())
    })?;
    Ok(Report::Sbom(sbom))
}

fn read_result(json: &mut Json, all: &mut Sbom) -> Result<()> {
    let mut class = None::<String>;
    let mut inventory = Inventory::default();
    let mut nodes = Vec::new();
    let mut graph = Graph::default();
    let mut found = Vec::new();
    graph.roots.push(project());
    json.object(|json, key| match key {
        "Class" => json.value_into(&mut class),
        "Packages" => json.records(read_package, |listed| {
            for (package, node) in listed.packages {
                inventory.add(package)?;
                nodes.push(node);
            }
            graph.extend(listed.edges);
            Ok(())
        }),
        "Vulnerabilities" => json.records(read_vulnerability, |more| {
            found.extend(more);
            limits::check(ReportLimit::Packages, found.len())
        }),
        _ => json.skip(),
    })?;
    let is_of_packages = class.is_none_or(|class| PACKAGE_CLASSES.contains(&&*class));
    let was_scanned = is_of_packages || !found.is_empty();
    for found in found {
        inventory.add_found(found)?;
    }
    graph.explain(&mut inventory.sbom.packages, &nodes);
    inventory.finish(was_scanned, all)
}

/// Trivy has no entry for it, and marks its direct dependencies instead. No id holds a line break.
fn project() -> Node {
    Node::named("\n")
}

fn read_package(record: &mut Record, listed: &mut Listed) -> Result<()> {
    let stated: StatedPackage = record.parse()?;
    let node = Node::named(&stated.id);
    if stated.relationship.text().as_str() == "direct" {
        listed.edges.push(Edge::new(project(), node));
    }
    let needed = stated.depends_on.iter();
    listed
        .edges
        .extend(needed.map(|to| Edge::new(node, Node::named(to))));
    let package = Package {
        version: stated.full_version(),
        purl: stated.identifier.purl.filled(),
        name: stated.name.into(),
        licenses: stated.licenses.into_iter().map(String::from).collect(),
        development: stated.dev,
        ..Package::default()
    };
    listed.packages.push((package, node));
    Ok(())
}

impl StatedPackage<'_> {
    /// `epoch:version-release`, as a finding states it.
    fn full_version(&self) -> Option<String> {
        let mut version = self.version.filled()?;
        if self.epoch > 0 {
            version = format!("{}:{version}", self.epoch);
        }
        if !self.release.is_empty() {
            version.extend(["-", &self.release]);
        }
        Some(version)
    }
}

fn read_vulnerability(record: &mut Record, found: &mut Vec<Found>) -> Result<()> {
    let stated: StatedVulnerability = record.parse()?;
    let severity = Severity::named(&stated.severity).unwrap_or(Severity::Unknown);
    let title = if stated.title.is_empty() {
        stated.description.text()
    } else {
        stated.title
    };
    found.push(Found {
        finding: Finding::new(&stated.id, severity, &title, &stated.link),
        package: Package {
            name: stated.pkg_name.into(),
            version: stated.installed_version.filled(),
            purl: stated.pkg_identifier.purl.filled(),
            ..Package::default()
        },
        fix: stated.fixed_version.into(),
    });
    Ok(())
}
