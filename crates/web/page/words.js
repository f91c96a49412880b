// Numbers and values in words.

/** @import {LikelyMistake, Value, Worth} from "./types.js" */

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {number} number */
export const grouped = (number) => number.toLocaleString("en");

/**
 * @param {number} number
 * @param {string} one
 * @param {string} [many]
 */
export const counted = (number, one, many = `${one}s`) =>
  `${grouped(number)} ${number === 1 ? one : many}`;

/**
 * @param {number} number
 * @param {[name: string, perNext: number][]} units
 */
function inUnits(number, units) {
  let at = 0;
  while (number >= units[at][1]) number /= units[at++][1];
  return `${grouped(Number(number.toPrecision(2)))} ${units[at][0]}`;
}

/** @param {number} seconds */
export const duration = (seconds) =>
  seconds < 1
    ? "under a second"
    : `about ${inUnits(seconds, [
        ["s", 60],
        ["min", 60],
        ["h", Infinity],
      ])}`;

/** @param {number} bytes */
export const disk = (bytes) =>
  inUnits(bytes / 1000, [
    ["kB", 1000],
    ["MB", 1000],
    ["GB", Infinity],
  ]);

/**
 * Such as `Win in 57`.
 * @param {Worth} worth
 */
export function worthInWords({ value, plies, plies_at_most, margin }) {
  const length = plies
    ? ` in ${grouped(plies)}`
    : plies_at_most
      ? ` in at most ${grouped(plies_at_most)}`
      : "";
  const lead = margin ? `, ${margin < 0 ? "−" : "+"}${grouped(Math.abs(margin))}` : "";
  return capitalised(value) + length + lead;
}

/**
 * Such as `W57`.
 * @param {Worth} worth
 */
export function worthInShort({ value, plies, plies_at_most }) {
  if (value === "unknown") return "?";
  return value[0].toUpperCase() + (plies ?? (plies_at_most ? `≤${plies_at_most}` : ""));
}

/**
 * `White wins`, but `Hounds win`.
 * @param {string} side
 */
export const wins = (side) => `${capitalised(side)} ${/..[^s]s$/.test(side) ? "win" : "wins"}`;

/**
 * @param {{before: Value, after: Value, move: string, better?: string | null}} mistake
 * @param {string} whose
 */
export function mistakeInWords({ move, before, after, better }, whose) {
  const harm = ["win", "unknown"].includes(after)
    ? "misses the stated mate"
    : `turns ${whose} ${before} into a ${after}`;
  return `${move} ${harm}${better ? `; ${better} keeps it` : ""}.`;
}

/** @param {{before: Value, after: Value}} mistake */
export const mistakeMark = ({ before, after }) =>
  before === "win" && after === "loss" ? "??" : "?";

/** Beyond this score, the engine has seen the end of the game or a table. */
const DECISIVE = 5000;

/**
 * An engine's score in men, such as `+0.35`.
 * @param {number} score
 */
export function inMen(score) {
  if (Math.abs(score) > DECISIVE) return score > 0 ? "winning" : "losing";
  return `${["−", "", "+"][Math.sign(score) + 1]}${(Math.abs(score) / 100).toFixed(2)}`;
}

/**
 * @param {number} score
 * @param {string} mover
 * @param {string} opponent
 */
export function standingInWords(score, mover, opponent) {
  const [ahead, lead] = [capitalised(score < 0 ? opponent : mover), Math.abs(score)];
  if (lead > DECISIVE) return `${ahead} looks to be winning`;
  return lead < 10
    ? "the game looks even"
    : `${ahead} seems to lead by ${(lead / 100).toFixed(2)} men`;
}

/** @param {LikelyMistake} mistake */
export const likelyInWords = ({ move, score, better }) =>
  `Estimate, not proved: ${move} (${inMen(score)}) looks like a mistake; ${better.move} (${inMen(better.score)}) looks better.`;
