//! CycloneDX JSON.

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::finding::{self, Entry};
use super::graph::{Edge, Graph, Node};
use super::inventory::Inventory;
use crate::model::{Package, Rejection, ReportLimit, Sbom, versionless};
use crate::readers::format::{Format, Report};
use crate::readers::json::{self, Hint, Json, List, Record, Text};
use crate::readers::limits;
use crate::readers::reject::Result;
use crate::readers::source::Source;

pub const FORMAT: Format = Format {
    name: "cyclonedx",
    usual_names: &["*.cdx.json", "bom.json", "sbom.json"],
    openings: &[
        "components",
        "dependencies",
        "metadata",
        "vulnerabilities",
        "annotations",
        "predicate",
    ],
    recognises: |head| head.has("bomFormat") || head.has("predicate/bomFormat"),
    read,
};

const VERSIONS: &[&str] = &["1.3", "1.4", "1.5", "1.6", "1.7"];
/// Tools that never write an SBOM without scanning it. Trivy does.
const SCANNERS: &[&str] = &["grype", "osv-scanner"];
/// Properties whose value is `true` on a package that only development needs.
const DEVELOPMENT_PROPERTIES: &[&str] = &[
    "cdx:npm:package:development",
    "cdx:composer:package:isDevRequirement",
    "datadog:is-dev",
];

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Component<'a> {
    #[serde(rename = "bom-ref")]
    reference: Text<'a>,
    #[serde(rename = "type")]
    kind: Text<'a>,
    group: Text<'a>,
    name: Text<'a>,
    version: Text<'a>,
    purl: Text<'a>,
    licenses: List<LicenseChoice<'a>>,
    components: List<Component<'a>>,
    scope: Hint<'a>,
    properties: Hint<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct LicenseChoice<'a> {
    license: Option<License<'a>>,
    expression: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct License<'a> {
    id: Text<'a>,
    name: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Property<'a> {
    name: Text<'a>,
    value: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Dependency<'a> {
    #[serde(rename = "ref")]
    reference: Text<'a>,
    depends_on: List<Text<'a>>,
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

/// Findings and dependencies may come before the components that they name, so they wait for the end.
#[derive(Default)]
struct Document {
    has_version: bool,
    was_scanned: bool,
    inventory: Inventory,
    /// Each package's `bom-ref`.
    nodes: Vec<Node>,
    /// What findings may name besides packages: files, and the document's own subject.
    others: Vec<Node>,
    graph: Graph,
    entries: Vec<Entry>,
}

/// Some neighbouring components, and all that is nested in them.
#[derive(Default)]
struct Listed {
    packages: Vec<(Package, Node)>,
    others: Vec<Node>,
    roots: Vec<Node>,
}

impl Document {
    fn read(&mut self, json: &mut Json) -> Result<()> {
        json.object(|json, key| match key {
            // An in-toto statement wraps the document.
            "predicate" => self.read(json),
            "specVersion" => self.check_version(json.value()?),
            "metadata" => json.object(|json, key| self.read_metadata(json, key)),
            "components" => json.records(read_component, |listed| self.add(listed)),
            "dependencies" if json.is_array()? => json.records(read_dependency, |edges| {
                self.graph.extend(edges);
                Ok(())
            }),
            "vulnerabilities" => json.records(finding::read, |entries| {
                self.was_scanned = true;
                self.entries.extend(entries.into_iter().flatten());
                limits::check(ReportLimit::Packages, self.entries.len())
            }),
            _ => json.skip(),
        })
    }

    fn check_version(&mut self, version: Option<String>) -> Result<()> {
        self.has_version = version.is_some_and(|version| VERSIONS.contains(&&*version));
        if !self.has_version {
            return Err(Rejection::UnsupportedSbom);
        }
        Ok(())
    }

    fn read_metadata(&mut self, json: &mut Json, key: &str) -> Result<()> {
        match key {
            // A list or an object, by version; only the names in it matter.
            "tools" => {
                let tools = json.value::<Box<RawValue>>()?.get().to_lowercase();
                self.was_scanned |= SCANNERS.iter().any(|scanner| tools.contains(scanner));
                Ok(())
            }
            "component" => self.add(json.record(key, |record| {
                let mut listed = Listed::default();
                if let Some(subject) = record.parse::<Option<Component>>()? {
                    subject.list_as_subject(&mut listed);
                }
                Ok(listed)
            })?),
            _ => json.skip(),
        }
    }

    fn add(&mut self, listed: Listed) -> Result<()> {
        for (package, node) in listed.packages {
            self.inventory.add(package)?;
            self.nodes.push(node);
        }
        self.others.extend(listed.others);
        self.graph.roots.extend(listed.roots);
        limits::check(ReportLimit::Points, self.others.len())
    }

