// One file's source, with what the tests and the change did to each line.

/** @import { Token } from "./highlight.js" */
/** @import { FileEntry, FileLines, Lines, Ratio } from "./types.js" */
import { address, addressWith } from "./address.js";
import { element, icon, link, webLink } from "./dom.js";
import { fraction, grouped, lineRange, percent } from "./format.js";
import { highlight } from "./highlight.js";
import { VirtualList } from "./list.js";
import { fields, tags } from "./parts.js";

/** A file of up to this many lines is drawn whole, so that the browser's search finds all of it. */
const SPARE_LINES = 1000;
const MAX_LINE_LENGTH = 2000;
const MAX_SHOWN_HITS = 9999;

/**
 * @typedef {object} SourceView
 * @property {HTMLElement} element
 * @property {(line: number | undefined) => void} point Marks a line, and scrolls to it.
 */

/**
 * @param {FileEntry} file
 * @param {FileLines} lines
 * @param {HTMLElement | null} stepper
 * @returns {SourceView}
 */
export function sourceView(file, lines, stepper) {
  const head = element(
    "header",
    "",
    element("h2", "", element("code", "", file.path)),
    element(
      "p",
      "facts",
      share("Lines", file.lines),
      share("Changed lines", file.patch),
      share("Branches", lines.branches),
      share("Functions", lines.functions),
      tags(file.tags),
      webLink(lines.link, "In the repository"),
    ),
  );
  if (lines.text === undefined) {
    const made = element("article", "source", head, withoutText(lines), footer(lines, stepper));
    return { element: made, point() {} };
  }

  const texts = lines.text.replace(/\n$/, "").split("\n").map(shortenLine);
  const tokens = highlight(file.path, texts);
  const marks = lineMarks(lines);
  const list = new VirtualList({ label: file.path, rowRems: 1.25, margin: SPARE_LINES });
  let pointed = 0;
  list.setRows(texts.length, (index) => {
    const row = sourceLine(index + 1, tokens[index], marks);
    row.classList.toggle("pointed", index + 1 === pointed);
    return row;
  });
  return {
    element: element("article", "source", head, list.element, footer(lines, stepper)),
    point(line = 0) {
      list.row(pointed - 1)?.classList.remove("pointed");
      pointed = line;
      if (line > 0) {
        list.reveal(line - 1, "centre")?.classList.add("pointed");
      }
    },
  };
}

/** @param {string} line */
function shortenLine(line) {
  return line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH)}…` : line;
}

/**
 * @param {string} label
 * @param {Ratio | undefined} ratio
 */
function share(label, ratio) {
  return (
    ratio &&
    element("span", "", `${label} `, element("b", "", percent(ratio)), ` ${fraction(ratio)}`)
  );
}

/** @param {FileLines} lines */
function withoutText({ omission, gaps, lost, uncovered }) {
  /** @param {Lines[] | undefined} ranges */
  const listed = (ranges) => ranges?.map(lineRange).join(", ");
  return element(
    "div",
    "omitted",
    element("p", "note", icon("info"), element("span", "", omission)),
    fields([
      ["Changed, not covered", listed(gaps)],
      ["No longer covered", listed(lost)],
      ["Not covered", listed(uncovered)],
    ]),
  );
}

/**
 * @param {FileLines} lines
 * @param {HTMLElement | null} stepper
 */
function footer({ text, hits, changed, lost, failures }, stepper) {
  /** @type {(kind: string, sign: Node | string, label: string) => HTMLElement} */
  const key = (kind, sign, label) => element("span", "", element("span", kind, sign), label);
  const legend = element(
    "p",
    "legend",
    hits && key("hits covered", "3×", "times run"),
    hits && key("hits uncovered", "✕", "not run"),
    lost && key("hits uncovered", "lost", "run before the change"),
    changed && key("sign", "+", "changed"),
    failures && key("sign", icon("fail"), "a test fails here"),
  );
  return element("footer", "", text !== undefined && legend, stepper);
}

/** @param {FileLines} lines */
function lineMarks({ hits = [], changed = [], gaps = [], lost = [], failures = [] }) {
  /** @type {Map<number, number>} */
  const counts = new Map();
  let line = 0;
  for (let at = 0; at < hits.length; at += 2) {
    line += hits[at];
    counts.set(line, hits[at + 1]);
  }
  const failing = new Map(failures.map(({ line, failure }) => [line, failure]));
  return { counts, changed, gaps, lost, failing };
}

/**
 * @param {number} line
 * @param {Token[]} tokens
 * @param {ReturnType<typeof lineMarks>} marks
 */
function sourceLine(line, tokens, marks) {
  /** @param {Lines[]} ranges */
  const isIn = (ranges) => ranges.some(([first, last]) => first <= line && line <= last);
  const count = isIn(marks.gaps) ? 0 : marks.counts.get(line);
  const failure = marks.failing.get(line);

  const number = link(addressWith({ line }), "line-number", String(line));
  number.tabIndex = -1;
  const hits = element("span", "hits");
  if (count === 0) {
    hits.append(isIn(marks.lost) ? "lost" : "✕");
  } else if (count !== undefined) {
    hits.append(count > MAX_SHOWN_HITS ? "10k+" : `${count}×`);
    hits.title = `Run ${grouped(count)}×`;
  }
  const sign =
    failure === undefined
      ? element("span", "sign", isIn(marks.changed) && "+")
      : link(address("failures", { failure }), "sign", icon("fail", "A test fails here"));
  const code = tokens.map(({ text, kind }) => (kind ? element("span", kind, text) : text));

  const gutter = element("span", "gutter", number, hits, sign);
  const row = element("div", "line", gutter, element("code", "", ...code));
  row.classList.toggle("covered", count !== undefined && count > 0);
  row.classList.toggle("uncovered", count === 0);
  row.classList.toggle("changed", isIn(marks.changed));
  return row;
}
