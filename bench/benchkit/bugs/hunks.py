"""Hunks, placed by the lines of the later release, and the diffs that are mixed from them."""

from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

CONTEXT_LINES = 3


class Hunk(NamedTuple):
    path: str
    start: int
    """The index of its first line in the later release."""
    rows: list[str]
    """Each opens with a space, a minus or a plus."""

    def side(self, sign: str) -> list[str]:
        return [row[1:] for row in self.rows if row[0] in (" ", sign)]

    def growth(self) -> int:
        return len(self.side("+")) - len(self.side("-"))

    def undone(self) -> "Hunk":
        opposite = {" ": " ", "+": "-", "-": "+"}
        rows = [opposite[row[0]] + row[1:] for row in self.rows]
        # Within a run of changed lines, the removed ones come first.
        runs = groupby(rows, key=lambda row: row[0] == " ")
        ordered = [row for _, run in runs for row in sorted(run, key=lambda row: row[0] == "+")]
        return self._replace(rows=ordered)

    def touches(self, other: "Hunk") -> bool:
        return (
            self.path == other.path
            and self.start <= other.start + len(other.rows)
            and other.start <= self.start + len(self.rows)
        )


def between(path: str, before: list[str], after: list[str]) -> Iterator[Hunk]:
    """Placed by the lines of `after`."""
    for group in SequenceMatcher(None, before, after, False).get_grouped_opcodes(CONTEXT_LINES):
        rows: list[str] = []
        for tag, old_start, old_end, new_start, new_end in group:
            if tag == "equal":
                rows += (" " + line for line in after[new_start:new_end])
            else:
                rows += ("-" + line for line in before[old_start:old_end])
                rows += ("+" + line for line in after[new_start:new_end])
        yield Hunk(path, group[0][3], rows)


def applied(lines: list[str], bugs: Iterable[Hunk]) -> list[str]:
    changed = list(lines)
    for bug in sorted(bugs, reverse=True):
        changed[bug.start : bug.start + len(bug.side("-"))] = bug.side("+")
    return changed


def place(hunk: Hunk, bugs: list[Hunk]) -> range:
    """The numbers of its lines in a checkout that has these bugs."""
    above = (bug for bug in bugs if bug.path == hunk.path and bug.start < hunk.start)
    first = hunk.start + 1 + sum(bug.growth() for bug in above)
    return range(first, first + len(hunk.side("+")))


def diff(hunks: list[Hunk], bugs: list[Hunk]) -> str:
    """A unified diff that leads to a checkout with these bugs, whether or not it shows them."""
    lines = []
    for path, of_file in groupby(sorted(hunks), key=lambda hunk: hunk.path):
        lines += [f"diff --git a/{path} b/{path}", f"--- a/{path}", f"+++ b/{path}"]
        growth = 0
        for hunk in of_file:
            new = place(hunk, bugs)
            old = f"{new.start - growth},{len(hunk.side('-'))}"
            lines += [f"@@ -{old} +{new.start},{len(new)} @@", *hunk.rows]
            growth += hunk.growth()
    return "\n".join(lines) + "\n"