    fn finish(mut self, all: &mut Sbom) -> Result<()> {
        if !self.has_version {
            return Err(Rejection::UnsupportedSbom);
        }
        let named = self.named_by_findings();
        for entry in &self.entries {
            self.inventory.record(&entry.finding)?;
            let mut names_anything = false;
            for target in &entry.targets {
                let Some(Some(packages)) = named.get(&Node::named(target.reference())) else {
                    continue;
                };
                names_anything = true;
                for &index in packages {
                    let package = &self.inventory.sbom.packages[index];
                    if !target.spares(package) {
                        let fix = entry.fix_for(package, target);
                        self.inventory.expose(index, &entry.finding, fix)?;
                    }
                }
            }
            if !names_anything {
                self.inventory.sbom.strays.push(entry.finding.id.clone());
            }
        }
        self.graph
            .explain(&mut self.inventory.sbom.packages, &self.nodes);
        self.inventory.finish(self.was_scanned, all)
    }

    /// For each reference of a finding, the indices of the packages that it names; `None` if it
    /// names nothing at all. It may be a `bom-ref`, a package URL, or one without its version.
    fn named_by_findings(&self) -> FxHashMap<Node, Option<Vec<usize>>> {
        let targets = self.entries.iter().flat_map(|entry| &entry.targets);
        let references = targets
            .map(|target| target.reference())
            .filter(|name| !name.is_empty());
        let mut named: FxHashMap<_, Option<Vec<usize>>> =
            references.map(|name| (Node::named(name), None)).collect();
        if named.is_empty() {
            return named;
        }
        for other in &self.others {
            if let Some(packages) = named.get_mut(other) {
                packages.get_or_insert_default();
            }
        }
        for (index, package) in self.inventory.sbom.packages.iter().enumerate() {
            let purl = package.purl.as_deref().unwrap_or_default();
            for name in [
                self.nodes[index],
                Node::named(purl),
                Node::named(versionless(purl)),
            ] {
                if let Some(packages) = named.get_mut(&name) {
                    let packages = packages.get_or_insert_default();
                    if packages.last() != Some(&index) {
                        packages.push(index);
                    }
                }
            }
        }
        named
    }
}

fn read_component(record: &mut Record, listed: &mut Listed) -> Result<()> {
    record.parse::<Component>()?.list(listed);
    Ok(())
}

fn read_dependency(record: &mut Record, edges: &mut Vec<Edge>) -> Result<()> {
    if let Some(dependency) = record.parse_hint::<Dependency>()? {
        let from = Node::named(&dependency.reference);
        let needed = dependency.depends_on.iter();
        edges.extend(needed.map(|to| Edge::new(from, Node::named(to))));
    }
    Ok(())
}

impl Component<'_> {
    fn list(&self, listed: &mut Listed) {
        let node = Node::named(&self.reference);
        match self.kind.as_str() {
            "file" => listed.others.extend(self.names()),
            kind => {
                // Trivy puts each lock file, or the system, between the subject and its packages.
                if matches!(kind, "application" | "operating-system") && self.purl.is_empty() {
                    listed.roots.push(node);
                }
                listed.packages.push((self.package(), node));
            }
        }
        for part in self.components.iter() {
            part.list(listed);
        }
    }

    fn list_as_subject(&self, listed: &mut Listed) {
        listed.others.extend(self.names());
        listed.roots.push(Node::named(&self.reference));
        for part in self.components.iter() {
            part.list_as_subject(listed);
        }
    }

    fn names(&self) -> [Node; 3] {
        [&self.reference, &self.purl, versionless(&self.purl)].map(Node::named)
    }

    fn package(&self) -> Package {
        Package {
            // npm's scope is part of the name that people know.
            name: if self.group.starts_with('@') {
                format!("{}/{}", self.group, self.name)
            } else {
                self.name.as_str().into()
            },
            version: self.version.filled(),
            purl: self.purl.filled(),
            licenses: self
                .licenses
                .iter()
                .filter_map(LicenseChoice::text)
                .collect(),
            development: self.is_for_development(),
            ..Package::default()
        }
    }

    fn is_for_development(&self) -> bool {
        let says_so = |property: &Property| {
            DEVELOPMENT_PROPERTIES.contains(&property.name.as_str())
                && property.value.as_str() == "true"
        };
        // Most packages' properties are not worth parsing.
        let may_say_so = self.properties.raw().contains("\"true\"");
        self.scope.raw() == "\"excluded\""
            || (may_say_so && self.properties.get::<Vec<Property>>().iter().any(says_so))
    }
}

impl LicenseChoice<'_> {
    fn text(&self) -> Option<String> {
        let license = self.license.as_ref();
        let named =
            license.and_then(|license| license.id.filled().or_else(|| license.name.filled()));
        named.or_else(|| self.expression.filled())
    }
}
