// Steps through the lines that want a test, from file to file.
//
// Those are the uncovered changed lines and the lines that lost their coverage. In a run that has
// neither, they are the uncovered lines of the open file.

/** @import { FileEntry, FileLines } from "./types.js" */
import { addressWith, amendAddress, currentAddress, numberIn } from "./address.js";
import { button, element } from "./dom.js";

/**
 * @param {FileEntry[]} files
 * @param {FileEntry} file The open one.
 * @param {(file: FileEntry) => Promise<FileLines>} linesOf
 */
export async function gapStepper(files, file, linesOf) {
  const withGaps = files.filter((other) => other.hasGaps);
  const startsIn = withGaps.length > 0 ? gapStarts : uncoveredStarts;
  const own = startsIn(await linesOf(file));
  if (withGaps.length === 0 && own.length === 0) {
    return null;
  }
  const later = withGaps.find((other) => other.path > file.path) ?? withGaps.at(0) ?? file;
  const earlier = withGaps.findLast((other) => other.path < file.path) ?? withGaps.at(-1) ?? file;
  const current = () => numberIn(currentAddress().query, "line") ?? 0;

  async function next() {
    const line = own.find((start) => start > current());
    amendAddress(line ? { line } : { file: later.path, line: startsIn(await linesOf(later))[0] });
  }

  async function previous() {
    const line = own.findLast((start) => start < current());
    const last = async () => startsIn(await linesOf(earlier)).at(-1);
    amendAddress(line ? { line } : { file: earlier.path, line: await last() });
  }

  const label = withGaps.length > 0 ? "Next uncovered change" : "Next uncovered line";
  return element("p", "stepper", keyButton("Previous", "p", previous), keyButton(label, "n", next));
}

/**
 * The way in, while no file is open.
 * @param {FileEntry[]} files
 * @param {(file: FileEntry) => Promise<FileLines>} linesOf
 */
export function firstGapButton(files, linesOf) {
  const file = files.find((other) => other.hasGaps);
  if (!file) {
    return undefined;
  }
  return keyButton("First uncovered change", "n", async () => {
    const [line] = gapStarts(await linesOf(file));
    location.assign(addressWith({ file: file.path, line }));
  });
}

/**
 * @param {string} label
 * @param {string} key
 * @param {() => void} onClick
 */
function keyButton(label, key, onClick) {
  const made = button("control", onClick, label, element("kbd", "", key));
  made.ariaKeyShortcuts = key;
  return made;
}

/** @param {FileLines} lines */
function gapStarts({ gaps = [], lost = [] }) {
  return [...gaps, ...lost].map(([first]) => first).sort((a, b) => a - b);
}

/** @param {FileLines} lines */
function uncoveredStarts({ hits = [] }) {
  const starts = [];
  let line = 0;
  for (let at = 0; at < hits.length; at += 2) {
    line += hits[at];
    if (hits[at + 1] === 0 && hits[at - 1] !== 0) {
      starts.push(line);
    }
  }
  return starts;
}
