// What has been found in the games of a book, in words.

import { capitalised, counted, likelyInWords, mistakeInWords, mistakeMark } from "../words.js";

/** @import {GameReview} from "../types.js" */

/** @typedef {{read: GameReview, text: string, checked?: GameReview, annotated?: string}} Entry */

/** @param {GameReview} checked */
export function findings({
  position,
  verdict,
  recorded,
  mate,
  value,
  to_move,
  moves,
  plies_checked,
  mistakes,
  plies_estimated = 0,
  likely_mistakes = [],
}) {
  const truth = `${value === "unknown" ? "its value is unknown" : `it is a ${value} for ${capitalised(to_move ?? "")}`}`;
  const lead =
    verdict === "refuted"
      ? `Refuted: ${mate ? `there is no mate in ${Math.abs(mate)}` : `recorded as a ${recorded}, but ${truth}`}.`
      : verdict === "confirmed"
        ? `Confirmed: ${truth}.`
        : `${capitalised(truth)}.`;
  const plies = counted(moves.length, "ply", "plies");
  const scope =
    plies_checked === moves.length
      ? `its ${plies}`
      : `the last ${plies_checked} of ${plies}. The rest are unknown`;
  const found =
    plies_checked === 0
      ? `None of its ${plies} could be checked.`
      : `${capitalised(mistakes.length > 0 ? counted(mistakes.length, "mistake") : "no mistake")} in ${scope}.`;
  const likely = `In ${counted(plies_estimated, "ply", "plies")} that ${plies_estimated === 1 ? "was" : "were"} not proved, the engine sees ${likely_mistakes.length > 0 ? counted(likely_mistakes.length, "likely mistake") : "no mistake"}.`;
  return [position && lead, moves.length > 0 && found, plies_estimated > 0 && likely]
    .filter(Boolean)
    .join(" ");
}

/**
 * Whether a problem is sound, and its duals, if that was checked.
 * @param {GameReview} [checked]
 */
export function soundnessInWords(checked) {
  if (!checked?.soundness) return [];
  const { sound, keys, duals, undecided } = checked.soundness;
  const real = duals.filter((it) => !["waste", "transposition"].includes(it.kind));
  const listed = real.map((it) => `${Math.ceil(it.ply / 2)}. ${it.move}`).join(", ");
  const verdict = sound ? "Sound" : sound === null ? "Not decided" : "Unsound";
  return [
    `${verdict}: ${keys.length === 1 ? "the key is" : "the keys are"} ${keys.join(", ") || "none"}.`,
    listed && `Duals: ${listed}.`,
    undecided.length > 0 ? `Not decided: ${counted(undecided.length, "other move")}.` : "",
  ].filter(Boolean);
}

/** @param {GameReview} checked */
export const isSettled = ({ position, value, moves, plies_checked }) =>
  plies_checked === moves.length && (!position || value !== "unknown");

/**
 * @param {Entry} entry
 * @param {number} at
 */
export function label({ read, checked }, at) {
  const { verdict, mistakes } = checked ?? read;
  const tags = [
    ["confirmed", "refuted", "unreadable"].includes(verdict) && verdict,
    mistakes.length > 0 && counted(mistakes.length, "mistake"),
  ];
  return [`${at + 1}. ${read.title}`, ...tags].filter(Boolean).join(" · ");
}

/** @param {Entry[]} entries */
export function summary(entries) {
  const checked = entries.flatMap((entry) => entry.checked ?? []);
  const count = (/** @type {string} */ verdict) =>
    `${entries.filter((it) => (it.checked ?? it.read).verdict === verdict).length} ${verdict}`;
  const counts = [
    count("confirmed"),
    count("refuted"),
    `${checked.filter(isUndecided).length} undecided`,
    count("unreadable"),
    counted(checked.flatMap((it) => it.mistakes).length, "mistake"),
  ];
  const done = entries.filter((it) => it.checked || it.read.verdict === "unreadable");
  return `Checked ${done.length} of ${counted(entries.length, "game")}: ${counts.join(", ")}.`;
}

/** @param {GameReview} checked */
export const isUndecided = (checked) => checked.verdict === "unknown" && !isSettled(checked);

/**
 * The proved mistakes of a game and the likely ones, in their order.
 * @param {GameReview} [checked]
 */
export function slips(checked) {
  const proved = (checked?.mistakes ?? []).map((it) => ({
    ply: it.ply,
    isProved: true,
    mark: mistakeMark(it),
    words: mistakeInWords(it, `${capitalised(it.side)}'s`),
  }));
  const likely = (checked?.likely_mistakes ?? []).map((it) => ({
    ply: it.ply,
    isProved: false,
    mark: "(?)",
    words: likelyInWords(it),
  }));
  return [...proved, ...likely].sort((a, b) => a.ply - b.ply);
}
