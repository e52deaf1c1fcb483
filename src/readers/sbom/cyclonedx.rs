//! CycloneDX JSON.

use cvss::Cvss;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::model::{Package, Rejection, Sbom, Severity, Vulnerability, versionless};
use crate::readers::format::{Format, Report};
use crate::readers::json::{self, List, Text};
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
    ],
    recognises: |head| head.has("bomFormat"),
    read,
};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Document<'a> {
    spec_version: Text<'a>,
    metadata: Option<Metadata<'a>>,
    components: List<Component<'a>>,
    vulnerabilities: Option<Vec<Finding<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Metadata<'a> {
    /// A list or an object, by version; only the names in it matter.
    tools: Option<&'a RawValue>,
    component: Option<Component<'a>>,
}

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
struct Finding<'a> {
    id: Text<'a>,
    #[serde(rename = "bom-ref")]
    reference: Text<'a>,
    ratings: List<Rating<'a>>,
    analysis: Option<Analysis<'a>>,
    affects: List<Target<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Rating<'a> {
    severity: Text<'a>,
    score: Option<f64>,
    method: Text<'a>,
    vector: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Analysis<'a> {
    state: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Target<'a> {
    #[serde(rename = "ref")]
    reference: Text<'a>,
    versions: List<VersionStatus<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct VersionStatus<'a> {
    version: Text<'a>,
    status: Text<'a>,
}

fn read(source: &Source) -> Result<Report> {
    source.whole(|text| {
        let mut sbom = Sbom::default();
        for document in json::documents::<Document>(text)? {
            if !matches!(
                &*document.spec_version,
                "1.3" | "1.4" | "1.5" | "1.6" | "1.7"
            ) {
                return Err(Rejection::UnsupportedSbom);
            }
            document.add_to(&mut sbom);
        }
        Ok(Report::Sbom(sbom))
    })
}

/// What a finding's reference may name.
#[derive(Default)]
struct Index<'a> {
    /// Packages by `bom-ref`, package URL, and package URL without its version.
    packages: FxHashMap<&'a str, Vec<usize>>,
    /// Every reference that names something, package or not.
    listed: FxHashSet<&'a str>,
}

impl Document<'_> {
    fn add_to(&self, sbom: &mut Sbom) {
        let first = sbom.packages.len();
        let findings = self.vulnerabilities.as_deref().unwrap_or_default();
        let findings: Vec<_> = findings
            .iter()
            .filter_map(|finding| Some((finding, finding.targets()?)))
            .collect();
        // Few packages have a finding, so only the wanted references are indexed.
        let wanted = findings
            .iter()
            .flat_map(|(_, targets)| targets)
            .map(|target| (target.0, Vec::new()));
        let mut index = Index {
            packages: wanted.collect(),
            ..Index::default()
        };
        let subject = self
            .metadata
            .as_ref()
            .and_then(|metadata| metadata.component.as_ref());
        if let Some(subject) = subject {
            subject.list(false, sbom, &mut index);
        }
        for component in self.components.iter() {
            component.list(true, sbom, &mut index);
        }
        for (finding, targets) in &findings {
            let id = [&finding.id, &finding.reference]
                .into_iter()
                .find_map(Text::filled);
            let id = id.unwrap_or_else(|| "(no id)".into());
            let severity = finding
                .ratings
                .iter()
                .map(Rating::severity)
                .min()
                .unwrap_or(Severity::Unknown);
            sbom.record(&id, severity);
            if !targets
                .iter()
                .any(|(reference, _)| index.listed.contains(reference))
            {
                sbom.strays.push(id.clone());
            }
            for (reference, versions) in targets {
                for at in &index.packages[reference] {
                    let package = &mut sbom.packages[*at];
                    let spared = |v: &VersionStatus| {
                        v.is_unaffected() && package.version.as_deref() == Some(&v.version)
                    };
                    if !versions.iter().any(spared) {
                        package.vulnerabilities.push(Vulnerability {
                            id: id.clone(),
                            severity,
                        });
                    }
                }
            }
        }
        if self.was_scanned() {
            sbom.scanned = true;
            for package in &mut sbom.packages[first..] {
                package.scanned = true;
            }
        }
    }

    fn was_scanned(&self) -> bool {
        let tools = self.metadata.as_ref().and_then(|metadata| metadata.tools);
        let tools = tools
            .map(|tools| tools.get().to_lowercase())
            .unwrap_or_default();
        let by_scanner = tools.contains("grype") || tools.contains("osv-scanner");
        // Trivy writes an empty list when it has not scanned.
        by_scanner
            || self
                .vulnerabilities
                .as_ref()
                .is_some_and(|list| !list.is_empty() || !tools.contains("trivy"))
    }
}

