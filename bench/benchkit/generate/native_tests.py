"""Test results in the formats that runners write natively."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from .names import CHECKOUT
from .suites import Case, Status, Suite, count

Writer = Callable[[list[Suite]], Iterator[str]]
_TIME = "2025-01-15T10:30:00.1234567Z"


def _word(case: Case, words: str) -> str:
    """Picks from the format's words for passed, failed and skipped."""
    return words.split()[list(Status).index(case.status)]


def _class(suite: Suite) -> str:
    return suite.qualified_name("tests")


def _message(case: Case) -> str:
    return f"Expected: {case.line}\nActual: {case.line - 1}"


def _stack(suite: Suite, case: Case) -> str:
    return f"    at {case.name} ({CHECKOUT}/{suite.path}:{case.line}:5)\n" * 6


def _xml_failure(suite: Suite, case: Case, tag: str, stack: str) -> str:
    parts = f"<message>{_message(case)}</message><{stack}>{_stack(suite, case)}</{stack}>"
    return f"<{tag}>{parts}</{tag}>" if case.status is Status.FAILED else ""


def nunit(suites: list[Suite]) -> Iterator[str]:
    yield "<test-run>\n"
    for suite in suites:
        name = _class(suite)
        yield f'  <test-suite type="TestFixture" name="{name}">\n'
        for case in suite.cases:
            yield (
                f'    <test-case id="0-{case.line}" name="{case.name}" '
                f'fullname="{name}.{case.name}" methodname="{case.name}" classname="{name}" '
                f'runstate="Runnable" result="{_word(case, "Passed Failed Skipped")}" '
                f'start-time="{_TIME}" end-time="{_TIME}" duration="{case.seconds:.6f}">'
                f"{_xml_failure(suite, case, 'failure', 'stack-trace')}</test-case>\n"
            )
        yield "  </test-suite>\n"
    yield "</test-run>\n"


def xunit(suites: list[Suite]) -> Iterator[str]:
    yield '<assemblies><assembly name="Shop.dll" test-framework="xUnit.net">\n'
    for suite in suites:
        name = _class(suite)
        yield f'  <collection name="Test collection for {name}">\n'
        for case in suite.cases:
            yield (
                f'    <test name="{name}.{case.name}" type="{name}" method="{case.name}" '
                f'time="{case.seconds:.7f}" result="{_word(case, "Pass Fail Skip")}">'
                f"{_xml_failure(suite, case, 'failure', 'stack-trace')}</test>\n"
            )
        yield "  </collection>\n"
    yield "</assembly></assemblies>\n"


def testng(suites: list[Suite]) -> Iterator[str]:
    yield '<testng-results><suite name="shop"><test name="unit">\n'
    for suite in suites:
        name = _class(suite)
        yield f'  <class name="{name}">\n'
        for case in suite.cases:
            yield (
                f'    <test-method signature="{case.name}()[pri:0, instance:{name}@5c1a8622]" '
                f'started-at="{_TIME}" name="{case.name}" finished-at="{_TIME}" '
                f'duration-ms="{case.seconds * 1000:.0f}" status="{_word(case, "PASS FAIL SKIP")}">'
                f"{_xml_failure(suite, case, 'exception', 'full-stacktrace')}"
                "\n      <reporter-output>\n      </reporter-output>\n    </test-method>\n"
            )
        yield "  </class>\n"
    yield "</test></suite></testng-results>\n"


def _each(suites: list[Suite]) -> Iterator[tuple[Suite, Case]]:
    return ((suite, case) for suite in suites for case in suite.cases)


def _failure(suite: Suite, case: Case, message: str, stack: str) -> dict[str, str]:
    failed = case.status is Status.FAILED
    return {message: _message(case), stack: _stack(suite, case)} if failed else {}


def ctrf(suites: list[Suite]) -> Iterator[str]:
    tests = [
        {
            "name": case.name,
            "status": case.status,
            "duration": round(case.seconds * 1000),
            "rawStatus": case.status,
            "type": "unit",
            "filePath": suite.path,
            "suite": [_class(suite)],
            **_failure(suite, case, "message", "trace"),
        }
        for suite, case in _each(suites)
    ]
    yield json.dumps({"results": {"tool": {"name": "shop"}, "tests": tests}}, indent=2)


