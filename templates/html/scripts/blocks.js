// The page's data lies in blocks of gzipped JSON, as base64. Each is unpacked when first needed.

import { byId } from "./dom.js";

/** @type {Map<string, Promise<unknown>>} */
const unpackedBlocks = new Map();

/**
 * @template Data
 * @param {string} name
 * @returns {Promise<Data>}
 */
export function unpack(name) {
  const data = unpackedBlocks.get(name) ?? decodeBlock(name);
  unpackedBlocks.set(name, data);
  return /** @type {Promise<Data>} */ (data);
}

/**
 * One item of a list that is spread over the blocks `name-0`, `name-1` and so on.
 * @template Item
 * @param {string} name
 * @param {number} index
 * @param {number} perBlock
 * @returns {Promise<Item | undefined>}
 */
export async function unpackItem(name, index, perBlock) {
  const block = `${name}-${Math.floor(index / perBlock)}`;
  if (!hasBlock(block)) {
    return undefined;
  }
  /** @type {Item[]} */
  const items = await unpack(block);
  return items[index % perBlock];
}

/**
 * The whole of such a list.
 * @template Item
 * @param {string} name
 * @returns {Promise<Item[]>}
 */
export async function unpackAll(name) {
  /** @type {Promise<Item[]>[]} */
  const blocks = [];
  while (hasBlock(`${name}-${blocks.length}`)) {
    blocks.push(unpack(`${name}-${blocks.length}`));
  }
  return (await Promise.all(blocks)).flat();
}

/** @param {string} name */
export function hasBlock(name) {
  return document.getElementById(`block-${name}`) !== null;
}

/** @param {string} name */
export function blockText(name) {
  return byId(`block-${name}`).textContent;
}

/** @param {string} name */
async function decodeBlock(name) {
  // Not `fetch("data:…")`, which the content security policy refuses.
  const binary = atob(blockText(name));
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) {
    bytes[at] = binary.charCodeAt(at);
  }
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}
