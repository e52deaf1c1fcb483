// All that the page shows follows from its address, such as `#/tests?status=fail&q=cart`.

/** @typedef {Record<string, string | number | undefined>} Changes */

export function currentAddress() {
  const [, tab = "", query = ""] = /^#\/([a-z]*)\??(.*)$/.exec(location.hash) ?? [];
  return { tab, query: new URLSearchParams(query) };
}

/**
 * @param {string} tab
 * @param {Changes} values An empty value is left out.
 * @returns {`#${string}`}
 */
export function address(tab, values = {}) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(values)) {
    if (value !== undefined && value !== "") {
      query.set(name, String(value));
    }
  }
  const text = query.toString().replaceAll("%2F", "/");
  return text ? `#/${tab}?${text}` : `#/${tab}`;
}

/**
 * The current address with some values changed.
 * @param {Changes} changes
 */
export function addressWith(changes) {
  const { tab, query } = currentAddress();
  return address(tab, { ...Object.fromEntries(query), ...changes });
}

/**
 * Goes there, and adds no step for the Back button.
 * @param {Changes} changes
 */
export function amendAddress(changes) {
  location.replace(addressWith(changes));
}

/**
 * @param {URLSearchParams} query
 * @param {string} name
 */
export function numberIn(query, name) {
  const text = query.get(name) ?? "";
  return /^\d+$/.test(text) ? Number(text) : undefined;
}
