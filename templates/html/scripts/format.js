// Figures, written as the other outputs write them.

/** @import { Lines, Ratio } from "./types.js" */

/** @param {number} number */
export function grouped(number) {
  return String(number).replace(/\B(?=(\d{3})+$)/g, ",");
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  const plural = noun.endsWith("y") ? `${noun.slice(0, -1)}ies` : `${noun}s`;
  return `${grouped(count)} ${count === 1 ? noun : plural}`;
}

/**
 * Rounded down, so that 79.996% never reads as 80%.
 * @param {Ratio} ratio
 */
export function percent({ covered, total }) {
  const hundredths = Math.floor((covered * 10_000) / Math.max(total, 1));
  return `${(hundredths / 100).toFixed(2)}%`;
}

/** @param {Ratio} ratio */
export function fraction({ covered, total }) {
  return `${grouped(covered)} / ${grouped(total)}`;
}

/** @param {number} milliseconds */
export function duration(milliseconds) {
  if (milliseconds < 1000) {
    return `${milliseconds} ms`;
  }
  const seconds = Math.round(milliseconds / 1000);
  if (seconds < 60) {
    return `${(milliseconds / 1000).toFixed(1)} s`;
  }
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** @param {Lines} lines */
export function lineRange([first, last]) {
  return first === last ? `${first}` : `${first}–${last}`;
}
