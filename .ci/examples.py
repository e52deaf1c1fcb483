"""Checks the action, the workflows, the GitLab template and every example in the docs.

Takes the debrief binary. Needs actionlint and check-jsonschema.
"""

import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterator
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
# The first major version of each that is built for Node 24.
OLDEST_ACTIONS = {"checkout": 5, "upload-artifact": 6, "download-artifact": 7}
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
    text = re.sub(r"OWNER/debrief/?(\w*)@\S+", r"./\1", text)
    return AROUND_STEPS + textwrap.indent(text, " " * 6) if text.startswith("- ") else text


def pitfalls(workflow: str) -> Iterator[str]:
    """What is valid in a workflow, and would still let down whoever copies it."""
    for action, version in re.findall(r"uses: actions/([\w-]+)@v(\d+)", workflow):
        if int(version) < OLDEST_ACTIONS.get(action, 0):
            yield f"{action}@v{version} is built for Node 20"
    for step in re.split(r"^\s*- ", workflow, flags=re.MULTILINE):
        if "download-artifact" in step and not re.search(r"^\s+(name|pattern):", step, re.M):
            yield "a download with no name or pattern gets debrief's artifacts too"
    if re.search(r"pull_request:|on: pull_request", workflow) and "push:" not in workflow:
        yield "with no run on the base branch, no baseline is saved"
    if "strategy:" in workflow and "fail-fast: false" not in workflow:
        yield "one leg's failure cancels the others, whose tests then go missing"
    if re.search(r"--cov(?![\w=-])", workflow):
        yield "a bare --cov measures the tests, and misses files that none imports"


def check(scratch: Path, debrief: str) -> None:
    def run(*command: str | Path) -> None:
        subprocess.run(command, cwd=scratch, check=True)

    def conforms(schema: str, *paths: str | Path) -> None:
        option = "--builtin-schema" if schema.startswith("vendor.") else "--schemafile"
        run("check-jsonschema", option, schema, *paths)

    run("git", "init", "-q")
    for folder in (".github", "gitlab", "native", "schemas", "examples"):
        shutil.copytree(PROJECT / folder, scratch / folder)
    for name in ("action.yml", "Dockerfile"):
        shutil.copy(PROJECT / name, scratch)

    for_gitlab = [text for text in examples("yaml") if re.search(r"^\s*script:", text, re.M)]
    for_github = [as_workflow(text) for text in examples("yaml") if text not in for_gitlab]
    for text in for_github + for_gitlab:
        for pitfall in pitfalls(text):
            raise SystemExit(f"{text}\n{pitfall}")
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
