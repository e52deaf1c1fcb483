// The runs whose pages are checked. Each function makes one in `root`, and returns its page.

import { cyclonedx, junit, lcov, Project } from "./project.mjs";

const CART = `"""Prices are in cents."""

RATES = {"DE": 19, "FR": 20}


def total(prices):
    return sum(prices)


def with_tax(amount, country):
    rate = RATES[country]
    return amount + amount * rate // 100  # rounds down


def refund(amount):
    if amount < 0:
        raise ValueError("negative")
    return -amount
`;
const CHANGED_CART =
  CART.replace("sum(prices)", "sum(price for price in prices if price > 50)") +
  "\n\ndef gift_wrap(amount):\n    return amount + 250\n";

const CART_TESTS = `from shop.cart import total, with_tax


def test_total():
    assert total([50, 4000, 150]) == 4200
`;

const TOTAL_FAILS = `def test_total():
>       assert total([50, 4000, 150]) == 4200
E       assert 4150 == 4200
E        +  where 4150 = total([50, 4000, 150])

tests/test_cart.py:5: AssertionError`;

const BANNER = "export function banner(name) {\n  return 'Hello, ' + name;\n}\n";
const CHANGED_BANNER = `${BANNER}\nexport function farewell() {\n  return "Goodbye";\n}\n`;

const BANNER_FAILS = `AssertionError: expected 'Hello' to be 'Hello, Ada'
    at src/banner.test.js:1:1`;

const PACKAGES = [
  ["parser", "2.1.0", "MIT"],
  ["router", "5.0.3", "Apache-2.0"],
];

const ADVISORY = {
  id: "EXAMPLE-2025-1",
  severity: "high",
  affects: "archive",
  title: "Paths in an archive can leave its folder",
  url: "https://example.com/advisories/1",
};

function apiTests(total, more = []) {
  const suite = "tests.test_cart";
  const rows = Array.from({ length: 300 }, (_, row) => ({ suite, name: `test_round[${row}]` }));
  const slow = { suite, name: "test_import_catalogue", time: 7.2 };
  return junit("tests/test_cart.py", [
    ...rows,
    slow,
    { suite, name: "test_total", ...total },
    ...more,
  ]);
}

function webTests(banner) {
  return junit("src/banner.test.js", [{ suite: "banner", name: "greets by name", ...banner }]);
}

/** A monorepo after some runs on its base branch, of which the last passed. */
function shop(root) {
  const project = new Project(root);
  project.commit({
    "api/pyproject.toml": "",
    "api/shop/cart.py": CART,
    "api/tests/test_cart.py": CART_TESTS,
    "web/package.json": "{}",
    "web/src/banner.js": BANNER,
    "web/src/banner.test.js": "// greets by name\n",
  });
  for (const [run, refund] of ["000", "100", "100", "101", "111"].entries()) {
    const isRed = run === 1 || run === 3;
    project.commit({});
    project.write({
      "api/reports/junit.xml": apiTests({}),
      "api/reports/lcov.info": lcov({ "shop/cart.py": `  1  13  122  1${refund}` }),
      "web/reports/junit.xml": webTests(isRed ? { failure: BANNER_FAILS } : {}),
      "web/reports/lcov.info": lcov({ "src/banner.js": "11" }),
      "reports/sbom.cdx.json": cyclonedx(PACKAGES, []),
    });
    const baseline = run === 0 ? [] : project.againstLastRun().slice(0, 2);
    project.run(isRed ? 1 : 0, ...baseline);
  }
  return project;
}

/** A pull request with failures, uncovered changes, lost coverage and a new vulnerability. */
export function red(root, screenshot) {
  const project = shop(root);
  project.commit({ "api/shop/cart.py": CHANGED_CART, "web/src/banner.js": CHANGED_BANNER });
  const skipped = { suite: "tests.test_cart", name: "test_coupon", skip: "Needs a database" };
  const output = "[[ATTACHMENT|banner.png]]\n[[ATTACHMENT|banner.svg]]";
  project.write({
    "api/reports/junit.xml": apiTests({ failure: TOTAL_FAILS }, [skipped]),
    "api/reports/lcov.info": lcov({ "shop/cart.py": "  1  13  122  1101  10" }),
    "web/reports/junit.xml": webTests({ failure: BANNER_FAILS, output }),
    "web/reports/banner.png": screenshot,
    "web/reports/banner.svg": '<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>',
    "web/reports/lcov.info": lcov({ "src/banner.js": "11  10" }),
    "reports/sbom.cdx.json": cyclonedx([...PACKAGES, ["archive", "1.0.0", "MIT"]], [ADVISORY]),
  });
  const gates = ["--min-coverage=70", "--min-patch-coverage=80"];
  return project.run(1, ...gates, ...project.againstLastRun());
}

