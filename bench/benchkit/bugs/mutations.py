"""One-line bugs: an operator, a constant, a string, a negation, or two arguments swapped."""

import re
from collections.abc import Callable, Iterator

from .hunks import CONTEXT_LINES, Hunk

_PAIRS = ["== !=", "=== !==", "< <=", "> >=", "+ -", "+= -=", "* /", "and or", "&& ||"]
_OPPOSITES = {a: b for pair in _PAIRS for a, b in (pair.split(), reversed(pair.split()))}
_TRUTHS = {"True": "False", "False": "True", "true": "false", "false": "true"}

_MUTATIONS: list[tuple[str, Callable[[re.Match[str]], str]]] = [
    (f"(?<= )({'|'.join(map(re.escape, _OPPOSITES))})(?= )", lambda m: _OPPOSITES[m[0]]),
    (rf"\b({'|'.join(_TRUTHS)})\b", lambda m: _TRUTHS[m[0]]),
    (r"(?<![\w.\\])\d+(?![\w.])", lambda m: str(int(m[0]) + 1)),
    (r"""(["'])(\w[\w -]*)\w\1""", lambda m: m[1] + m[2] + m[1]),
    (r"\bnot |(?<=[ (])!(?=[\w(])", lambda _: ""),
    (r"(?<=\w\()([\w.]+), ([\w.]+)(?=[,)])", lambda m: f"{m[2]}, {m[1]}"),
]
_NO_CODE = re.compile(r"\s*(#|//|/\*|\*|import |from |use |def |(pub )?fn |function )")


def of_file(path: str, lines: list[str]) -> Iterator[Hunk]:
    for index in _code_lines(lines):
        line = lines[index]
        start = max(index - CONTEXT_LINES, 0)
        before = [" " + text for text in lines[start:index]]
        after = [" " + text for text in lines[index + 1 : index + 1 + CONTEXT_LINES]]
        for pattern, replace in _MUTATIONS:
            for match in re.finditer(pattern, line):
                changed = line[: match.start()] + replace(match) + line[match.end() :]
                yield Hunk(path, start, [*before, "-" + line, "+" + changed, *after])


def end_of_product(lines: list[str]) -> int:
    """Rust keeps tests at the end of a source file."""
    starts = (index for index, line in enumerate(lines) if line.startswith("#[cfg(test)]"))
    return max(starts, default=len(lines))


def _code_lines(lines: list[str]) -> Iterator[int]:
    """All but comments, docstrings, imports and the first line of a signature."""
    in_docstring = False
    for index, line in enumerate(lines[: end_of_product(lines)]):
        quotes = line.count('"""')
        if not (in_docstring or quotes or _NO_CODE.match(line)):
            yield index
        in_docstring ^= quotes % 2 == 1
