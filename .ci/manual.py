"""Checks the manual's links, and follows its first pull request with the real pytest.

Takes the debrief binary. Needs git, pytest and pytest-cov. With UPDATE=1, it rewrites the outputs
that the page shows.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
PAGES = [*sorted(PROJECT.glob("*.md")), *sorted(PROJECT.glob("docs/*.md"))]
WALK_THROUGH = PROJECT / "docs/first-pull-request.md"

CODE_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
PYTEST_OUTPUT = re.compile(r"\A=+ test session starts.*^=+ [^\n]* in [^\n]* =+\n+", re.S | re.M)
DURATION = re.compile(r", in [\d.]+ m?s$", re.MULTILINE)


def prose(page: Path) -> str:
    return CODE_BLOCK.sub("", page.read_text())


def anchors(page: Path) -> set[str]:
    """Its headings, as GitHub turns them into addresses."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def dead_links(page: Path) -> Iterator[str]:
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"{page.relative_to(PROJECT)}: {link} leads nowhere"


def follow(page: str, scratch: Path, debrief: Path) -> str:
    """Does what each block of the page says. Returns the page with what was really printed."""
    checkout = scratch / "debrief"
    shop = scratch / "shop"
    shutil.copytree(PROJECT / "examples", checkout / "examples")
    (scratch / "bin").mkdir()
    (scratch / "bin/debrief").symlink_to(debrief)
    # Nothing else is inherited, so debrief sees no CI system and no token.
    environment = {"PATH": f"{scratch}/bin:{os.environ['PATH']}", "HOME": str(scratch)}
    (scratch / ".gitconfig").write_text("[user]\nname = test\nemail = test@example.com\n")

    def carry_out(block: re.Match[str]) -> str:
        language, text = block.groups()
        if language == "sh":
            subprocess.run(["sh", "-ec", text], cwd=checkout, env=environment, check=True)
        elif language == "diff":
            subprocess.run(["git", "apply"], input=text, text=True, cwd=shop, check=True)
        elif language == "toml":
            (shop / "debrief.toml").write_text(text)
        elif language == "console":
            command = text.splitlines()[0].removeprefix("$ ")
            run = subprocess.run(
                ["sh", "-c", command], cwd=shop, env=environment, stdout=subprocess.PIPE, text=True
            )
            return f"```console\n$ {command}\n{PYTEST_OUTPUT.sub('', run.stdout)}```"
        return block.group()

    return CODE_BLOCK.sub(carry_out, page)


def check(debrief: Path) -> None:
    faults = [fault for page in PAGES for fault in dead_links(page)]

    shown = WALK_THROUGH.read_text()
    with tempfile.TemporaryDirectory() as scratch:
        printed = follow(shown, Path(scratch), debrief)
    if "UPDATE" in os.environ:
        WALK_THROUGH.write_text(printed)
    elif DURATION.sub("", printed) != DURATION.sub("", shown):
        faults.append(f"{WALK_THROUGH.name} is stale; run this script with UPDATE=1")

    if faults:
        raise SystemExit("\n".join(faults))


if __name__ == "__main__":
    check(Path(sys.argv[1]).resolve())
