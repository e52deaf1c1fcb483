// Small parts that several tabs share.

/** @import { Child } from "./dom.js" */
/** @import { Outcome, Ratio } from "./types.js" */
import { button, element, icon } from "./dom.js";
import { counted } from "./format.js";

const FIRST_LINKS = 20;
const COPIED_MILLISECONDS = 1500;

/** @type {Record<Outcome, string>} */
export const OUTCOME_NAMES = {
  fail: "Failed",
  error: "Errored",
  invalid: "Invalid",
  skip: "Skipped",
  pass: "Passed",
};

/** @type {Record<string, [shape: string, label: string] | undefined>} */
const RECORD_ICONS = {
  P: ["pass", "Passed"],
  F: ["fail", "Failed"],
  R: ["error", "Passed only on a retry"],
};

/** @param {Outcome} outcome */
export function outcomeIcon(outcome) {
  return icon(outcome, OUTCOME_NAMES[outcome]);
}

/** @param {string[]} names */
export function tags(names = []) {
  if (names.length === 0) {
    return null;
  }
  const made = names.map((name) => element("span", name === "new" ? "tag urgent" : "tag", name));
  return element("span", "tags", ...made);
}

/**
 * A bar to stand beside a figure.
 * @param {Ratio} ratio
 */
export function bar({ covered, total }) {
  const made = element("progress", "");
  made.max = Math.max(total, 1);
  made.value = covered;
  made.ariaHidden = "true";
  return made;
}

/**
 * Labelled values. A label with no value is left out.
 * @param {[string, ...Child[]][]} rows
 */
export function fields(rows) {
  const list = element("dl", "fields");
  for (const [label, ...values] of rows) {
    if (values.some(Boolean)) {
      list.append(element("dt", "", label), element("dd", "", ...values));
    }
  }
  return list;
}

/**
 * @param {string} heading
 * @param {Child[]} children
 */
export function section(heading, ...children) {
  return element("section", "", element("h3", "", heading), ...children);
}

/**
 * A section that lists links. A long list starts with a few, and doubles on request.
 * @template Item
 * @param {string} heading
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} makeLink
 */
export function linkSection(heading, items, makeLink) {
  const list = element("div", "links");
  const more = button("control", showMore, "Show more");

  function showMore() {
    const shown = list.childElementCount;
    for (const item of items.slice(shown, Math.max(2 * shown, FIRST_LINKS))) {
      list.append(makeLink(item));
    }
    more.hidden = list.childElementCount === items.length;
  }
  showMore();
  return items.length > 0 && section(heading, list, more);
}

/**
 * A command with a button that copies it.
 * @param {string} text
 */
export function command(text) {
  const code = element("code", "", text);
  const copy = button("control", onClick, "Copy");
  copy.ariaLive = "polite";

  function onClick() {
    // A sandboxed page may not use `navigator.clipboard`.
    getSelection()?.selectAllChildren(code);
    copy.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    setTimeout(() => (copy.textContent = "Copy"), COPIED_MILLISECONDS);
  }
  return element("div", "command", code, copy);
}

/**
 * How a test ended in each of the last runs.
 * @param {string | undefined} record
 */
export function recordStrip(record) {
  if (!record) {
    return null;
  }
  if (record === "F") {
    return element("span", "", "This is its first failure on record");
  }
  const icons = [...record].map((letter) => icon(...(RECORD_ICONS[letter] ?? ["skip", "Unknown"])));
  const failed = record.replace(/[^FR]/g, "").length;
  const caption = `Failed in ${failed} of the last ${counted(record.length, "run")}, this one included`;
  return element("div", "record", element("div", "", ...icons), element("small", "", caption));
}
