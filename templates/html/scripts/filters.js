// The controls above a list. Each writes one value of the address, and shows what is there.

import { amendAddress } from "./address.js";
import { button, element, icon } from "./dom.js";
import { grouped } from "./format.js";

/**
 * @typedef {object} Filter
 * @property {string} name Its name in the address.
 * @property {HTMLElement} element
 * @property {(value: string) => void} show
 */

/** @typedef {{ value: string, label: string, count?: number }} Choice */

/** Browsers limit how often a page may change its address. */
const TYPING_PAUSE_MILLISECONDS = 100;

/**
 * @param {string} label
 * @returns {Filter}
 */
export function searchBox(label) {
  const input = element("input", "");
  input.type = "search";
  input.placeholder = label;
  input.ariaLabel = label;
  input.spellcheck = false;
  /** @type {number | undefined} */
  let pause;
  input.addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(() => {
      pause = undefined;
      if (!input.closest("main[hidden]")) {
        amendAddress({ q: input.value });
      }
    }, TYPING_PAUSE_MILLISECONDS);
  });
  return {
    name: "q",
    element: element("label", "search", icon("lens"), input, element("kbd", "", "/")),
    show(value) {
      if (pause === undefined && input.value !== value) {
        input.value = value;
      }
    },
  };
}

/**
 * Whether each word of a search is in one of some texts, in any letter case.
 * @param {URLSearchParams} query
 * @returns {(...texts: (string | undefined)[]) => boolean}
 */
export function searchFor(query) {
  const words = (query.get("q") ?? "").split(/[\s›]+/).filter(Boolean);
  const patterns = words.map((word) => new RegExp(word.replace(/\W/g, "\\$&"), "i"));
  return (...texts) =>
    patterns.every((pattern) => texts.some((text) => text && pattern.test(text)));
}

/**
 * A few choices, side by side.
 * @param {string} name
 * @param {string} label
 * @param {Choice[]} choices
 * @returns {Filter}
 */
export function segments(name, label, choices) {
  const buttons = choices.map((choice) => {
    const count = choice.count !== undefined && element("span", "count", grouped(choice.count));
    const made = button("", () => amendAddress({ [name]: choice.value }), choice.label, count);
    made.value = choice.value;
    return made;
  });
  const group = element("div", "segments", ...buttons);
  group.role = "group";
  group.ariaLabel = label;
  group.hidden = choices.length < 2;
  return {
    name,
    element: group,
    show(value) {
      for (const made of buttons) {
        made.ariaPressed = String(made.value === value);
      }
    },
  };
}

/**
 * @param {string} name
 * @param {string} label
 * @param {Choice[]} choices
 * @returns {Filter}
 */
export function menu(name, label, choices) {
  const select = element("select", "control");
  for (const { value, label, count } of choices) {
    select.append(new Option(count === undefined ? label : `${label} (${grouped(count)})`, value));
  }
  select.ariaLabel = label;
  select.hidden = choices.length < 2;
  select.addEventListener("change", () => amendAddress({ [name]: select.value }));
  return { name, element: select, show: (value) => (select.value = value) };
}

/**
 * Each distinct value with its count, in order of name.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => string[] | string | undefined} valuesOf
 * @returns {Choice[]}
 */
export function tally(items, valuesOf) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const item of items) {
    const values = valuesOf(item);
    if (values) {
      for (const value of typeof values === "string" ? [values] : values) {
        counts.set(value, (counts.get(value) ?? 0) + 1);
      }
    }
  }
  return [...counts.keys()]
    .sort()
    .map((value) => ({ value, label: value, count: counts.get(value) }));
}
