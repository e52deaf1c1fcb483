#!/usr/bin/env python3
"""Runs an instrumented debrief on a made-up project, for profile-guided optimisation.

The compiler favours the code that runs most here. So the common formats come in their usual
proportions, and every other format comes as copies of its test sample, lest it count as never used.
Nothing is shared with the benchmark's workloads, which could not judge the result otherwise.
"""

import argparse
import json
import random
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

SAMPLES = Path(__file__).resolve().parent.parent / "tests/fixtures/formats"
COPIES_OF_SAMPLES = 200
MODULES = 400
WORDS = "atlas berth cargo deck ferry gauge harbour inlet jetty keel mast oar pier quay sail tide"
dice = random.Random(1)


def name() -> str:
    return "".join(word.title() for word in dice.choices(WORDS.split(), k=dice.randint(1, 3)))


def counts() -> Iterator[tuple[int, int]]:
    """Measured lines, each with its hits. Neighbours mostly ran together."""
    number = hits = 0
    for _ in range(dice.randint(10, 200)):
        number += dice.choice([1, 1, 1, 2, 4])
        if dice.random() < 0.3:
            hits = dice.choice([0, 1, 3, 17, 240])
        yield number, hits


def stack(path: str) -> str:
    """A failure in the manner of the file's language."""
    file, line = Path(path), dice.randint(1, 30)
    if file.suffix == ".py":
        return (
            f">       assert depth() == {line}\nE       assert 7 == {line}\n\n{path}:{line}: Error"
        )
    if file.suffix == ".go":
        return (
            f"=== RUN   TestDepth\n    {file.name}:{line}: got 7, want {line}\n--- FAIL: TestDepth"
        )
    if file.suffix == ".js":
        outer = "".join(f"\n    at run (/ci/node_modules/runner/{name()}.js:9:1)" for _ in range(9))
        return f"Error: toBe\n\nExpected: 7\nReceived: 8\n    at test (/ci/{path}:{line}:5){outer}"
    outer = "".join(f"\n\tat org.runner.{name()}.run({name()}.java:88)" for _ in range(20))
    own = f"\n\tat port.{file.stem}.depth({file.name}:{line})"
    return f"java.lang.AssertionError: expected:<7> but was:<{line}>{own}{outer}"


def junit(paths: list[str]) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites>'
    for path in paths:
        scope = f"port.{Path(path).stem}"
        cases = dice.randint(1, 60)
        yield f'  <testsuite name="{scope}" tests="{cases}" timestamp="2026-03-01T08:00:00">'
        for nth in range(cases):
            log = "".join(f"08:00:{second} DEBUG {name()}: ready\n" for second in range(10, 22))
            printed = f"<system-out><![CDATA[{log}]]></system-out>"
            failure = f"<failure message={quoteattr('7 <> 8')}>{escape(stack(path))}</failure>"
            bodies = ["", printed, '<skipped message="later"/>', failure + printed]
            [body] = dice.choices(bodies, weights=[90, 5, 3, 2])
            case = f'<testcase classname="{scope}" name="{name()}{nth}" time="{dice.random():.3f}"'
            yield f"    {case}>{body}</testcase>" if body else f"    {case}/>"
        yield "  </testsuite>"
    yield "</testsuites>"


def trx(paths: list[str]) -> Iterator[str]:
    tests = list(enumerate(Path(path).stem for path in paths for _ in range(30)))
    yield '<TestRun xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest/2010">\n<Results>'
    for id, scope in tests:
        yield (
            f'  <UnitTestResult testId="{id:036}" testName="Port.{scope}.{name()}{id}"'
            f' computerName="ci" duration="00:00:00.{id:07}" outcome="Passed"/>'
        )
    yield "</Results>\n<TestDefinitions>"
    for id, scope in tests:
        yield f'  <UnitTest id="{id:036}"><TestMethod className="Port.{scope}"/></UnitTest>'
    yield '</TestDefinitions>\n<ResultSummary outcome="Completed"/>\n</TestRun>'


def lcov(paths: list[str]) -> Iterator[str]:
    for path in paths:
        lines = list(counts())
        yield f"SF:{path}"
        yield from (f"FN:{line},{name()}\nFNDA:{hits},{name()}" for line, hits in lines[::12])
        yield from (f"DA:{line},{hits}" for line, hits in lines)
        yield from (f"BRDA:{line},0,0,{hits}\nBRDA:{line},0,1,-" for line, hits in lines[::9])
        yield f"LF:{len(lines)}\nend_of_record"


def cobertura(paths: list[str]) -> Iterator[str]:
    yield "<coverage><packages><package><classes>"
    for path in paths:
        yield f'  <class name="{name()}" filename="{path}"><lines>'
        for line, hits in counts():
            branch = ' branch="true" condition-coverage="50% (1/2)"' if line % 9 == 0 else ""
            yield f'    <line number="{line}" hits="{hits}"{branch}/>'
        yield "  </lines></class>"
    yield "</classes></package></packages></coverage>"


def clover(paths: list[str]) -> Iterator[str]:
    yield "<coverage><project>"
    for path in paths:
        yield f'  <file path="/ci/{path}"><metrics methods="4" coveredmethods="3"/>'
        yield from (
            f'    <line num="{line}" count="{hits}" type="stmt"/>' for line, hits in counts()
        )
        yield "  </file>"
    yield "</project></coverage>"


