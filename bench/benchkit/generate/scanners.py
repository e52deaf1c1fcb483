"""Trivy's and Grype's own JSON."""

import json
from collections.abc import Callable

from .packages import Inventory, Package

_DESCRIPTION = "A long input makes the parser use excessive time and memory. " * 8


def trivy(inventory: Inventory) -> str:
    packages = inventory.packages

    def named(package: Package) -> str:
        return f"{package.name}@{package.version}"

    listed = [
        {
            "ID": named(package),
            "Name": package.name,
            "Identifier": {"PURL": package.purl, "UID": package.sha512[:16]},
            "Version": package.version,
            "Licenses": [package.licence],
            "Relationship": "indirect" if index % 20 else "direct",
            "DependsOn": [named(packages[other]) for other in package.depends_on],
            "Locations": [{"StartLine": index * 12, "EndLine": index * 12 + 11}],
        }
        for index, package in enumerate(packages)
    ]
    found = [
        {
            "VulnerabilityID": advisory.id,
            "PkgName": packages[index].name,
            "PkgIdentifier": {"PURL": packages[index].purl},
            "InstalledVersion": packages[index].version,
            "FixedVersion": "99.0.0",
            "PrimaryURL": advisory.url,
            "Description": _DESCRIPTION,
            "Severity": advisory.severity.upper(),
        }
        for advisory in inventory.advisories
        for index in advisory.affects
    ]
    result = {"Class": "lang-pkgs", "Packages": listed, "Vulnerabilities": found}
    document = {"SchemaVersion": 2, "ArtifactType": "filesystem", "Results": [result]}
    return json.dumps(document, indent=2)


def grype(inventory: Inventory) -> str:
    """It lists only packages with a finding, so each is given one."""
    matches = []
    for index, package in enumerate(inventory.packages):
        advisory = inventory.advisories[index % len(inventory.advisories)]
        vulnerability = {
            "id": advisory.id,
            "dataSource": advisory.url,
            "severity": advisory.severity.title(),
            "description": _DESCRIPTION,
            "fix": {"versions": ["99.0.0"], "state": "fixed"},
        }
        artifact = {
            "name": package.name,
            "version": package.version,
            "licenses": [package.licence],
            "purl": package.purl,
        }
        matches.append(
            {
                "vulnerability": vulnerability,
                "relatedVulnerabilities": [vulnerability],
                "matchDetails": [{"type": "exact-direct-match"}],
                "artifact": artifact,
            }
        )
    return json.dumps({"matches": matches, "descriptor": {"name": "grype"}}, indent=1)


WRITERS: dict[str, tuple[Callable[[Inventory], str], int]] = {
    "trivy": (trivy, 70_000),
    "grype": (grype, 23_000),
}
"""By name: the writer, and how many packages make about 50 MB."""
