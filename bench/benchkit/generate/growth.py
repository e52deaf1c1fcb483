"""Jobs in which one thing grows with the scale."""

from collections.abc import Callable
from typing import NamedTuple

from ..workload import Format
from . import junit, names
from .job import Job
from .lcov import lcov
from .sources import make_source
from .suites import LINES_PER_TEST


class Growth(NamedTuple):
    build: Callable[[Job, int], None]
    usual_size: int

    def scenario(self, job: Job) -> None:
        self.build(job, job.scaled(self.usual_size))


def _tests(job: Job, size: int) -> None:
    """Cases in one JUnit file, 1% failing"""
    suites = job.run_tests(job.paths(size // 50, "test", ".test.ts"), 50, failures=size // 100)
    job.add_report(Format.JUNIT, "junit.xml", junit.jest(suites))


def _failures(job: Job, size: int) -> None:
    """Failures in one source file"""
    [suite] = job.run_tests(["test/all.test.ts"], size, failures=size)
    lines = range((size + 1) * LINES_PER_TEST)
    job.write(suite.path, (f"expect(total({line})).toBe({line});\n" for line in lines))
    job.add_report(Format.JUNIT, "junit.xml", junit.jest([suite]))


def _reports(job: Job, size: int) -> None:
    """JUnit files of 12 cases"""
    suites = job.run_tests(job.paths(size, "test", ".test.ts"), 12, failures=size // 10)
    for number, suite in enumerate(suites):
        job.add_report(Format.JUNIT, f"reports/junit-{number}.xml", junit.jest([suite]))


def _components(job: Job, size: int) -> None:
    """Components, each with tests and LCOV"""
    for number in range(size):
        folder = f"packages/p{number}"
        job.add_tiny_files([f"{folder}/package.json"])
        tests = job.paths(1, f"{folder}/test", ".test.ts")
        suites = job.run_tests(tests, 12, failures=int(number % 10 == 0))
        job.add_report(Format.JUNIT, f"{folder}/junit.xml", junit.jest(suites))
        sources = job.measure(job.paths(4, f"{folder}/src", ".ts"), mean_lines=40)
        report = lcov(sources, lambda source: f"{names.CHECKOUT}/{source.path}")
        job.add_report(Format.LCOV, f"{folder}/coverage/lcov.info", report)


def _namesakes(job: Job, size: int) -> None:
    """Components whose LCOV, from a container, names only `index.ts` files"""
    for number in range(size):
        folder = f"packages/p{number}"
        sources = [make_source(job.rng, f"src/f{nth}/index.ts", 20) for nth in range(4)]
        job.add_tiny_files([f"{folder}/package.json"])
        for source in sources:
            job.add_tiny_files([f"{folder}/{source.path}"])
            job.truth.add_lines(f"{folder}/{source.path}", source.line_hits())
        report = lcov(sources, lambda source: f"/app/{source.path}")
        job.add_report(Format.LCOV, f"{folder}/coverage/lcov.info", report)


def _packages(job: Job, size: int) -> None:
    """Packages in one CycloneDX file"""
    job.add_cyclonedx(size)


GROWTH: dict[str, Growth] = {
    "tests": Growth(_tests, 50_000),
    "failures": Growth(_failures, 2_000),
    "reports": Growth(_reports, 1_000),
    "components": Growth(_components, 500),
    "namesakes": Growth(_namesakes, 500),
    "packages": Growth(_packages, 10_000),
}