def mocha(suites: list[Suite]) -> Iterator[str]:
    def tests(wanted: Status | None) -> list[dict[str, Any]]:
        return [
            {
                "title": case.name,
                "fullTitle": f"{_class(suite)} {case.name}",
                "file": f"{CHECKOUT}/{suite.path}",
                "duration": round(case.seconds * 1000),
                "currentRetry": 0,
                "err": _failure(suite, case, "message", "stack"),
            }
            for suite, case in _each(suites)
            if wanted in (None, case.status)
        ]

    stats = {"passes": count(suites, Status.PASSED), "failures": count(suites, Status.FAILED)}
    lists = zip(("tests", "passes", "failures", "pending"), (None, *Status), strict=True)
    yield json.dumps({"stats": stats, **{key: tests(status) for key, status in lists}}, indent=2)


def rspec(suites: list[Suite]) -> Iterator[str]:
    examples = [
        {
            "id": f"./{suite.path}[1:{case.line}]",
            "description": case.name,
            "full_description": f"{_class(suite)} {case.name}",
            "status": _word(case, "passed failed pending"),
            "file_path": f"./{suite.path}",
            "line_number": case.line,
            "run_time": case.seconds,
            "pending_message": None,
            "exception": _failure(suite, case, "message", "class") or None,
        }
        for suite, case in _each(suites)
    ]
    yield json.dumps({"examples": examples, "summary": {"example_count": len(examples)}})


def cucumber(suites: list[Suite]) -> Iterator[str]:
    def scenario(suite: Suite, case: Case) -> dict[str, Any]:
        result = {"status": case.status, **_failure(suite, case, "error_message", "trace")}
        step = {"keyword": "Given ", "name": "a cart", "match": {"location": "steps.js:3"}}
        steps = [{**step, "line": case.line + nth, "result": result} for nth in range(3)]
        return {"type": "scenario", "name": case.name, "line": case.line, "steps": steps}

    features = [
        {
            "keyword": "Feature",
            "name": _class(suite),
            "uri": suite.path,
            "elements": [scenario(suite, case) for case in suite.cases],
        }
        for suite in suites
    ]
    yield json.dumps(features, indent=2)


def jest(suites: list[Suite]) -> Iterator[str]:
    def test(suite: Suite, case: Case) -> dict[str, Any]:
        failed = case.status is Status.FAILED
        return {
            "ancestorTitles": [_class(suite)],
            "duration": round(case.seconds * 1000),
            "failureDetails": [],
            "failureMessages": [f"{_message(case)}\n{_stack(suite, case)}"] * failed,
            "fullName": f"{_class(suite)} {case.name}",
            "invocations": 1,
            "location": None,
            "numPassingAsserts": 1,
            "retryReasons": [],
            "status": _word(case, "passed failed pending"),
            "title": case.name,
        }

    files = [
        {
            "assertionResults": [test(suite, case) for case in suite.cases],
            "name": f"{CHECKOUT}/{suite.path}",
        }
        for suite in suites
    ]
    failures = count(suites, Status.FAILED)
    counts = {"numFailedTestSuites": 0, "numFailedTests": failures, "numTotalTests": count(suites)}
    yield json.dumps({**counts, "testResults": files}, separators=(",", ":"))


def playwright(suites: list[Suite]) -> Iterator[str]:
    def spec(suite: Suite, case: Case) -> dict[str, Any]:
        result = {
            "status": case.status,
            "duration": round(case.seconds * 1000),
            "error": _failure(suite, case, "message", "stack") or None,
            "stdout": [{"text": case.output}] if case.output else [],
            "startTime": _TIME,
            "attachments": [],
        }
        test = {
            "expectedStatus": _word(case, "passed passed skipped"),
            "projectName": "chromium",
            "results": [result],
            "status": _word(case, "expected unexpected skipped"),
        }
        return {"title": case.name, "tests": [test], "file": suite.path, "line": case.line}

    files = [
        {"title": suite.path, "file": suite.path, "specs": [spec(suite, c) for c in suite.cases]}
        for suite in suites
    ]
    yield json.dumps({"config": {"rootDir": CHECKOUT}, "suites": files}, indent=2)


def mochawesome(suites: list[Suite]) -> Iterator[str]:
    def test(suite: Suite, case: Case) -> dict[str, Any]:
        return {
            "title": case.name,
            "fullTitle": f"{_class(suite)} {case.name}",
            "duration": round(case.seconds * 1000),
            "state": _word(case, "passed failed pending"),
            "context": None,
            "code": "const cart = new Cart();\nassert.equal(cart.total(), 0);",
            "err": _failure(suite, case, "message", "estack"),
            "isHook": False,
        }

    described = [
        {"fullFile": f"{CHECKOUT}/{suite.path}", "tests": [test(suite, c) for c in suite.cases]}
        for suite in suites
    ]
    stats = {"passes": 0, "failures": count(suites, Status.FAILED), "passPercent": 97}
    yield json.dumps({"stats": stats, "results": [{"suites": described}]}, indent=2)


