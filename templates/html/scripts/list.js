// A list that draws only the rows in sight, so that 200,000 cost no more than 50.
//
// Rows have one height, and lie in a canvas that is as tall as all of them would be. Browsers cap
// the height of an element, so past MAX_CANVAS_PIXELS the canvas stops growing, and a pixel of
// scrolling passes over more than a pixel of rows.

import { element } from "./dom.js";

const MAX_CANVAS_PIXELS = 8_000_000;

export class VirtualList {
  element = element("div", "list");
  #canvas = element("div", "canvas");
  #rows = element("div", "rows");
  /** @type {(index: number) => HTMLElement} */
  #makeRow = () => element("div", "");
  #count = 0;
  /** The index of the first row that is drawn. */
  #first = 0;
  #rowPixels;
  #margin;

  /**
   * @param {object} options
   * @param {string} options.label
   * @param {number} options.rowRems
   * @param {number} options.margin How many rows to draw beyond those in sight, on each side.
   */
  constructor({ label, rowRems, margin }) {
    const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
    this.#rowPixels = Math.round(rowRems * rem);
    this.#margin = margin;
    this.#canvas.append(this.#rows);
    this.element.append(this.#canvas);
    this.element.style.setProperty("--row", `${this.#rowPixels}px`);
    this.element.tabIndex = 0;
    this.element.role = "group";
    this.element.ariaLabel = label;
    this.element.addEventListener("scroll", () => this.#draw(), { passive: true });
    new ResizeObserver(() => this.#draw()).observe(this.element);
  }

  /**
   * @param {number} count
   * @param {(index: number) => HTMLElement} makeRow
   */
  setRows(count, makeRow) {
    this.#count = count;
    this.#makeRow = makeRow;
    this.#canvas.style.height = `${Math.min(count * this.#rowPixels, MAX_CANVAS_PIXELS)}px`;
    this.#rows.replaceChildren();
    this.#draw();
  }

  /**
   * Scrolls a row into sight, and returns it.
   * @param {number} index
   * @param {"nearest" | "centre"} where Where to put a row that is out of sight.
   */
  reveal(index, where) {
    const above = index * this.#rowPixels;
    const below = above + this.#rowPixels - this.element.clientHeight;
    const top = this.element.scrollTop * this.#stretch();
    if (top > above || top < below) {
      const nearest = top > above ? above : below;
      this.element.scrollTop =
        (where === "centre" ? (above + below) / 2 : nearest) / this.#stretch();
    }
    this.#draw();
    return this.row(index);
  }

  /** @param {number} index */
  row(index) {
    const row = this.#rows.children[index - this.#first];
    return row instanceof HTMLElement ? row : undefined;
  }

  /** The index of the row that has the focus. */
  focused() {
    const at = [...this.#rows.children].findIndex((row) => row.contains(document.activeElement));
    return at < 0 ? undefined : this.#first + at;
  }

  rowsInSight() {
    return Math.floor(this.element.clientHeight / this.#rowPixels);
  }

  /** How many pixels of rows a pixel of scrolling passes. */
  #stretch() {
    const all = this.#count * this.#rowPixels;
    const height = this.element.clientHeight;
    return all > MAX_CANVAS_PIXELS ? (all - height) / (MAX_CANVAS_PIXELS - height) : 1;
  }

  /** Keeps the rows that stay, and with them the focus and any selected text. */
  #draw() {
    const top = this.element.scrollTop * this.#stretch();
    const topRow = Math.floor(top / this.#rowPixels);
    const end = Math.min(topRow + this.rowsInSight() + this.#margin, this.#count);
    const first = Math.max(Math.min(topRow - this.#margin, end), 0);
    const rows = this.#rows;
    while (rows.lastChild && this.#first + rows.childElementCount > end) {
      rows.lastChild.remove();
    }
    while (rows.firstChild && this.#first < first) {
      rows.firstChild.remove();
      this.#first++;
    }
    if (!rows.firstChild) {
      this.#first = first;
    }
    while (this.#first > first) {
      this.#first--;
      rows.prepend(this.#makeRow(this.#first));
    }
    for (let index = first + rows.childElementCount; index < end; index++) {
      rows.append(this.#makeRow(index));
    }
    rows.style.top = `${first * this.#rowPixels - top + this.element.scrollTop}px`;
  }
}
