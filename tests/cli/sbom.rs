//! Packages and vulnerabilities.

use debrief::model::{Package, Sbom};
use debrief::readers::{self, Claim, Report, Source};
use serde_json::{Value, json};

use crate::support::reports::{bom, cyclonedx, sample};
use crate::support::{Workspace, column, find, read};

fn severity_of(ratings: Value) -> Value {
    read(
        "bom.json",
        bom(json!({ "vulnerabilities": [{ "id": "A", "ratings": ratings }] })),
    )
    .results["sbom"]["vulnerabilities"]
        .clone()
}

#[test]
fn a_finding_takes_its_highest_rating() {
    let ratings = [
        (
            json!([{ "severity": "low" }, { "severity": "HIGH" }, { "severity": "unknown" }]),
            "high",
        ),
        (json!([{ "severity": "low", "score": 9.8 }]), "low"),
        (json!([{ "score": 9.0 }]), "critical"),
        (json!([{ "score": 0 }]), "none"),
        (json!([{ "score": 0.9, "method": "other" }]), "unknown"),
        (
            json!([{ "vector": "AV:N/AC:L/Au:N/C:P/I:P/A:P", "method": "CVSSv2" }]),
            "high",
        ),
        (
            json!([{ "vector": "AV:N/AC:L/PR:N/UI:R/S:C/C:L/I:L/A:N", "method": "CVSSv31" }]),
            "medium",
        ),
        (
            json!([{ "vector": "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H/E:U/RL:O" }]),
            "critical",
        ),
        (
            json!([{ "vector": "CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N" }]),
            "critical",
        ),
        (json!([{ "vector": "CVSS:9/nonsense" }]), "unknown"),
    ];
    for (ratings, severity) in ratings {
        assert_eq!(
            severity_of(ratings.clone()),
            json!({ severity: 1 }),
            "{ratings}"
        );
    }
}

#[test]
fn findings_that_do_not_apply_are_left_out() {
    let states = [
        "not_affected",
        "false_positive",
        "resolved",
        "resolved_with_pedigree",
        "in_triage",
    ];
    let mut findings: Vec<_> = states
        .iter()
        .map(|state| json!({ "id": state, "analysis": { "state": state } }))
        .collect();
    findings.push(json!({ "id": "spared", "affects": [{ "ref": "a", "versions": [{ "status": "unaffected" }] }] }));
    let run = read("bom.json", bom(json!({ "vulnerabilities": findings })));
    assert_eq!(
        (column(&run.evidence["vulnerabilities"], "id"), run.issues()),
        (vec!["in_triage"], vec!["sbom.unlisted_package"])
    );
}

#[test]
fn a_reference_without_a_version_names_every_version() {
    let run = read(
        "bom.json",
        cyclonedx(&["a@1", "a@2", "ab@1"], &[("A", "low", "pkg:npm/a")]),
    );
    let affected = run.evidence["packages"]
        .as_array()
        .unwrap()
        .iter()
        .map(|package| column(&package["vulnerabilities"], "id").len());
    assert_eq!(affected.collect::<Vec<_>>(), [1, 1, 0]);
}

#[test]
fn packages_are_distinct_across_sboms_and_files_are_none() {
    let nested = json!({ "name": "n", "components": [{ "name": "inner" }, { "name": "n" }, { "type": "file", "name": "f", "bom-ref": "f" }] });
    let other = bom(
        json!({ "metadata": { "component": { "name": "shop" } }, "components": [nested], "vulnerabilities": [{ "id": "A", "bom-ref": "f" }] }),
    );
    let (first, second) = (
        cyclonedx(&["a@1"], &[("B", "low", "a@1")]),
        cyclonedx(&["a@1"], &[("B", "high", "a@1")]),
    );
    let run =
        Workspace::with(&[("1.json", &first), ("2.json", &second), ("3.json", &other)]).run(&[]);
    assert_eq!(
        run.results["sbom"],
        json!({ "packages": 3, "vulnerabilities": { "high": 1, "unknown": 1 } })
    );
    assert!(run.issues().is_empty());
}

#[test]
fn no_scan_is_never_shown_as_no_findings() {
    let by = |tool, findings| {
        bom(json!({ "metadata": { "tools": [{ "name": tool }] }, "vulnerabilities": findings }))
    };
    for scanned in [
        by("grype", Value::Null),
        by("osv-scanner", Value::Null),
        r#"{"SchemaVersion":2,"ArtifactType":"filesystem"}"#.into(),
        r#"{"matches":[],"descriptor":{"name":"grype"}}"#.into(),
    ] {
        read("bom.json", scanned).shows("no known vulnerability");
    }
    for unscanned in [
        by("trivy", json!([])),
        by("cyclonedx-cli", json!([])),
        by("syft", Value::Null),
        r#"{"SchemaVersion":2,"ArtifactType":"filesystem","Results":[{"Class":"secret"}]}"#.into(),
        r#"{"sbom":{"spdxVersion":"SPDX-2.3"}}"#.into(),
    ] {
        read("bom.json", unscanned).shows("not scanned");
    }
}

#[test]
fn an_sbom_that_names_its_format_last_is_found() {
    let files = vec![json!({ "fileName": "a".repeat(100) }); 1_000];
    let run = find(
        "manifest.json",
        json!({ "files": files, "packages": [{ "name": "a" }], "spdxVersion": "SPDX-2.2" })
            .to_string(),
    );
    assert_eq!(run.results["sbom"]["packages"], 1);
}

