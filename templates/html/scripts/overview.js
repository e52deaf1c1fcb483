// The overview is plain HTML, so that it reads without scripts. This adds its plots.

/** @import { Point } from "./plot.js" */
/** @import { Run, Show } from "./types.js" */
import { hasBlock, unpack } from "./blocks.js";
import { byId } from "./dom.js";
import { grouped, percent } from "./format.js";
import { plot } from "./plot.js";

/** @returns {Promise<Show>} */
export async function openOverview() {
  if (hasBlock("history")) {
    drawHistory(await unpack("history"));
  }
  return () => {};
}

/** @param {Run[]} runs */
function drawHistory(runs) {
  /** @type {Point[]} */
  const coverage = runs.map(({ lines }, index) => ({
    name: runName(runs, index),
    value: lines && (100 * lines.covered) / lines.total,
    text: lines ? percent(lines) : "not measured",
  }));
  /** @type {Point[]} */
  const failures = runs.map(({ failed }, index) => ({
    name: runName(runs, index),
    value: failed,
    text: failed === undefined ? "not recorded" : grouped(failed),
  }));
  /** @param {Point[]} points */
  const isWorthPlotting = (points) => points.filter(({ value }) => value !== undefined).length > 1;

  const plots = byId("plots");
  if (isWorthPlotting(coverage)) {
    const title = "Line coverage";
    plots.append(plot({ title, shape: "line", unit: "%", ceiling: 100, points: coverage }));
  }
  if (isWorthPlotting(failures)) {
    plots.append(plot({ title: "Failed tests", shape: "bars", unit: "", points: failures }));
  }
  byId("history").hidden = plots.childElementCount === 0;
}

/**
 * @param {Run[]} runs
 * @param {number} index
 */
function runName(runs, index) {
  const { commit, time } = runs[index];
  const ago = runs.length - 1 - index;
  if (ago === 0) {
    return "this run";
  }
  return [time, commit].filter(Boolean).join(" · ") || `${ago} before`;
}
