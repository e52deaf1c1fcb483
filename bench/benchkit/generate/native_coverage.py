"""Coverage in the formats that tools write natively."""

import json
from collections.abc import Callable, Iterator

from .names import CHECKOUT
from .sources import Source

Writer = Callable[[list[Source]], Iterator[str]]


def istanbul(sources: list[Source]) -> Iterator[str]:
    def file(source: Source) -> dict[str, object]:
        hits = source.line_hits()
        places = (
            {"start": {"line": line, "column": 4}, "end": {"line": line, "column": 40}}
            for line in hits
        )
        return {
            "path": f"{CHECKOUT}/{source.path}",
            "statementMap": dict(enumerate(places)),
            "s": dict(enumerate(hits.values())),
            "f": dict(enumerate(function.calls for function in source.functions)),
            "b": {},
        }

    files = {f"{CHECKOUT}/{source.path}": file(source) for source in sources}
    yield json.dumps(files, separators=(",", ":"))


def simplecov(sources: list[Source]) -> Iterator[str]:
    def lines(source: Source) -> list[int | None]:
        hits = source.line_hits()
        return [hits.get(line) for line in range(1, max(hits) + 1)]

    files = {f"{CHECKOUT}/{source.path}": {"lines": lines(source)} for source in sources}
    yield json.dumps({"RSpec": {"coverage": files}}, indent=2)


def opencover(sources: list[Source]) -> Iterator[str]:
    yield "<CoverageSession><Modules><Module><Files>\n"
    for uid, source in enumerate(sources):
        yield f'  <File uid="{uid}" fullPath="{CHECKOUT}/{source.path}" />\n'
    yield "</Files><Classes><Class><Methods>\n"
    for uid, source in enumerate(sources):
        for function in source.functions:
            yield f"  <Method><Name>System.Void Shop::{function.name}()</Name><SequencePoints>\n"
            for nth, (line, hits) in enumerate(function.line_hits()):
                yield (
                    f'                <SequencePoint vc="{hits}" uspid="{line}" ordinal="{nth}" '
                    f'sl="{line}" sc="1" el="{line}" ec="2" bec="0" bev="0" fileid="{uid}" />\n'
                )
            yield "  </SequencePoints></Method>\n"
    yield "</Methods></Class></Classes></Module></Modules></CoverageSession>\n"


WRITERS: dict[str, tuple[Writer, str, int]] = {
    "istanbul": (istanbul, "json", 3_200),
    "simplecov": (simplecov, "json", 11_000),
    "opencover": (opencover, "xml", 2_000),
}
"""By name: the writer, the file's extension, and how many sources make about 50 MB."""
