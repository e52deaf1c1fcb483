// Keys that work anywhere on the page. An element claims one with `aria-keyshortcuts`.

const OPEN_TAB = "main:not([hidden])";

/** @param {KeyboardEvent} event */
export function onPageKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) {
    return;
  }
  if (target instanceof HTMLInputElement || target instanceof HTMLSelectElement) {
    if (key === "Escape") {
      target.blur();
    }
    return;
  }
  if (key === "/") {
    event.preventDefault();
    inSight(`${OPEN_TAB} input[type=search]`)?.focus();
  } else if (key === "Escape") {
    inSight(`${OPEN_TAB} .close`)?.click();
  } else {
    inSight(`[aria-keyshortcuts="${CSS.escape(key)}"]`)?.click();
  }
}

/** @param {string} selector */
function inSight(selector) {
  /** @type {NodeListOf<HTMLElement>} */
  const found = document.querySelectorAll(selector);
  return [...found].find((candidate) => candidate.checkVisibility());
}