impl Component<'_> {
    fn list<'a>(&'a self, counts: bool, sbom: &mut Sbom, index: &mut Index<'a>) {
        let is_package = counts && &*self.kind != "file";
        let names = [&self.reference, &self.purl, versionless(&self.purl)];
        for (nth, name) in names
            .iter()
            .enumerate()
            .filter(|(_, name)| !name.is_empty())
        {
            if let Some(packages) = index
                .packages
                .get_mut(name)
                .filter(|_| !names[..nth].contains(name))
            {
                packages.extend(is_package.then_some(sbom.packages.len()));
                index.listed.insert(name);
            }
        }
        if is_package {
            sbom.packages.push(self.package());
        }
        for part in self.components.iter() {
            part.list(counts, sbom, index);
        }
    }

    fn package(&self) -> Package {
        let licenses = self.licenses.iter().filter_map(|choice| {
            let named = choice
                .license
                .as_ref()
                .and_then(|license| license.id.filled().or_else(|| license.name.filled()));
            named.or_else(|| choice.expression.filled())
        });
        Package {
            // npm's scope is part of the name that people know.
            name: if self.group.starts_with('@') {
                format!("{}/{}", &*self.group, &*self.name)
            } else {
                self.name.to_string()
            },
            version: self.version.filled(),
            purl: self.purl.filled(),
            licenses: licenses.collect(),
            ..Package::default()
        }
    }
}

impl Finding<'_> {
    /// What it affects; `None` if the entry says that it does not apply.
    fn targets(&self) -> Option<Vec<(&str, &[VersionStatus<'_>])>> {
        let state = self
            .analysis
            .as_ref()
            .map_or("", |analysis| &analysis.state);
        if matches!(
            state,
            "not_affected" | "false_positive" | "resolved" | "resolved_with_pedigree"
        ) {
            return None;
        }
        if self.affects.is_empty() {
            return Some(vec![(&self.reference, &[])]);
        }
        let affected = |target: &&Target| {
            target.versions.is_empty() || !target.versions.iter().all(VersionStatus::is_unaffected)
        };
        let targets: Vec<_> = self
            .affects
            .iter()
            .filter(affected)
            .map(|target| (&*target.reference, &*target.versions))
            .collect();
        (!targets.is_empty()).then_some(targets)
    }
}

impl VersionStatus<'_> {
    fn is_unaffected(&self) -> bool {
        &*self.status == "unaffected"
    }
}

impl Rating<'_> {
    fn severity(&self) -> Severity {
        let stated =
            Severity::named(&self.severity).filter(|severity| *severity != Severity::Unknown);
        let is_cvss = self.method.is_empty() || self.method.starts_with("CVSS");
        let score = || self.score.filter(|_| is_cvss).or_else(|| self.base_score());
        stated.unwrap_or_else(|| match score() {
            Some(9.0..) => Severity::Critical,
            Some(7.0..) => Severity::High,
            Some(4.0..) => Severity::Medium,
            Some(0.0) => Severity::None,
            Some(0.0..) => Severity::Low,
            _ => Severity::Unknown,
        })
    }

    fn base_score(&self) -> Option<f64> {
        let vector = self
            .vector
            .trim_matches([' ', '(', ')'])
            .trim_start_matches("CVSS:2.0/");
        // CycloneDX's own examples leave the prefix to `method`.
        let prefix = match &*self.method {
            _ if vector.starts_with("CVSS:") => "",
            "CVSSv3" => "CVSS:3.0/",
            "CVSSv31" => "CVSS:3.1/",
            "CVSSv4" => "CVSS:4.0/",
            _ => "",
        };
        // Temporal and environmental metrics would move the score off its base.
        let base = [
            "CVSS", "AV", "AC", "AT", "Au", "PR", "UI", "S", "C", "I", "A", "VC", "VI", "VA", "SC",
            "SI", "SA",
        ];
        let is_base = |metric: &&str| {
            metric
                .split_once(':')
                .is_some_and(|(name, _)| base.contains(&name))
        };
        let metrics: Vec<_> = vector.split('/').filter(is_base).collect();
        format!("{prefix}{}", metrics.join("/"))
            .parse::<Cvss>()
            .ok()
            .map(|vector| vector.score())
    }
}
