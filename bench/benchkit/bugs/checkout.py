"""A project's later release as a git checkout, into which bugs are put for a while."""

import os
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from . import hunks
from .hunks import Hunk
from .mutations import end_of_product
from .projects import REPORT, Project

# A bug can loop or allocate without end.
MAX_DATA_KB = 4_000_000


class Checkout:
    def __init__(self, project: Project, under: Path) -> None:
        self.project = project
        self.folder = under / project.label
        self.root = self.folder / "checkout"

    def create(self) -> None:
        project = self.project
        shutil.rmtree(self.folder, ignore_errors=True)
        project.registry.fetch(project.name, project.earlier, self.folder / "earlier")
        project.registry.fetch(project.name, project.later, self.root)
        project.registry.install(self.root, project.needs.split())
        commit = "git -c user.name=bench -c user.email= commit -qm release"
        subprocess.run(
            f"git init -q && git add . && {commit}", shell=True, cwd=self.root, check=True
        )

    def sources(self) -> dict[str, list[str]]:
        files = (file for glob in self.project.sources.split() for file in self.root.glob(glob))
        return {str(file.relative_to(self.root)): _lines(file) for file in sorted(files)}

    def real_hunks(self) -> list[Hunk]:
        """Those of its source files, since the earlier release."""
        found: list[Hunk] = []
        for path, lines in self.sources().items():
            # A project may have moved its files into a folder since.
            homes = [path, path.split("/", 1)[-1]]
            earlier = (self.folder / "earlier" / home for home in homes)
            if file := next(filter(Path.exists, earlier), None):
                changes = hunks.between(path, _lines(file), lines)
                found += (hunk for hunk in changes if hunk.start < end_of_product(lines))
        return found

    @contextmanager
    def having(self, bugs: list[Hunk]) -> Iterator[None]:
        originals = {bug.path: (self.root / bug.path).read_bytes() for bug in bugs}
        try:
            for path in originals:
                own = (bug for bug in bugs if bug.path == path)
                lines = hunks.applied(_lines(self.root / path), own)
                (self.root / path).write_text("\n".join(lines) + "\n")
            yield
        finally:
            for path, original in originals.items():
                (self.root / path).write_bytes(original)

    def test(self, seconds: float) -> int | None:
        """The runner's exit code, or None if it took longer."""
        (self.root / REPORT).unlink(missing_ok=True)
        with (self.folder / "log").open("wb") as log:
            runner = subprocess.Popen(
                ["bash", "-c", f"ulimit -d {MAX_DATA_KB}; {self.project.command}"],
                cwd=self.root,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        with suppress(subprocess.TimeoutExpired):
            return runner.wait(seconds)
        # nextest passes this on to its tests, which have process groups of their own.
        os.killpg(runner.pid, signal.SIGTERM)
        runner.wait()
        return None


def _lines(file: Path) -> list[str]:
    return file.read_text().removesuffix("\n").split("\n")