def jacoco(paths: list[str]) -> Iterator[str]:
    yield '<report name="port"><package name="port">'
    for path in paths:
        yield f'<class name="port/{Path(path).stem}"><method name="depth" desc="()I" line="3">'
        yield '<counter type="LINE" missed="1" covered="4"/></method></class>'
        lines = (f'<line nr="{line}" mi="2" ci="{hits}" mb="0" cb="0"/>' for line, hits in counts())
        yield f'<sourcefile name="{Path(path).name}">{"".join(lines)}</sourcefile>'
    yield "</package></report>"


def go_cover(paths: list[str]) -> Iterator[str]:
    yield "mode: count"
    for path in paths:
        for line, hits in counts():
            end = 3 * line + dice.randint(0, 3)
            yield f"{path}:{3 * line}.{dice.randint(2, 40)},{end}.3 2 {hits}"


def packages(paths: list[str]) -> list[tuple[str, str]]:
    """Each with its package URL."""
    names = [f"{name().lower()}-{nth}" for nth in range(20 * len(paths))]
    return [(package, f"pkg:npm/{package}@1.{len(package)}.0") for package in names]


def cyclonedx(paths: list[str]) -> Iterator[str]:
    listed = packages(paths)
    components = [
        {
            "bom-ref": purl,
            "name": package,
            "version": "1.0.0",
            "hashes": [{"alg": "SHA-256", "content": dice.randbytes(32).hex()}],
            "licenses": [{"license": {"id": "MIT"}}],
            "purl": purl,
        }
        for package, purl in listed
    ]
    document = {
        "bomFormat": "CycloneDX",
        "specVersion": "1.6",
        "components": components,
        "dependencies": [
            {"ref": purl, "dependsOn": [dice.choice(listed)[1]]} for _, purl in listed
        ],
        "vulnerabilities": [{"id": name(), "affects": [{"ref": purl}]} for _, purl in listed[::50]],
    }
    yield json.dumps(document, indent=2)


def spdx(paths: list[str]) -> Iterator[str]:
    listed = packages(paths)
    entries = [
        {
            "SPDXID": f"SPDXRef-{package}",
            "name": package,
            "versionInfo": "1.0.0",
            "filesAnalyzed": False,
            "sourceInfo": f"found in the lock file of {name()}",
            "checksums": [{"algorithm": "SHA256", "checksumValue": dice.randbytes(32).hex()}],
            "licenseDeclared": "MIT",
            "externalRefs": [{"referenceType": "purl", "referenceLocator": purl}],
        }
        for package, purl in listed
    ]
    relationships = [
        {
            "spdxElementId": entry["SPDXID"],
            "relatedSpdxElement": dice.choice(entries)["SPDXID"],
            "relationshipType": "DEPENDS_ON",
        }
        for entry in entries
    ]
    yield json.dumps(
        {"spdxVersion": "SPDX-2.3", "packages": entries, "relationships": relationships}
    )


Writer = Callable[[list[str]], Iterator[str]]
# By its manifest, a component's extension and its reports.
COMPONENTS: dict[str, tuple[str, dict[str, Writer]]] = {
    "pom.xml": ("java", {"junit.xml": junit, "jacoco.xml": jacoco, "bom.json": cyclonedx}),
    "package.json": ("js", {"junit.xml": junit, "lcov.info": lcov, "clover.xml": clover}),
    "pyproject.toml": ("py", {"junit.xml": junit, "coverage.xml": cobertura, "lcov.info": lcov}),
    "go.mod": ("go", {"junit.xml": junit, "cover.out": go_cover, "bom.spdx.json": spdx}),
    "port.csproj": ("cs", {"port.trx": trx, "coverage.xml": cobertura}),
}


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text + "\n", encoding="utf-8")


def make_project(root: Path) -> list[str]:
    """Gives its source files."""
    sources = []
    for manifest, (extension, reports) in COMPONENTS.items():
        component = root / extension
        write(component / manifest, "")
        paths = [f"{name().lower()}/port/{name()}{nth}Test.{extension}" for nth in range(MODULES)]
        for path in paths:
            write(component / path, "    assert depth() == 7\n" * 40)
        sources += [f"{extension}/{path}" for path in paths]
        # One large report and many small ones.
        shards = [paths[: MODULES // 2], *([path] for path in paths[MODULES // 2 :])]
        for nth, shard in enumerate(shards):
            for report, writer in reports.items():
                write(component / f"results/{nth}/{report}", "\n".join(writer(shard)))
    for nth in range(COPIES_OF_SAMPLES):
        shutil.copytree(SAMPLES, root / f"samples/{nth}")
    return sources


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("debrief", type=Path)
    debrief = parser.parse_args().debrief.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        root, diff = Path(scratch, "port"), Path(scratch, "change.diff")
        hunk = "@@ -3,1 +3,1 @@\n-    assert depth() == 6\n+    assert depth() == 7"
        changed = make_project(root)[::10]
        write(diff, "\n".join(f"--- a/{path}\n+++ b/{path}\n{hunk}" for path in changed))
        runs = [
            ["--output=../base"],
            ["--output=../change", "--baseline=../base", f"--diff={diff}"],
            ["--output=../all", "--junit", "--cobertura", "--html"],
        ]
        for arguments in runs:
            # With no variables, nothing is published. Some tests fail, so 1 is right.
            run = subprocess.run([debrief, *arguments], cwd=root, env={}, capture_output=True)
            if run.returncode != 1:
                raise SystemExit(f"debrief exited with {run.returncode}:\n{run.stdout.decode()}")


if __name__ == "__main__":
    main()