def robot(suites: list[Suite]) -> Iterator[str]:
    yield '<robot generator="Robot 7.1">\n<suite name="Shop">\n'
    for suite in suites:
        yield f'<suite name="{_class(suite)}" source="{CHECKOUT}/{suite.path}">\n'
        for case in suite.cases:
            message = _message(case) if case.status is Status.FAILED else ""
            status = (
                f'<status status="{_word(case, "PASS FAIL SKIP")}" start="{_TIME}" '
                f'elapsed="{case.seconds:.6f}">{message}</status>\n'
            )
            keyword = f'<kw name="Log" owner="BuiltIn">\n<msg level="INFO">a</msg>\n{status}</kw>\n'
            yield f'<test name="{case.name}" line="{case.line}">\n{keyword * 2}{status}</test>\n'
        yield "</suite>\n"
    yield "</suite>\n</robot>\n"


def _event(**fields: object) -> str:
    return json.dumps(fields, separators=(",", ":")) + "\n"


def go(suites: list[Suite]) -> Iterator[str]:
    for suite in suites:
        package = {"Time": _TIME, "Package": f"example.com/{_class(suite)}"}
        for case in suite.cases:
            test = {**package, "Test": case.name}
            action = _word(case, "pass fail skip")
            yield _event(**test, Action="run")
            yield _event(**test, Action="output", Output=f"=== RUN   {case.name}\n")
            if case.status is Status.FAILED:
                yield _event(**test, Action="output", Output="    a_test.go:9: got 1, want 2\n")
            yield _event(**test, Action="output", Output=f"--- {action.upper()}: {case.name}\n")
            yield _event(**test, Action=action, Elapsed=round(case.seconds, 2))
        yield _event(**package, Action="fail" if count([suite], Status.FAILED) else "pass")


def dart(suites: list[Suite]) -> Iterator[str]:
    yield _event(protocolVersion="0.1.1", type="start")
    for number, suite in enumerate(suites):
        yield _event(suite={"id": number, "platform": "vm", "path": suite.path}, type="suite")
        for nth, case in enumerate(suite.cases, number * 1000):
            test = {"id": nth, "name": f"{_class(suite)} {case.name}", "suiteID": number}
            place = {"line": case.line, "column": 5, "url": f"file://{CHECKOUT}/{suite.path}"}
            metadata = {"skip": False, "skipReason": None}
            yield _event(test={**test, **place, "metadata": metadata}, type="testStart", time=nth)
            if failure := _failure(suite, case, "error", "stackTrace"):
                yield _event(testID=nth, **failure, type="error")
            result = _word(case, "success failure success")
            skipped = case.status is Status.SKIPPED
            yield _event(testID=nth, result=result, skipped=skipped, type="testDone", time=nth)
    yield _event(success=False, type="done")


def tap(suites: list[Suite]) -> Iterator[str]:
    """As node:test writes it."""
    yield "TAP version 13\n"
    for suite in suites:
        yield f"# Subtest: {_class(suite)}\n"
        for nth, case in enumerate(suite.cases, 1):
            failed = case.status is Status.FAILED
            directive = " # SKIP" if case.status is Status.SKIPPED else ""
            yield f"    # Subtest: {case.name}\n    {'not ' * failed}ok {nth} - {case.name}"
            yield f"{directive}\n      ---\n      duration_ms: {case.seconds * 1000:.6f}\n"
            yield "      type: 'test'\n" + "      expected: 2\n      actual: 1\n" * failed
            yield "      ...\n"
        yield f"    1..{len(suite.cases)}\nok - {_class(suite)}\n"
    yield f"1..{len(suites)}\n"


WRITERS: dict[str, tuple[Writer, str, int]] = {
    "nunit": (nunit, "xml", 2_700),
    "xunit": (xunit, "xml", 4_400),
    "testng": (testng, "xml", 3_000),
    "ctrf": (ctrf, "json", 3_000),
    "mocha": (mocha, "json", 1_700),
    "rspec": (rspec, "json", 2_600),
    "cucumber": (cucumber, "json", 1_000),
    "jest": (jest, "json", 2_700),
    "playwright": (playwright, "json", 1_250),
    "mochawesome": (mochawesome, "json", 2_100),
    "robot": (robot, "xml", 1_800),
    "go-json": (go, "jsonl", 1_400),
    "dart": (dart, "jsonl", 2_500),
    "tap": (tap, "tap", 6_400),
}
"""By name: the writer, the file's extension, and how many suites make about 50 MB."""
