//! Packages and vulnerabilities.

use serde_json::{Value, json};

use crate::support::reports::{bom, cyclonedx};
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
        by("other", json!([])),
    ] {
        read("bom.json", scanned).shows("no known vulnerability");
    }
    for unscanned in [
        by("trivy", json!([])),
        by("syft", Value::Null),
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
