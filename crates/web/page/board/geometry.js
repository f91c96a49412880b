/** @import {Point} from "../types.js" */

/** @type {Record<string, Point>} */
export const ARROW_KEYS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/**
 * @param {Point} a
 * @param {Point} b
 */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/**
 * The point at some distance from `from`, on the way to `to`.
 * @param {Point} from
 * @param {Point} to
 * @param {number} length
 * @returns {Point}
 */
export function towards(from, to, length) {
  const share = length / (distance(from, to) || 1);
  return [from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1])];
}

/**
 * The item of least cost, if any cost is finite.
 * @template T
 * @param {Iterable<T>} items
 * @param {(item: T) => number} cost
 */
export function cheapest(items, cost) {
  let [best, least] = [/** @type {T | undefined} */ (undefined), Infinity];
  for (const item of items) {
    const own = cost(item);
    if (own < least) [best, least] = [item, own];
  }
  return best;
}

/**
 * What it costs an arrow key to go from one point to another. Up and down take the very next row,
 * since on dark squares alone they could not reach it otherwise.
 * @param {Point} from
 * @param {Point} to
 * @param {Point} direction
 */
export function stepCost(from, to, [right, down]) {
  const [across, downwards] = [to[0] - from[0], to[1] - from[1]];
  const ahead = across * right + downwards * down;
  return ahead < 1 ? Infinity : ahead + (down ? 0.4 * Math.abs(across) : 3 * Math.abs(downwards));
}
