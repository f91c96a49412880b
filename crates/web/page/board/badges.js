// Draws each move's value on the board: by shape, by text and by colour.

import { svg } from "../dom.js";
import { inMen, worthInShort } from "../words.js";
import { towards } from "./geometry.js";

/** @import {MoveValue, Point, Value} from "../types.js" */

/** @typedef {{worth: MoveValue, points: Point[], isBest: boolean}} Valued */

/** More arrows than this would hide each other, so only the best are then drawn. */
const MOST_ARROWS = 12;
const MOST_BADGES = 600;
/** A badge is drawn this many units high, and then scaled. */
const HEIGHT = 20;

/** @type {Record<Value, string>} */
const SHAPES = {
  win: "M0-4.5L5 4H-5z",
  draw: "M-4-4h8v8h-8z",
  loss: "M0 4.5L5-4H-5z",
  unknown: "M0-4.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9m0 1.5a3 3 0 110 6 3 3 0 010-6",
};

/**
 * A value's shape, to stand in text.
 * @param {Value} value
 */
export function shape(value) {
  return svg(
    "svg",
    { class: "shape", viewBox: "-6 -6 12 12", "aria-hidden": "true" },
    svg("path", { d: SHAPES[value] }),
  );
}

/**
 * @param {Valued} valued
 * @param {number} unit
 */
export function arrow({ worth, points, isBest }, unit) {
  const [before, end] = points.slice(-2);
  const [tip, base] = [0.16, 0.46].map((squares) => towards(end, before, squares * unit));
  const shaft = [towards(points[0], points[1], 0.3 * unit), ...points.slice(1, -1), base];
  const wings = [1, -1].map((side) => {
    const spread = side * (isBest ? 0.62 : 0.36);
    return [base[0] + spread * (tip[1] - base[1]), base[1] - spread * (tip[0] - base[0])];
  });
  return svg(
    "g",
    { class: `arrow ${worth.value}` },
    svg("polyline", { points: shaft.join(" "), "stroke-width": (isBest ? 0.13 : 0.05) * unit }),
    svg("polygon", { points: [tip, ...wings].join(" ") }),
  );
}

/** @param {number} score */
const shortly = (score) =>
  inMen(10 * Math.round(score / 10))
    .replace(/0$/, "")
    .replace("winning", "W")
    .replace("losing", "L");

/**
 * @param {Valued} valued
 * @param {Point} centre
 * @param {number} height
 */
function badge({ worth, isBest }, [x, y], height) {
  const text = worth.estimate ? `≈${shortly(worth.estimate.score)}` : worthInShort(worth);
  const isKnown = worth.value !== "unknown";
  const width = isKnown ? 28 + 9 * text.length : HEIGHT + 7 * (text.length - 1);
  return svg(
    "g",
    {
      class: `badge ${worth.value}${isBest ? " best" : ""}`,
      transform: `translate(${x} ${y}) scale(${height / HEIGHT})`,
      "data-move": worth.move,
    },
    svg("rect", { x: -width / 2, y: -HEIGHT / 2, width, height: HEIGHT, rx: HEIGHT / 2 }),
    isKnown && svg("path", { d: SHAPES[worth.value], transform: `translate(${11 - width / 2} 0)` }),
    svg("text", { x: isKnown ? 6.5 : 0, y: 4.5 }, text),
  );
}

/**
 * The arrows and badges of some moves. Those that end on one square are stacked there, in the
 * order in which their arrows come down the board.
 * @param {Valued[]} moves
 * @param {number} unit
 * @param {number} tallest The height of a badge that has room.
 * @param {number} lift How far above its square a stack stands.
 */
export function overlay(moves, unit, tallest, lift) {
  const shown = moves.slice(0, MOST_BADGES);
  const moving = shown.filter((it) => it.points.length > 1 && it.worth.value !== "unknown");
  const best = moving.filter((it) => it.isBest);
  const proved = moving.length <= MOST_ARROWS ? moving : best.length <= MOST_ARROWS / 3 ? best : [];
  // With no proved move to point at, the one that looks best gets a dashed arrow.
  const arrows = shown[0]?.worth.estimate ? [shown[0], ...proved] : proved;
  /** @type {Map<string, Valued[]>} */
  const stacks = new Map();
  for (const valued of shown) {
    const key = String(valued.points.at(-1));
    const stack = stacks.get(key) ?? [];
    // Among many moves, one question mark on a square says as much as several.
    const repeats = valued.worth.value === "unknown" && stack.at(-1)?.worth.value === "unknown";
    if (!repeats || shown.length <= MOST_ARROWS) stacks.set(key, [...stack, valued].slice(0, 4));
  }
  const badges = [...stacks.values()].flatMap((stack) => {
    const origin = (/** @type {Valued} */ it) => it.points.at(-2) ?? it.points[0];
    stack.sort((a, b) => origin(a)[1] - origin(b)[1] || origin(a)[0] - origin(b)[0]);
    const height = Math.min(tallest, (0.92 * unit) / stack.length);
    return stack.map((valued, at) => {
      const [x, y] = valued.points[valued.points.length - 1];
      const lean = stack.length > 1 ? 0.12 * unit * Math.sign(origin(valued)[0] - x) : 0;
      return badge(
        valued,
        [x + lean, y - lift + 1.06 * height * (at - (stack.length - 1) / (lift ? 1 : 2))],
        height,
      );
    });
  });
  return [...arrows.toReversed().map((it) => arrow(it, unit)), ...badges];
}
