// Making elements. Strings only ever become text nodes, so nothing from a report is markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Child[]} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) {
    made.className = className;
  }
  fill(made, children);
  return made;
}

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) {
    if (child) {
      parent.append(child);
    }
  }
}

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) {
    throw new Error(`The page has no part called ${id}.`);
  }
  return found;
}

/**
 * A link within the page.
 * @param {`#${string}`} address
 * @param {string} className
 * @param {Child[]} children
 */
export function link(address, className, ...children) {
  const made = element("a", className, ...children);
  made.href = address;
  return made;
}

/**
 * A link to the web. Any other kind of address gives nothing.
 * @param {string | undefined} url
 * @param {string} label
 */
export function webLink(url, label) {
  if (!url || !/^https?:\/\//i.test(url)) {
    return null;
  }
  const made = element("a", "web", label);
  made.href = url;
  made.rel = "noreferrer";
  return made;
}

/**
 * @param {string} className
 * @param {() => void} onClick
 * @param {Child[]} children
 */
export function button(className, onClick, ...children) {
  const made = element("button", className, ...children);
  made.type = "button";
  made.addEventListener("click", onClick);
  return made;
}

/**
 * An icon. One with no label is an ornament.
 * @param {string} shape
 * @param {string} [label]
 */
export function icon(shape, label) {
  const made = element("span", `icon ${shape}`);
  if (label) {
    made.role = "img";
    made.ariaLabel = label;
    made.title = label;
  }
  return made;
}
