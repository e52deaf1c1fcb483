"""The job whose report.html is timed: tests, coverage, and the source that it measures."""

from collections.abc import Iterator
from random import Random

from ..workload import Format
from . import junit, names
from .job import Job
from .lcov import lcov
from .sources import Source

_SHAPES = (
    "const {0} = {1}.{2}({n});",
    "if ({0}.{1} > {n}) return {2};",
    '{0}.set("{1}", {2} ?? {n});',
    "// The {0} needs the {1} of its {2}.",
    "for (const {0} of {1}) {2}.push({3});",
    "{0} = {1}({2});",
)


def page(job: Job) -> None:
    """20,000 tests, and 200,000 measured lines in 12 MB of source."""
    test_files = job.paths(job.scaled(1_000), "test", ".test.ts")
    suites = job.run_tests(test_files, 20, len(test_files) // 5, case_name=names.test_title)
    sources = job.measure(job.paths(job.scaled(1_000), "src", ".ts"), mean_lines=200)
    job.add_report(Format.JUNIT, "junit.xml", junit.jest(suites))
    job.add_report(Format.LCOV, "coverage/lcov.info", lcov(sources, lambda source: source.path))
    job.add_tiny_files(["package.json"])
    for source in sources:
        job.write(source.path, _text(job.rng, source))


def _text(rng: Random, source: Source) -> Iterator[str]:
    words = [names.camel(rng.choice(names.VERBS), rng.choice(names.NOUNS)) for _ in range(40)]
    measured = source.line_hits()
    declared = {function.declared_at: function.name for function in source.functions}
    for line in range(1, max(measured) + 2):
        if line in declared:
            yield f"export async function {declared[line]}({rng.choice(words)}) {{\n"
        elif line in measured:
            shape = rng.choice(_SHAPES)
            yield f"  {shape.format(*rng.sample(words, 4), n=rng.randrange(1_000))}\n"
        else:
            yield rng.choice(("\n", "  }\n"))
