// A plot of one figure over the last runs. A pointer or the arrow keys read out a run.

import { element } from "./dom.js";

/** @typedef {{ name: string, value: number | undefined, text: string }} Point */

/**
 * @typedef {object} Series
 * @property {string} title
 * @property {"line" | "bars"} shape Bars count things, and stand on zero.
 * @property {string} unit
 * @property {number} [ceiling] What no value can pass.
 * @property {Point[]} points
 */

const PLOT_HEIGHT = 150;
const PLOT_MARGIN = { top: 10, right: 8, bottom: 24, left: 46 };
const MAX_BAR_WIDTH = 22;
const MIN_BAR_HEIGHT = 2;
const WANTED_TICKS = 3;

/** @param {Series} series */
export function plot(series) {
  const { title, points } = series;
  const readout = element("span", "readout");
  const drawing = shape("svg", { height: PLOT_HEIGHT, role: "img", tabindex: 0 });
  const values = points.map((point) => point.text).join(", ");
  drawing.ariaLabel = `${title}, the oldest run first: ${values}`;
  const last = points.length - 1;
  let current = last;

  /** @param {number} index */
  function choose(index) {
    current = Math.max(Math.min(index, last), 0);
    readout.replaceChildren(element("b", "", points[current].text), ` ${points[current].name}`);
    drawing.replaceChildren(...drawSeries(series, drawing.clientWidth, current));
  }

  drawing.addEventListener("pointermove", (event) => {
    const x = event.clientX - drawing.getBoundingClientRect().left - PLOT_MARGIN.left;
    choose(Math.floor(x / slotWidth(drawing.clientWidth, points.length)));
  });
  drawing.addEventListener("pointerleave", () => choose(last));
  drawing.addEventListener("keydown", ({ key }) => {
    if (key === "ArrowLeft" || key === "ArrowRight") {
      choose(key === "ArrowLeft" ? current - 1 : current + 1);
    }
  });
  const caption = element("figcaption", "", element("span", "", title), readout);
  const figure = element("figure", "card plot", caption, drawing);
  new ResizeObserver(() => choose(current)).observe(drawing);
  choose(last);
  return figure;
}

/**
 * @param {number} width
 * @param {number} count
 */
function slotWidth(width, count) {
  return Math.max(width - PLOT_MARGIN.left - PLOT_MARGIN.right, 0) / count;
}

/**
 * @param {Series} series
 * @param {number} width
 * @param {number} current
 */
function drawSeries(series, width, current) {
  const { points, unit } = series;
  const ticks = roundTicks(series);
  const low = ticks[0];
  const high = ticks[ticks.length - 1];
  const slot = slotWidth(width, points.length);
  const left = PLOT_MARGIN.left;
  const right = width - PLOT_MARGIN.right;
  const floor = PLOT_HEIGHT - PLOT_MARGIN.bottom;
  /** @param {number} value */
  const yOf = (value) => floor - ((value - low) / (high - low)) * (floor - PLOT_MARGIN.top);

  const axes = ticks.flatMap((tick) => [
    shape("line", { class: "grid", x1: left, x2: right, y1: yOf(tick), y2: yOf(tick) }),
    shape("text", { class: "end", x: left - 8, y: yOf(tick) + 4 }, `${tick}${unit}`),
  ]);
  axes.push(
    shape("text", { x: left, y: PLOT_HEIGHT - 4 }, points[0].name),
    shape("text", { class: "end", x: right, y: PLOT_HEIGHT - 4 }, points[points.length - 1].name),
  );
  const spots = points.flatMap(({ value }, index) => {
    const x = left + (index + 0.5) * slot;
    return value === undefined ? [] : [{ x, y: yOf(value), isCurrent: index === current }];
  });
  if (series.shape === "bars") {
    const barWidth = Math.min(slot * 0.7, MAX_BAR_WIDTH);
    const bars = spots.map(({ x, y, isCurrent }) => {
      // A run with none still shows that it was there.
      const height = Math.max(floor - y, MIN_BAR_HEIGHT);
      const box = { x: x - barWidth / 2, y: floor - height, width: barWidth, height, rx: 2 };
      const made = shape("rect", { class: isCurrent ? "bar current" : "bar", ...box });
      made.classList.toggle("zero", y === floor);
      return made;
    });
    return [...axes, ...bars];
  }
  const line = shape("polyline", { points: spots.map(({ x, y }) => `${x},${y}`).join(" ") });
  const dots = spots.map(({ x, y, isCurrent }) =>
    shape("circle", { cx: x, cy: y, r: isCurrent ? 4.5 : 2.5 }),
  );
  return [...axes, line, ...dots];
}

/**
 * Whole numbers that enclose the values, so that a hundredth of a point is no cliff.
 * @param {Series} series
 */
function roundTicks({ points, shape, ceiling = Infinity }) {
  const values = points.flatMap(({ value }) => value ?? []);
  const least = shape === "bars" ? 0 : Math.min(...values, ceiling - 1);
  const most = Math.max(...values);
  const rough = Math.max((most - least) / WANTED_TICKS, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const ticks = [Math.floor(least / step) * step];
  while (ticks.length < 2 || ticks[ticks.length - 1] < most) {
    ticks.push(ticks[ticks.length - 1] + step);
  }
  return ticks;
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {string} [text]
 */
function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, String(value));
  }
  made.textContent = text;
  return made;
}
