"""Runs the manual's GitLab recipe under gitlab-ci-local, against an API on loopback.

Takes the debrief binary. Needs gitlab-ci-local, rsync, pytest and pytest-cov. The jobs run in a
shell, so the image is not tried here.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import ClassVar

PROJECT = Path(__file__).resolve().parent.parent

# What a project has besides the recipe. A job with no rules is what starts a second pipeline.
OTHER_JOBS = """
lint:
  stage: build
  script: ["true"]
deploy:
  stage: deploy
  rules:
    - when: on_success
  script: [echo the deployment ran]
"""

MERGE_REQUEST = {
    "CI_PIPELINE_SOURCE": "merge_request_event",
    "CI_COMMIT_BRANCH": "",
    "CI_MERGE_REQUEST_IID": "7",
    "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
}
# Each kind of pipeline, and whether debrief belongs in it.
PIPELINES = [
    (MERGE_REQUEST, True),
    ({"CI_PIPELINE_SOURCE": "push", "CI_COMMIT_BRANCH": "main"}, True),
    ({"CI_PIPELINE_SOURCE": "push", "CI_COMMIT_BRANCH": "topic"}, False),
    ({"CI_PIPELINE_SOURCE": "push", "CI_COMMIT_BRANCH": "", "CI_COMMIT_TAG": "v1"}, False),
    ({"CI_PIPELINE_SOURCE": "schedule", "CI_COMMIT_BRANCH": "main"}, False),
]


class Api(BaseHTTPRequestHandler):
    """A merge request with no changes and no notes, in a project with no baseline."""

    notes: ClassVar[list[str]] = []

    def do_GET(self) -> None:
        path = self.path.partition("?")[0]
        if path.endswith(("/notes", "/diffs", "/jobs")):
            self.answer(200, [])
        else:
            self.answer(404, {})

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["content-length"]))
        self.notes.append(json.loads(body)["body"])
        self.answer(201, {})

    def answer(self, status: int, body: object) -> None:
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_: object) -> None:
        pass


def recipe() -> str:
    page = (PROJECT / "docs/recipes.md").read_text()
    blocks: list[str] = re.findall(r"^```yaml\n(include:.*?)^```", page, re.DOTALL | re.MULTILINE)
    return blocks[0]


def make_project(folder: Path, server: str) -> None:
    leftovers = shutil.ignore_patterns("reports", "__pycache__")
    shutil.copytree(PROJECT / "examples/shop", folder, ignore=leftovers)
    template = (PROJECT / "gitlab/debrief.yml").read_text()
    (folder / "gitlab").mkdir()
    (folder / "gitlab/debrief.yml").write_text(re.sub(r"^  image: .*\n", "", template, flags=re.M))
    sharded = recipe().replace("\ntest:\n", "\ntest:\n  parallel: 2\n")
    (folder / ".gitlab-ci.yml").write_text(sharded + OTHER_JOBS)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for arguments in (
        ["init", "-q", "-b", "main"],
        ["remote", "add", "origin", f"{server}/acme/shop.git"],
        ["add", "."],
        [*identity, "commit", "-q", "-m", "Start"],
    ):
        subprocess.run(["git", *arguments], cwd=folder, check=True)


def require(holds: bool, what: str, log: str = "") -> None:
    if not holds:
        raise SystemExit(f"{log}\nnot true: {what}")
    print(f"ok: {what}")


def check(scratch: Path, debrief: Path, server: str) -> None:
    project = scratch / "shop"
    make_project(project, server)
    (scratch / "bin").mkdir()
    (scratch / "bin/debrief").symlink_to(debrief)
    # Nothing else is inherited, so no token of this machine's can reach a job.
    environment = {"PATH": f"{scratch}/bin:{os.environ['PATH']}", "HOME": str(scratch)}
    always = {
        "GITLAB_CI": "true",
        "GITLAB_TOKEN": "token-for-loopback",
        "CI_API_V4_URL": f"{server}/api/v4",
        "CI_DEFAULT_BRANCH": "main",
    }

    def run(variables: dict[str, str], *options: str) -> subprocess.CompletedProcess[str]:
        variables = always | variables
        flags = [f"--variable={name}={value}" for name, value in variables.items()]
        flags.append(f"--ignore-predefined-vars={','.join(variables)}")
        command = ["gitlab-ci-local", "--shell-isolation", "--no-color", *flags, *options]
        return subprocess.run(
            command, cwd=project, env=environment, capture_output=True, text=True, check=False
        )

    for variables, belongs in PIPELINES:
        listed = json.loads(run(variables, "--list-json").stdout)
        names = [job["name"] for job in listed if job["when"] != "never"]
        joins = "joins" if belongs else "stays out of"
        require(("debrief" in names) == belongs, f"debrief {joins} {variables}", str(names))

    red = run(MERGE_REQUEST)
    log = red.stdout + red.stderr
    require(red.returncode != 0 and "Fail:" in Api.notes[-1], "failing tests give a red note", log)
    require("the deployment ran" not in log, "they stop the deployment", log)
    evidence = project / ".gitlab-ci-local/artifacts/debrief/debrief-results/evidence.json"
    reports = [report["path"] for report in json.loads(evidence.read_text())["reports"]]
    shards = {Path(report).parent for report in reports}
    require(len(shards) == 2, "each shard's reports arrive", str(reports))

    (project / "tests/test_cart.py").write_text("import shop.cart\n\ndef test_loads():\n    pass\n")
    green = run(MERGE_REQUEST)
    log = green.stdout + green.stderr
    require(green.returncode == 0 and "Pass:" in Api.notes[-1], "a pass gives a green note", log)
    require("% coverage" in log, "the coverage pattern matches", log)
    require(log.index("debrief: PASS") < log.index("the deployment ran"), "it deploys last", log)


if __name__ == "__main__":
    with ThreadingHTTPServer(("127.0.0.1", 0), Api) as api, tempfile.TemporaryDirectory() as folder:
        threading.Thread(target=api.serve_forever, daemon=True).start()
        check(Path(folder), Path(sys.argv[1]).resolve(), f"http://127.0.0.1:{api.server_port}")
