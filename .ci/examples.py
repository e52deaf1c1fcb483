"""Checks the action, the workflows, the GitLab template and every example in the docs.

Takes the debrief binary. Needs actionlint and check-jsonschema.
"""

import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
AROUND_STEPS = "on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n"


def examples(language: str) -> list[str]:
    pages = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]
    block = re.compile(rf"^```{language}\n(.*?)^```", re.DOTALL | re.MULTILINE)
    return [text for page in pages for text in block.findall(page.read_text())]


def write_all(folder: Path, extension: str, texts: list[str]) -> list[Path]:
    if not texts:
        raise SystemExit(f"the docs have no example for {folder.name}")
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"example-{number}.{extension}" for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text)
    return paths


def as_workflow(text: str) -> str:
    """With the local action, actionlint checks the names of inputs and outputs too."""
    text = re.sub(r"OWNER/debrief@\S+", "./", text)
    return AROUND_STEPS + textwrap.indent(text, " " * 6) if text.startswith("- ") else text


def check(scratch: Path, debrief: str) -> None:
    def run(*command: str | Path) -> None:
        subprocess.run(command, cwd=scratch, check=True)

    def conforms(schema: str, *paths: str | Path) -> None:
        option = "--builtin-schema" if schema.startswith("vendor.") else "--schemafile"
        run("check-jsonschema", option, schema, *paths)

    run("git", "init", "-q")
    for folder in (".github", "gitlab", "schemas", "examples"):
        shutil.copytree(PROJECT / folder, scratch / folder)
    for name in ("action.yml", "Dockerfile"):
        shutil.copy(PROJECT / name, scratch)

    for_gitlab = [text for text in examples("yaml") if re.search(r"^\s*script:", text, re.M)]
    for_github = [as_workflow(text) for text in examples("yaml") if text not in for_gitlab]
    write_all(scratch / ".github/workflows", "yml", for_github)
    run("actionlint")
    conforms("vendor.github-workflows", *scratch.glob(".github/workflows/*.yml"))
    conforms("vendor.gitlab-ci", *write_all(scratch / "pipelines", "yml", for_gitlab))

    for as_released in (False, True):
        if as_released:
            run(PROJECT / ".ci/pin-image", f"registry.example/debrief@sha256:{'0' * 64}")
        conforms("vendor.github-actions", "action.yml")
        conforms("vendor.gitlab-ci", "gitlab/debrief.yml")

    for config in write_all(scratch / "configs", "toml", examples("toml")):
        conforms("schemas/debrief.schema.json", config)
        (scratch / "debrief-results/ci-results.json").unlink(missing_ok=True)
        subprocess.run([debrief, "--config", config], cwd=scratch, env={}, capture_output=True)
        conforms("schemas/ci-results.schema.json", "debrief-results/ci-results.json")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        check(Path(folder), sys.argv[1])
