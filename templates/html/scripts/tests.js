// The tab of all tests.

/** @import { Choice } from "./filters.js" */
/** @import { More, Outcome, Show, Suite } from "./types.js" */
import { address, addressWith, numberIn } from "./address.js";
import { hasBlock, unpackAll } from "./blocks.js";
import { element, link } from "./dom.js";
import { Explorer } from "./explorer.js";
import { menu, searchBox, searchFor, segments, tally } from "./filters.js";
import { counted, duration, grouped } from "./format.js";
import { fields, OUTCOME_NAMES, outcomeIcon, recordStrip, tags } from "./parts.js";

/**
 * @typedef {object} Test
 * @property {number} index
 * @property {Suite} suite
 * @property {string} name
 * @property {Outcome} outcome
 * @property {number | null} milliseconds
 * @property {More} [more]
 */

const WORST_FIRST = /** @type {Outcome[]} */ (Object.keys(OUTCOME_NAMES));

/**
 * @param {HTMLElement} root
 * @returns {Promise<Show>}
 */
export async function openTests(root) {
  const tests = flattenSuites(await unpackAll("tests"));
  const byOutcome = WORST_FIRST.map((outcome) => tests.filter((test) => test.outcome === outcome));
  const worstFirst = /** @type {Test[]} */ ([]).concat(...byOutcome);
  /** @type {Test | undefined} */
  let shownTest;

  const explorer = new Explorer(root, {
    label: "Tests",
    filters: testFilters(tests, byOutcome),
    rowRems: 3.25,
    items: (query) => selectTests(worstFirst, query),
    caption: ({ length }) =>
      (length < tests.length ? `${grouped(length)} of ` : "") + counted(tests.length, "test"),
    row: testRow,
    isChosen: (test) => test === shownTest,
    async detail(query) {
      shownTest = tests[numberIn(query, "test") ?? -1];
      return shownTest && testDetail(shownTest);
    },
    closed: { test: undefined },
  });
  return (query) => explorer.show(query);
}

/** @param {Suite[]} suites */
function flattenSuites(suites) {
  /** @type {Test[]} */
  const tests = [];
  for (const suite of suites) {
    for (const [name, outcome, milliseconds, more] of suite.tests) {
      const index = tests.length;
      tests.push({ index, suite, name: name || "(unnamed)", outcome, milliseconds, more });
    }
  }
  return tests;
}

/**
 * @param {Test[]} tests
 * @param {Test[][]} byOutcome
 */
function testFilters(tests, byOutcome) {
  const outcomes = byOutcome
    .filter((group) => group.length > 0)
    .map((group) => {
      const value = group[0].outcome;
      return { value, label: OUTCOME_NAMES[value], count: group.length };
    });
  const components = tally(tests, (test) => test.suite.component);
  const legs = tally(tests, (test) => test.suite.leg);
  const changes = tally(tests, (test) => test.more?.changes);
  /** @type {(label: string, choices: Choice[]) => Choice[]} */
  const orAll = (label, choices) => [{ value: "", label }, ...choices];
  return [
    searchBox("Search tests"),
    segments("status", "Status", orAll("All", outcomes)),
    menu(
      "component",
      "Component",
      orAll("All components", components.length > 1 ? components : []),
    ),
    menu("leg", "Leg", orAll("All legs", legs)),
    menu("change", "Change", orAll("Any change", changes)),
    menu("sort", "Order", orAll("Failures first", [{ value: "time", label: "Slowest first" }])),
  ];
}

/**
 * @param {Test[]} tests
 * @param {URLSearchParams} query
 */
function selectTests(tests, query) {
  const { status, component, leg, change, sort } = Object.fromEntries(query);
  const matches = searchFor(query);
  const selected = tests.filter(
    ({ suite, name, outcome, more }) =>
      (!status || outcome === status) &&
      (!component || suite.component === component) &&
      (!leg || suite.leg === leg) &&
      (!change || more?.changes?.includes(change)) &&
      matches(name, suite.scope, more?.file ?? suite.file),
  );
  if (sort === "time") {
    selected.sort((a, b) => (b.milliseconds ?? -1) - (a.milliseconds ?? -1));
  }
  return selected;
}

/** @param {Test} test */
function testRow({ index, suite, name, outcome, milliseconds, more }) {
  const origin = [suite.scope || (more?.file ?? suite.file), suite.leg].filter(Boolean).join(" · ");
  return link(
    addressWith({ test: index }),
    "row",
    outcomeIcon(outcome),
    element("span", "stack", element("span", "", name), element("small", "", origin)),
    tags(more?.changes),
    element("span", "figure", milliseconds !== null && duration(milliseconds)),
  );
}

/** @param {Test} test */
function testDetail({ suite, name, outcome, milliseconds, more = {} }) {
  const { failure, message, changes, record, usual } = more;
  return element(
    "article",
    "",
    element("h2", "", outcomeIcon(outcome), element("span", "", name)),
    tags(changes),
    fields([
      ["Status", OUTCOME_NAMES[outcome]],
      ["Message", message && element("code", "", message)],
      ["Suite", suite.scope],
      ["File", element("code", "", more.file ?? suite.file)],
      ["Component", suite.component !== "." && suite.component],
      ["Leg", suite.leg],
      ["Time", milliseconds !== null && duration(milliseconds)],
      ["Usual time", usual !== undefined && duration(usual)],
      ["History", recordStrip(record) ?? (hasBlock("history") && "No failure on record")],
    ]),
    failure !== undefined &&
      element("p", "", link(address("failures", { failure }), "control", "See why it failed")),
  );
}