/** One suite on two versions of Node. A test fails on the second alone. */
export function matrix(root) {
  const project = new Project(root);
  const leg = (failure) =>
    junit("src/banner.test.js", [{ name: "greets by name", failure }, { name: "waves" }]);
  project.write({
    "reports/node-22/junit.xml": leg(),
    "reports/node-24/junit.xml": leg(BANNER_FAILS),
  });
  return project.run(1);
}

/** A flaky test fails again. Returns the page, and a function that reruns with a `debrief.toml`. */
export function flaky(root) {
  const project = shop(root);
  project.commit({});
  project.write({ "web/reports/junit.xml": webTests({ failure: BANNER_FAILS }) });
  const options = project.againstLastRun();
  const rerunWith = (settings, exitCode) => {
    project.write({ "debrief.toml": settings });
    return project.run(exitCode, ...options);
  };
  return { page: project.run(1, ...options), rerunWith };
}

export function broken(root) {
  const project = new Project(root);
  project.write({
    "reports/junit-1.xml": apiTests({}),
    "reports/junit-2.xml": webTests({}).slice(0, -30),
  });
  return project.run(2, "--expect-reports=3", "--min-coverage=80");
}

export function huge(root, count) {
  const project = new Project(root);
  const cases = Array.from({ length: count }, (_, nth) => ({ name: `case ${nth}.` }));
  project.write({ "reports/junit.xml": junit("tests/all.py", cases) });
  return project.run(0);
}

/** Would make an element, or run a script, wherever it was taken for markup. It can be a file name. */
export const HOSTILE_NAME = `'"><img src=x class=planted onerror=alert(1)>{{7}}`;
export const HOSTILE = `</script></title></style><!--${HOSTILE_NAME}<script>alert(1)</script>`;

export function hostile(root) {
  const project = new Project(root);
  const file = `${HOSTILE_NAME}/${HOSTILE_NAME}.js`;
  const manifest = `${HOSTILE_NAME}/package.json`;
  project.commit({ "package.json": "{}", [manifest]: "{}", [file]: `// ${HOSTILE}\n` });
  project.write({
    "reports/junit.xml": junit(file, [{ suite: HOSTILE, name: `gone ${HOSTILE}` }]),
    "reports/sbom.cdx.json": cyclonedx(PACKAGES, []),
  });
  project.run(0);

  project.commit({ [file]: `// ${HOSTILE}\nrun(${JSON.stringify(HOSTILE)});\n` });
  const failure = `AssertionError: expected '${HOSTILE}' to be 'x${HOSTILE}'`;
  const output = `${HOSTILE}\n[[ATTACHMENT|javascript:alert(1)]]\n[[ATTACHMENT|${HOSTILE_NAME}]]`;
  const advisory = { id: HOSTILE, severity: "low", affects: HOSTILE, title: HOSTILE };
  project.write({
    "reports/junit.xml": junit(file, [
      { suite: HOSTILE, name: HOSTILE, failure, output },
      { suite: HOSTILE, name: `skipped ${HOSTILE}`, skip: HOSTILE },
    ]),
    [`reports/junit${HOSTILE_NAME}.xml`]: "<testsuite><testcase",
    "reports/lcov.info": lcov({ [file]: "10", [`/elsewhere/${HOSTILE}`]: "1", "__proto__/a": "1" }),
    "reports/sbom.cdx.json": cyclonedx(
      [[HOSTILE, HOSTILE, HOSTILE]],
      [{ ...advisory, url: "javascript:alert(1)" }],
    ),
  });
  return project.run(2, `--title=${HOSTILE}`, `--project=${HOSTILE}`, ...project.againstLastRun());
}
