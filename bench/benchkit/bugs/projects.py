"""The projects. Rules are tuned on one set, and only measured on the other."""

from typing import NamedTuple

from .registries import Crates, Npm, PyPI, Registry

REPORT = "report"
"""Each command leaves its report under this name, in the checkout."""


class Project(NamedTuple):
    registry: Registry
    name: str
    earlier: str
    later: str
    sources: str
    """Globs, separated by spaces."""
    command: str
    needs: str

    @property
    def label(self) -> str:
        return f"{type(self.registry).__name__.lower()}-{self.name.rpartition('/')[2]}"


def pytest(release: str, sources: str, arguments: str, needs: str = "") -> Project:
    command = (
        "PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=src:. ../venv/bin/pytest -p no:cacheprovider "
        f"-o addopts= --junitxml={REPORT} {arguments}"
    )
    return _project(PyPI(), release, sources, command, needs)


def tape(release: str, sources: str, tests: str, needs: str = "") -> Project:
    command = f"../node_modules/.bin/tape {tests} > {REPORT}"
    return _project(Npm(), release, sources, command, f"tape@5 {needs}")


def node_test(release: str, sources: str, tests: str, needs: str = "") -> Project:
    command = f"node --test --test-reporter=junit --test-reporter-destination={REPORT} {tests}"
    return _project(Npm(), release, sources, command, needs)


def nextest(release: str, sources: str, arguments: str = "") -> Project:
    written = "target/nextest/default/junit.xml"
    command = (
        f"rm -f {written}; CARGO_PROFILE_DEV_DEBUG=0 RUSTFLAGS=--cap-lints=allow "
        f"cargo nextest run --offline --config-file ../nextest.toml {arguments}; "
        f"code=$?; mv {written} {REPORT}; exit $code"
    )
    return _project(Crates(), release, sources, command, "")


def _project(registry: Registry, release: str, sources: str, command: str, needs: str) -> Project:
    name, earlier, later = release.split()
    return Project(registry, name, earlier, later, sources, command, needs)


TUNING = [
    pytest("cachetools 4.2.4 5.5.2", "src/cachetools/*.py", "tests"),
    pytest("sqlparse 0.4.2 0.5.3", "sqlparse/**/*.py", "tests --ignore=tests/test_cli.py"),
    pytest("toolz 0.11.1 1.0.0", "toolz/*.py", "toolz/tests"),
    pytest("isodate 0.6.1 0.7.2", "src/isodate/*.py", "tests"),
    pytest("itsdangerous 2.0.1 2.2.0", "src/itsdangerous/*.py", "tests", "freezegun"),
    pytest("parse 1.19.0 1.20.2", "parse.py", "tests"),
    pytest("voluptuous 0.13.1 0.15.2", "voluptuous/*.py", "voluptuous/tests/tests.py"),
    tape("fast-uri 2.2.0 3.0.6", "index.js lib/*.js", "test/[e-u]*.test.js"),
    tape(
        "qs 6.10.0 6.14.0",
        "lib/*.js",
        "test/*.js",
        "es-value-fixtures for-each has-bigints has-override-mistake has-property-descriptors "
        "has-proto has-symbols iconv-lite@0.5 mock-property object-inspect safer-buffer",
    ),
    node_test(
        "fluent-json-schema 3.0.0 6.0.0",
        "src/*Schema.js src/utils.js",
        "src/*.test.js",
        "ajv@8 ajv-formats lodash.merge",
    ),
    nextest("semver 1.0.0 1.0.23", "src/*.rs"),
    nextest("strsim 0.9.3 0.11.1", "src/*.rs"),
    pytest("pathspec 0.9.0 0.12.1", "pathspec/**/*.py", "tests"),
    pytest("w3lib 1.22.0 2.2.1", "w3lib/*.py", "tests"),
    pytest("cssselect 1.0.3 1.2.0", "cssselect/*.py", "tests", "lxml"),
    pytest("schema 0.7.1 0.7.7", "schema.py", "test_schema.py", "mock"),
    pytest("PyJWT 2.1.0 2.10.1", "jwt/*.py", "tests --ignore=tests/test_jwks_client.py"),
    pytest("validators 0.22.0 0.34.0", "src/validators/**/*.py", "tests -k 'not eth'"),
    pytest("simpleeval 0.9.11 1.0.3", "simpleeval.py", "test_simpleeval.py"),
    tape(
        "resolve 1.10.0 1.22.10",
        "lib/*.js",
        "test/{dotdot,faulty,filter,mock,module_d,node-m,nonstring,prec,shadowed}*.js",
    ),
    node_test(
        "fast-json-stringify 5.0.1 6.0.1",
        "index.js lib/serializer.js",
        "test/{basic,array,ref,anyof,date}.test.js",
        "is-my-json-valid",
    ),
    node_test(
        "@fastify/swagger 8.0.0 9.5.0",
        "lib/spec/openapi/*.js lib/util/*.js",
        "test/spec/openapi/{option,route}.js",
        "fastify@5 @fastify/cookie @apidevtools/swagger-parser@10 fluent-json-schema qs",
    ),
    nextest("humantime 2.0.0 2.2.0", "src/*.rs"),
    nextest("fixedbitset 0.2.0 0.4.2", "src/*.rs"),
]

HELD_OUT = [
    pytest(
        "h11 0.11.0 0.14.0", "h11/*.py", "h11/tests --ignore=h11/tests/test_against_stdlib_http.py"
    ),
    pytest("rfc3986 1.3.2 2.0.0", "src/rfc3986/*.py", "tests", "idna"),
    pytest("dpath 2.0.1 2.2.0", "dpath/*.py", "tests --ignore=tests/test_segments.py", "nose2"),
    pytest(
        "marshmallow 3.10.0 3.22.0",
        "src/marshmallow/*.py",
        "tests -k 'not version_attr'",
        "pytz simplejson packaging",
    ),
    pytest(
        "tomlkit 0.10.0 0.13.2",
        "tomlkit/*.py",
        "tests/test_{api,build,items,parser,toml_document}.py",
        "pyyaml",
    ),
    pytest("jsonpatch 1.21 1.33", "jsonpatch.py", "tests.py", "jsonpointer"),
    tape(
        "deep-equal 2.0.1 2.2.3",
        "index.js",
        "test/cmp.js",
        "has-symbols has-typed-arrays has-proto semver@6 available-typed-arrays for-each "
        "safe-buffer object.getownpropertydescriptors",
    ),
    node_test(
        "@fastify/static 6.0.0 8.1.1",
        "index.js lib/*.js",
        "test/{content-type,dir-list}.test.js",
        "fastify@5 simple-get",
    ),
    pytest("uritemplate 3.0.0 4.1.1", "uritemplate/*.py", "tests"),
    nextest("lru 0.6.0 0.12.5", "src/*.rs"),
    nextest("version-compare 0.1.0 0.2.0", "src/*.rs"),
    nextest("textwrap 0.13.0 0.16.1", "src/*.rs", "--lib"),
]
