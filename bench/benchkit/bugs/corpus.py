"""Finds bugs that a project's own tests catch, and keeps each with its report."""

import json
import random
import re
import time
from collections.abc import Iterable, Iterator
from itertools import combinations, islice
from typing import Literal, NamedTuple

from . import mutations
from .checkout import Checkout
from .hunks import Hunk
from .projects import REPORT

ONE_LINE_BUGS = 20
UNDONE_HUNKS_TRIED = 15
PAIRS = 6
FIRST_RUN_SECONDS = 600
# A run that takes so many times as long as the clean one is taken to hang.
PATIENCE = 6

Kind = Literal["one line", "undone hunk", "two bugs"]


class Run(NamedTuple):
    kind: Kind
    bugs: list[Hunk]
    report: str


def load(checkout: Checkout) -> list[Run]:
    runs = json.loads((checkout.folder / "runs.json").read_text())
    return [Run(kind, [Hunk(*bug) for bug in bugs], report) for kind, bugs, report in runs]


def ensure_made(checkout: Checkout, seed: int) -> None:
    file = checkout.folder / "runs.json"
    if not file.exists():
        checkout.create()
        file.write_text(json.dumps(_make(checkout, random.Random(seed))))


def _make(checkout: Checkout, chance: random.Random) -> list[Run]:
    if checkout.test(FIRST_RUN_SECONDS) != 0:
        raise RuntimeError(f"the tests fail with no bug: see {checkout.folder / 'log'}")
    started = time.monotonic()
    checkout.test(FIRST_RUN_SECONDS)
    seconds = PATIENCE * (time.monotonic() - started + 1)

    def caught(kind: Kind, tries: Iterable[list[Hunk]]) -> Iterator[Run]:
        for bugs in tries:
            with checkout.having(bugs):
                code = checkout.test(seconds)
            file = checkout.root / REPORT
            report = file.read_text(errors="replace") if code and file.exists() else ""
            if re.search(r"<failure|<error|^not ok", report, re.MULTILINE):
                yield Run(kind, bugs, report)

    sources = checkout.sources().items()
    changes = [bug for path, lines in sources for bug in mutations.of_file(path, lines)]
    chance.shuffle(changes)
    one_for_each_line = {(bug.path, bug.start): [bug] for bug in changes}
    singles = list(islice(caught("one line", one_for_each_line.values()), ONE_LINE_BUGS))

    real = checkout.real_hunks()
    chance.shuffle(real)
    undone = caught("undone hunk", ([hunk.undone()] for hunk in real[:UNDONE_HUNKS_TRIED]))

    pairs = [[a.bugs[0], b.bugs[0]] for a, b in combinations(singles, 2)]
    chance.shuffle(pairs)
    apart = (pair for pair in pairs if not pair[0].touches(pair[1]))
    return [*singles, *undone, *islice(caught("two bugs", apart), PAIRS)]
