"""Workloads with no peer: the other formats, and the worst days."""

from collections.abc import Callable

from ..workload import Format
from . import junit, native_coverage, native_tests, scanners
from .job import Job
from .lcov import lcov
from .packages import make_inventory
from .sources import make_source, run_again

Scenario = Callable[[Job], None]


def all_failing(job: Job) -> None:
    """One JUnit file in which all 200,000 cases fail."""
    paths = job.paths(job.scaled(4_000), "test", ".test.ts")
    suites = job.run_tests(paths, 50, failures=len(paths) * 50)
    job.add_report(Format.OTHER, "junit.xml", junit.jest(suites))


def thousand_shards(job: Job) -> None:
    """1,000 shards, each with 200 cases and LCOV of the same 10,000 lines."""
    paths = job.paths(50, "src", ".ts")
    job.add_tiny_files(paths)
    code = [make_source(job.rng, path, 200) for path in paths]
    for shard in range(job.scaled(1_000)):
        suites = job.run_tests(job.paths(4, f"test/{shard}", ".test.ts"), 50, failures=2)
        job.add_report(Format.OTHER, f"shards/{shard}/junit.xml", junit.jest(suites))
        sources = [run_again(job.rng, source, called_share=0.002) for source in code]
        report = lcov(sources, lambda source: source.path)
        job.add_report(Format.OTHER, f"shards/{shard}/lcov.info", report)
        for source in sources:
            job.truth.add_lines(source.path, source.line_hits())


def _tests_as(name: str) -> Scenario:
    writer, extension, suite_count = native_tests.WRITERS[name]

    def scenario(job: Job) -> None:
        paths = job.paths(job.scaled(suite_count), "tests", ".js")
        suites = job.run_tests(paths, 50, failures=len(paths) // 2)
        job.add_report(Format.OTHER, f"results.{extension}", writer(suites))

    scenario.__doc__ = "About 50 MB of test results in this format, 1% failing."
    return scenario


def _coverage_as(name: str) -> Scenario:
    writer, extension, source_count = native_coverage.WRITERS[name]

    def scenario(job: Job) -> None:
        sources = job.measure(job.paths(job.scaled(source_count), "src", ".rb"), 200)
        job.add_report(Format.OTHER, f"measured.{extension}", writer(sources))

    scenario.__doc__ = "About 50 MB of coverage in this format."
    return scenario


def _scan_as(name: str) -> Scenario:
    writer, package_count = scanners.WRITERS[name]

    def scenario(job: Job) -> None:
        inventory = make_inventory(job.rng, job.scaled(package_count))
        job.add_report(Format.OTHER, "scan.json", [writer(inventory)])
        job.truth.state(packages=len(inventory.packages))

    scenario.__doc__ = "About 50 MB of this scanner's own JSON."
    return scenario


EXTRAS: dict[str, Scenario] = {
    **{name: _tests_as(name) for name in native_tests.WRITERS},
    **{name: _coverage_as(name) for name in native_coverage.WRITERS},
    **{name: _scan_as(name) for name in scanners.WRITERS},
    "all-failing": all_failing,
    "1000-shards": thousand_shards,
}
