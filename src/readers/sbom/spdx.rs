//! SPDX 2 JSON.

use serde::Deserialize;

use super::graph::{Edge, Graph, Node};
use super::inventory::{Finding, Inventory};
use crate::model::{Package, Rejection, Sbom, Severity};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::json::{self, Hint, Json, List, Record, Text};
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
        "predicate",
        "hasExtractedLicensingInfos",
    ],
    recognises,
    read,
};

const VERSIONS: &[&str] = &["SPDX-2.2", "SPDX-2.3"];

fn recognises(head: &Head) -> bool {
    head.has("spdxVersion") || head.has("sbom/spdxVersion") || head.has("predicate/spdxVersion")
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Entry<'a> {
    #[serde(rename = "SPDXID")]
    id: Text<'a>,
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
    comment: Hint<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Relationship<'a> {
    #[serde(rename = "spdxElementId")]
    subject: Text<'a>,
    #[serde(rename = "relationshipType")]
    kind: Text<'a>,
    #[serde(rename = "relatedSpdxElement")]
    object: Text<'a>,
}

struct Listed {
    package: Package,
    node: Node,
    findings: Vec<Finding>,
}

#[derive(Default)]
struct Related {
    roots: Vec<Node>,
    edges: Vec<Edge>,
}

fn read(source: &Source) -> Result<Report> {
    let mut sbom = Sbom::default();
    json::documents(source, |json| {
        let mut document = Document::default();
        document.read(json)?;
        document.finish(&mut sbom)
    })?;
    Ok(Report::Sbom(sbom))
}

#[derive(Default)]
struct Document {
    has_version: bool,
    inventory: Inventory,
    /// Each package's `SPDXID`.
    nodes: Vec<Node>,
    graph: Graph,
}

impl Document {
    fn read(&mut self, json: &mut Json) -> Result<()> {
        json.object(|json, key| match key {
            // GitHub's export wraps the document, and so does an in-toto statement.
            "sbom" | "predicate" => self.read(json),
            "spdxVersion" => {
                let version: Option<String> = json.value()?;
                self.has_version = version.is_some_and(|version| VERSIONS.contains(&&*version));
                Ok(())
            }
            "packages" => json.records(read_package, |listed| {
                listed.into_iter().try_for_each(|listed| self.add(listed))
            }),
            "documentDescribes" if json.is_array()? => {
                json.records(read_described, |related| self.relate(related))
            }
            "relationships" if json.is_array()? => {
                json.records(read_relationship, |related| self.relate(related))
            }
            _ => json.skip(),
        })
    }

    fn add(&mut self, listed: Listed) -> Result<()> {
        let index = self.inventory.add(listed.package)?;
        self.nodes.push(listed.node);
        for finding in &listed.findings {
            self.inventory.record(finding)?;
            self.inventory.expose(index, finding, None)?;
        }
        Ok(())
    }

    fn relate(&mut self, related: Related) -> Result<()> {
        self.graph.roots.extend(related.roots);
        self.graph.extend(related.edges);
        Ok(())
    }

    fn finish(mut self, all: &mut Sbom) -> Result<()> {
        if !self.has_version {
            return Err(Rejection::UnsupportedSbom);
        }
        let sbom = &mut self.inventory.sbom;
        self.graph.explain(&mut sbom.packages, &self.nodes);
        let was_scanned = !sbom.vulnerabilities.is_empty();
        self.inventory.finish(was_scanned, all)
    }
}

fn read_package(record: &mut Record, listed: &mut Vec<Listed>) -> Result<()> {
    let entry: Entry = record.parse()?;
    let license = asserted(&entry.license_concluded).or_else(|| asserted(&entry.license_declared));
    let mut package = Package {
        name: entry.name.into(),
        version: asserted(&entry.version_info),
        licenses: license.into_iter().collect(),
        ..Package::default()
    };
    let mut findings = Vec::new();
    for reference in entry.external_refs.iter() {
        match (reference.category.as_str(), reference.kind.as_str()) {
            (_, "purl") if package.purl.is_none() => package.purl = reference.locator.filled(),
            // An advisory has no id but its address.
            ("SECURITY", "advisory") => {
                let address = reference.locator.as_str();
                let comment = reference.comment.text();
                findings.push(Finding::new(address, Severity::Unknown, &comment, address));
            }
            _ => {}
        }
    }
    listed.push(Listed {
        package,
        node: Node::named(&entry.id),
        findings,
    });
    Ok(())
}

fn asserted(text: &Text) -> Option<String> {
    match text.as_str() {
        "NOASSERTION" | "NONE" => None,
        _ => text.filled(),
    }
}

fn read_described(record: &mut Record, related: &mut Related) -> Result<()> {
    let id: Option<Text> = record.parse_hint()?;
    related.roots.extend(id.map(|id| Node::named(&id)));
    Ok(())
}

fn read_relationship(record: &mut Record, related: &mut Related) -> Result<()> {
    let Some(relationship) = record.parse_hint::<Relationship>()? else {
        return Ok(());
    };
    let subject = Node::named(&relationship.subject);
    let object = Node::named(&relationship.object);
    match relationship.kind.as_str() {
        "DESCRIBES" => related.roots.push(object),
        "DESCRIBED_BY" => related.roots.push(subject),
        "DEPENDS_ON" | "HAS_PREREQUISITE" => related.edges.push(Edge::new(subject, object)),
        "DEPENDENCY_OF"
        | "RUNTIME_DEPENDENCY_OF"
        | "OPTIONAL_DEPENDENCY_OF"
        | "PROVIDED_DEPENDENCY_OF"
        | "PREREQUISITE_FOR" => {
            related.edges.push(Edge::new(object, subject));
        }
        "DEV_DEPENDENCY_OF" | "TEST_DEPENDENCY_OF" => related.edges.push(Edge {
            is_for_development: true,
            ..Edge::new(object, subject)
        }),
        _ => {}
    }
    Ok(())
}
