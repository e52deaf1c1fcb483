// One failure in full: why it failed, where, and all that its runner said.

/** @import { Attachment, Cause, Failure, Place } from "./types.js" */
import { address, addressWith } from "./address.js";
import { blockText } from "./blocks.js";
import { button, element, icon, link, webLink } from "./dom.js";
import { counted } from "./format.js";
import { command, fields, linkSection, recordStrip, section, tags } from "./parts.js";

/** @type {Record<string, string | undefined>} */
const LINE_MARKS = { "+": "added", "-": "removed", ">": "pointed" };

/**
 * @param {Failure} failure
 * @param {number} index
 * @param {Cause | undefined} cause
 */
export function failureDetail(failure, index, cause) {
  const { suspect, clues, stated, attachments, quarantineEntry } = failure;
  const speaksForCause = cause?.tests[0].failure === index;
  return element(
    "article",
    "",
    element("h2", "", icon("fail", "Failed"), element("span", "", failure.id)),
    tags(speaksForCause ? cause.tags : failure.tags),
    sides(failure),
    failure.diff && markedLines(failure.diff, "− expected, + observed"),
    fields([
      ["Assertion", failure.assertion && element("code", "", failure.assertion)],
      ["Location", failure.location && placeLinks(failure.location)],
      ["Resolution", failure.advice],
      ["Rerun", failure.rerun && command(failure.rerun)],
      ["History", recordStrip(failure.record)],
    ]),
    failure.snippet && markedLines(failure.snippet),
    suspect &&
      section(
        "Suspect change",
        element("p", "", placeLinks(suspect.place), " ", ...withCode(suspect.reason)),
        suspect.hunk && markedLines(suspect.hunk),
      ),
    clues.length > 0 &&
      section("Clues", fields(clues.map(({ label, text }) => [label, element("code", "", text)]))),
    attachments.length > 0 && section("Attachments", ...attachments.map(attachmentFigure)),
    quarantineEntry && section("To quarantine it, add to debrief.toml", command(quarantineEntry)),
    cause && cause.tests.length > 1 && siblings(cause, index),
    ...stated.map(({ label, text }) => section(label, preformatted(text))),
  );
}

/** @param {Failure} failure */
function sides({ expectation, observed, twoSided }) {
  return element(
    "dl",
    "sides",
    element("dt", "", "Expectation"),
    element("dd", twoSided ? "expected" : "sentence", expectation),
    element("dt", "", "Observed"),
    element("dd", "observed", observed),
  );
}

/** @param {string} sentence With its names between backticks. */
function withCode(sentence) {
  return sentence.split("`").map((part, at) => (at % 2 === 0 ? part : element("code", "", part)));
}

/** @param {Place} place */
function placeLinks({ path, line, link: url, hasSource }) {
  const text = element("code", "", line ? `${path}:${line}` : path);
  const inPage = hasSource && link(address("coverage", { file: path, line }), "", text);
  return element("span", "place", inPage || text, webLink(url, "In the repository"));
}

/** @param {(Node | string)[]} contents */
function preformatted(...contents) {
  const made = element("pre", "", element("code", "", ...contents));
  made.tabIndex = 0;
  return made;
}

/**
 * A diff or a snippet, whose lines open with a sign.
 * @param {string} text
 * @param {string} [caption]
 */
function markedLines(text, caption) {
  const lines = text
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split("\n");
  const marked = lines.map((line) => element("span", LINE_MARKS[line[0]] ?? "", `${line}\n`));
  return element(
    "figure",
    caption ? "marked compared" : "marked",
    preformatted(...marked),
    caption && element("figcaption", "", caption),
  );
}

/** @param {Attachment} attachment */
function attachmentFigure({ name, viewer, omission, image }) {
  const caption = element(
    "figcaption",
    "",
    icon("file"),
    " ",
    element("code", "", name),
    omission && ` ${omission}`,
  );
  if (image === undefined) {
    return element("figure", "", caption, viewer && command(viewer));
  }
  const picture = element("img", "");
  picture.src = blockText(`image-${image}`);
  picture.alt = `The attachment ${name}`;
  const zoom = button("zoom", () => zoom.classList.toggle("is-whole"), picture);
  zoom.title = "Switch between fitted and full size";
  return element("figure", "", zoom, caption);
}

/**
 * The tests that share a cause.
 * @param {Cause} cause
 * @param {number} current
 */
function siblings({ tests }, current) {
  const heading = `${counted(tests.length, "test")} with this cause`;
  return linkSection(heading, tests, ({ failure, id, observed }) => {
    const parts = [element("span", "", id), element("code", "", observed)];
    const row = link(addressWith({ failure }), "", ...parts);
    row.ariaCurrent = String(failure === current);
    return row;
  });
}
