// The layout of every tab but the overview: filters, a list, and the chosen item beside it.
// On a narrow screen the chosen item takes the list's place.

/** @import { Changes } from "./address.js" */
/** @import { Filter } from "./filters.js" */
import { addressWith, currentAddress } from "./address.js";
import { element, fill, icon, link } from "./dom.js";
import { VirtualList } from "./list.js";

const SPARE_ROWS = 8;

/**
 * @template Item
 * @typedef {object} Contents
 * @property {string} label
 * @property {Filter[]} filters
 * @property {HTMLElement} [action] Stands beside the filters while nothing is chosen.
 * @property {HTMLElement} [head] The titles of the list's columns.
 * @property {number} rowRems
 * @property {(query: URLSearchParams) => Item[]} items Those that the filters let through.
 * @property {(items: Item[], query: URLSearchParams) => string} caption
 * @property {(item: Item) => HTMLElement} row
 * @property {(item: Item, query: URLSearchParams) => boolean} isChosen
 * @property {(query: URLSearchParams) => Promise<HTMLElement | undefined>} detail
 * @property {Changes} closed What to change in the address so that nothing is chosen.
 */

/** @template Item */
export class Explorer {
  #root;
  #contents;
  #list;
  #caption = element("p", "caption");
  #close = link("#/", "close", icon("cross"), element("span", "", "Close"));
  #detail = element("section", "detail");
  /** @type {Item[]} */
  #items = [];
  #chosen = -1;
  /** @type {string | undefined} */
  #filtered;
  /** @type {URLSearchParams | undefined} */
  #query;

  /**
   * @param {HTMLElement} root
   * @param {Contents<Item>} contents
   */
  constructor(root, contents) {
    const { label, filters, action, head, rowRems } = contents;
    this.#root = root;
    this.#contents = contents;
    this.#list = new VirtualList({ label, rowRems, margin: SPARE_ROWS });
    this.#caption.role = "status";
    this.#detail.tabIndex = -1;
    const controls = element("div", "filters", ...filters.map((filter) => filter.element), action);
    const index = element("div", "index", controls, head, this.#list.element, this.#caption);
    index.addEventListener("keydown", (event) => this.#onKey(event));
    root.classList.add("explorer");
    fill(root, [index, this.#detail]);
  }

  /** @param {URLSearchParams} query */
  async show(query) {
    const { filters, closed } = this.#contents;
    this.#query = query;
    for (const filter of filters) {
      filter.show(query.get(filter.name) ?? "");
    }
    const detail = await this.#contents.detail(query);
    if (this.#query !== query) {
      return;
    }
    const hadFocus = this.#detail.contains(document.activeElement);
    this.#root.classList.toggle("has-detail", detail !== undefined);
    this.#root.classList.toggle(
      "is-chosen",
      Object.keys(closed).some((name) => query.has(name)),
    );
    this.#close.href = addressWith(closed);
    if (detail !== this.#detail.lastChild) {
      fill(this.#detail, [this.#close, detail]);
      this.#detail.scrollTop = 0;
    }

    const filtered = JSON.stringify(filters.map((filter) => query.get(filter.name)));
    if (filtered !== this.#filtered) {
      this.#filtered = filtered;
      this.#list.element.scrollTop = 0;
      this.refresh();
    }
    const previous = this.#chosen;
    this.#markChosen(query);
    const row = this.#list.reveal(
      Math.max(this.#chosen < 0 ? previous : this.#chosen, 0),
      "centre",
    );
    if (!this.#list.element.checkVisibility()) {
      this.#detail.focus();
    } else if (hadFocus && !detail) {
      row?.focus();
    }
  }

  /** Lists the items afresh. */
  refresh() {
    const { query } = currentAddress();
    const focused = this.#list.focused();
    this.#items = this.#contents.items(query);
    this.#chosen = -1;
    this.#caption.textContent = this.#contents.caption(this.#items, query);
    this.#root.classList.toggle("is-empty", this.#items.length === 0);
    this.#list.setRows(this.#items.length, (index) => this.#row(index));
    this.#markChosen(query);
    if (focused !== undefined) {
      this.#list.row(focused)?.focus();
    }
  }

  /** @param {number} index */
  #row(index) {
    const row = this.#contents.row(this.#items[index]);
    // The list is one stop for the Tab key, and the arrow keys move within it.
    row.tabIndex = -1;
    row.ariaCurrent = String(index === this.#chosen);
    return row;
  }

  /** @param {URLSearchParams} query */
  #markChosen(query) {
    this.#list.row(this.#chosen)?.setAttribute("aria-current", "false");
    this.#chosen = this.#items.findIndex((item) => this.#contents.isChosen(item, query));
    this.#list.row(this.#chosen)?.setAttribute("aria-current", "true");
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const isInList = event.composedPath().includes(this.#list.element);
    const leavesSearch = event.target instanceof HTMLInputElement && event.key === "ArrowDown";
    if (event.ctrlKey || event.metaKey || event.altKey || !(isInList || leavesSearch)) {
      return;
    }
    const from = this.#list.focused() ?? this.#chosen;
    const last = this.#items.length - 1;
    /** @type {Record<string, number | undefined>} */
    const targets = {
      ArrowDown: from + 1,
      ArrowUp: from - 1,
      PageDown: from + this.#list.rowsInSight(),
      PageUp: from - this.#list.rowsInSight(),
      Home: 0,
      End: last,
    };
    const target = targets[event.key];
    if (target !== undefined) {
      event.preventDefault();
      const row = this.#list.reveal(Math.max(Math.min(target, last), 0), "nearest");
      row?.focus({ preventScroll: true });
    }
  }
}
