"""Hides each bug in diffs, and notes what debrief makes of it."""

import json
import random
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..process import Command, run
from . import corpus, hunks
from .checkout import Checkout
from .corpus import Run
from .hunks import Hunk
from .projects import REPORT

OTHER_HUNKS = 10
MIXES = 3


class Outcome(NamedTuple):
    figure: str
    """What is counted."""
    holds: bool


class Answer(NamedTuple):
    failures: list[dict[str, Any]]
    """As `evidence.json` has them."""
    terminal: str

    def suspects(self) -> set[str]:
        return {failure["suspect"] for failure in self.failures if "suspect" in failure}

    def entries(self) -> list[str]:
        return re.findall(r"^FAIL .*(?:\n  .*)*", self.terminal, re.MULTILINE)

    def ids(self) -> set[str]:
        return {failure["id"] for failure in self.failures}


class Trials:
    def __init__(self, checkout: Checkout, debrief: Path, seed: int) -> None:
        self.checkout = checkout
        self.debrief = debrief
        self.chance = random.Random(seed)
        self.runs = corpus.load(checkout)
        self.real_hunks = checkout.real_hunks()
        self.broken_by: dict[str, set[str]] = {}

    def outcomes(self) -> Iterator[Outcome]:
        trials = {"one line": self._one_line, "undone hunk": self._undone, "two bugs": self._two}
        for made in self.runs:
            yield from trials[made.kind](made)

    def first_entries(self) -> Iterator[tuple[Hunk, str]]:
        for made in self.runs:
            if made.kind == "one line":
                yield made.bugs[0], next(iter(self.ask(made, []).entries()), "")

    def ask(self, made: Run, shown: list[Hunk]) -> Answer:
        checkout = self.checkout
        with checkout.having(made.bugs), tempfile.TemporaryDirectory() as folder:
            scratch = Path(folder)
            (checkout.root / REPORT).write_text(made.report)
            (scratch / "diff").write_text(hunks.diff(shown, made.bugs) if shown else "")
            files = [REPORT, f"--diff={scratch / 'diff'}", f"--output={scratch / 'output'}"]
            command = Command([str(self.debrief), *files], checkout.root, {})
            finished = run(command, scratch)
            evidence = json.loads((scratch / "output" / "evidence.json").read_text())
        return Answer(evidence["failures"], finished.stdout + finished.stderr)

    def others(self, made: Run, count: int = OTHER_HUNKS) -> list[Hunk]:
        apart = [hunk for hunk in self.real_hunks if not any(map(hunk.touches, made.bugs))]
        return self.chance.sample(apart, min(count, len(apart)))

    def _one_line(self, made: Run) -> Iterator[Outcome]:
        alone = self.ask(made, made.bugs)
        self.broken_by[str(made.bugs[0])] = alone.ids()
        yield Outcome("The diff is the bug alone: named", bool(alone.suspects()))
        for _ in range(MIXES):
            answer = self.ask(made, made.bugs + self.others(made))
            if len(answer.failures) > 1:
                yield Outcome("Several failures read as one entry", len(answer.entries()) == 1)
            yield from _naming("A suspect is named", "It is right", answer, made)
            answer = self.ask(made, self.others(made))
            yield Outcome("The diff holds no culprit: named", bool(answer.suspects()))
            answer = self.ask(made, self.others(made, 1))
            yield Outcome("The diff is one harmless hunk: named", bool(answer.suspects()))

    def _undone(self, made: Run) -> Iterator[Outcome]:
        for _ in range(MIXES):
            answer = self.ask(made, made.bugs + self.others(made))
            yield from _naming("The bug is a real hunk: named", "That is right", answer, made)

    def _two(self, made: Run) -> Iterator[Outcome]:
        first, second = (self.broken_by[str(bug)] for bug in made.bugs)
        own_tests = [first - second, second - first]
        if not all(own_tests):
            return
        for shown in [made.bugs, made.bugs[:1], made.bugs[1:]]:
            answer = self.ask(made, shown + self.others(made))
            if all(tests & answer.ids() for tests in own_tests):
                a, b = (
                    {
                        failure.get("suspect")
                        for failure in answer.failures
                        if failure["id"] in tests
                    }
                    for tests in own_tests
                )
                merged = bool(a & b - {None}) or len(answer.entries()) == 1
                yield Outcome("Two bugs: failures of both share an entry", merged)


def _naming(named: str, right: str, answer: Answer, made: Run) -> Iterator[Outcome]:
    (bug,) = made.bugs
    culprits = {f"{bug.path}:{line}" for line in hunks.place(bug, made.bugs)}
    yield Outcome(named, bool(answer.suspects()))
    if answer.suspects():
        yield Outcome(right, answer.suspects() <= culprits)


def score(checkout: Checkout, debrief: Path, seed: int) -> Counter[Outcome]:
    return Counter(Trials(checkout, debrief, seed).outcomes())