#[test]
fn an_sbom_is_read_inside_an_in_toto_statement() {
    for format in ["cyclonedx", "spdx"] {
        let predicate = sample(format);
        let statement =
            format!(r#"{{"_type":"https://in-toto.io/Statement/v1","predicate":{predicate}}}"#);
        assert_eq!(
            find("a.json", statement).results,
            find("a.json", predicate).results
        );
    }
    let provenance = r#"{"_type":"https://in-toto.io/Statement/v1","predicate":{"builder":{}}}"#;
    find("a.json", provenance).errs("No report");
}

fn parsed(document: &Value) -> Sbom {
    let text = document.to_string();
    let bytes = text.as_bytes();
    let source = Source::new(&bytes).unwrap();
    let format = readers::recognise(&source, "a.json", Claim::None)
        .unwrap()
        .unwrap();
    match format.read(&source).unwrap() {
        Report::Sbom(sbom) => sbom,
        other => panic!("{other:?}"),
    }
}

fn package<'a>(sbom: &'a Sbom, name: &str) -> &'a Package {
    sbom.packages
        .iter()
        .find(|package| package.name == name)
        .unwrap()
}

const LINK: &str = "https://advisories.example/X-1";

#[test]
fn each_format_tells_what_it_knows_of_a_vulnerability() {
    let development = json!([{ "name": "cdx:npm:package:development", "value": "true" }]);
    let cyclonedx = json!({
        "bomFormat": "CycloneDX", "specVersion": "1.6",
        "metadata": { "component": { "bom-ref": "shop" } },
        "components": [
            { "bom-ref": "web", "name": "web", "version": "4" },
            { "bom-ref": "qs", "name": "qs", "version": "1" },
            { "bom-ref": "lint", "name": "lint", "properties": development },
        ],
        "dependencies": [{ "ref": "shop", "dependsOn": ["web", "lint"] }, { "ref": "web", "dependsOn": ["qs"] }],
        "vulnerabilities": [{
            "id": "X-1", "description": "Pollution in qs. More words.", "affects": [{ "ref": "qs" }],
            "recommendation": "Upgrade qs to version 1.1",
            "source": { "url": "https://advisories.example/" },
            "advisories": [{ "url": "https://blog.example/" }, { "url": LINK }],
        }],
    });
    let trivy = json!({ "SchemaVersion": 2, "ArtifactType": "filesystem", "Results": [{
        "Class": "lang-pkgs",
        "Packages": [
            { "ID": "web@4", "Name": "web", "Version": "4", "Relationship": "direct", "DependsOn": ["qs@1"] },
            { "ID": "qs@1", "Name": "qs", "Version": "1", "Relationship": "indirect" },
            { "ID": "lint@1", "Name": "lint", "Version": "1", "Relationship": "direct", "Dev": true },
        ],
        "Vulnerabilities": [{
            "VulnerabilityID": "X-1", "PkgName": "qs", "InstalledVersion": "1", "FixedVersion": "1.1",
            "Title": "Pollution in qs", "PrimaryURL": LINK,
        }],
    }] });
    let grype = json!({ "matches": [{
        "vulnerability": { "id": "X-1", "description": "Pollution in qs", "dataSource": LINK, "fix": { "versions": ["1.1"] } },
        "matchDetails": [],
        "artifact": { "name": "qs", "version": "1" },
    }] });
    let related = |subject, kind, object| json!({ "spdxElementId": subject, "relationshipType": kind, "relatedSpdxElement": object });
    let advisory = json!({ "referenceCategory": "SECURITY", "referenceType": "advisory", "referenceLocator": LINK });
    let spdx = json!({
        "spdxVersion": "SPDX-2.3", "documentDescribes": ["shop"],
        "packages": [
            { "SPDXID": "web", "name": "web", "versionInfo": "4" },
            { "SPDXID": "qs", "name": "qs", "externalRefs": [advisory] },
            { "SPDXID": "lint", "name": "lint" },
        ],
        "relationships": [related("shop", "DEPENDS_ON", "web"), related("qs", "DEPENDENCY_OF", "web"), related("lint", "DEV_DEPENDENCY_OF", "shop")],
    });
    for sbom in [&cyclonedx, &trivy, &grype].map(parsed) {
        let advisory = &sbom.advisories["X-1"];
        assert_eq!(advisory.title.as_deref(), Some("Pollution in qs"));
        assert_eq!(advisory.link.as_deref(), Some(LINK));
        assert_eq!(package(&sbom, "qs").fixed_in("X-1"), Some("1.1"));
    }
    for sbom in [&cyclonedx, &trivy, &spdx].map(parsed) {
        assert_eq!(package(&sbom, "qs").via(), Some("web 4"));
        assert_eq!(package(&sbom, "web").exposure, None);
        let marks: Vec<_> = sbom
            .packages
            .iter()
            .map(|package| (package.development, package.scanned))
            .collect();
        assert_eq!(marks, [(false, true), (false, true), (true, true)]);
    }
}

#[test]
fn an_unaffected_version_is_a_fix_only_if_it_is_later() {
    let versions = [
        ("1.9", "unaffected"),
        ("2.0", "affected"),
        ("2.10", "unaffected"),
        ("2.9", "unaffected"),
    ];
    let versions =
        versions.map(|(version, status)| json!({ "version": version, "status": status }));
    let sbom = parsed(&json!({
        "bomFormat": "CycloneDX", "specVersion": "1.6",
        "components": [{ "bom-ref": "a", "name": "a", "version": "2.0" }],
        "vulnerabilities": [{ "id": "X-1", "affects": [{ "ref": "a", "versions": versions }] }],
    }));
    assert_eq!(sbom.packages[0].fixed_in("X-1"), Some("2.9"));
}
