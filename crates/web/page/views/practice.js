// Endings from the tables, to win or to hold against best defence.

import { ask } from "../api.js";
import { button, field, fill, html, refill, select } from "../dom.js";
import { Activity, fault } from "../parts/activity.js";
import { setting } from "../parts/settings.js";
import { capitalised, counted, mistakeInWords } from "../words.js";
import { Match } from "./play.js";

/** @import {Found} from "../types.js" */

/** @type {Record<string, string[]>} The first of each is offered at first. */
const MATERIALS = {
  checkers: ["KKvKM", "KKvK", "KvKM", "MMvMM", "KMvKM", "KMvKK", "KKKvKK", "KKvKKK", "MMMvMM"],
  international: ["KKKvK", "KvKKK", "MMvMM", "KMvMM", "KMMvK", "KvKMM"],
  russian: ["KKKvK", "KvKKK", "MMvMM", "KMvMM", "KMMvK", "KMvKM"],
  chess: ["KPvK", "KvKP", "KQvK", "KRvK", "KBNvK", "KQvKR", "KRvKP", "KPvKP", "KNvKR"],
};
/** @type {Record<string, string>} */
const PIECES = { K: "king", M: "man", Q: "queen", R: "rook", B: "bishop", N: "knight", P: "pawn" };
const LEVELS = ["easy", "medium", "hard"];
/** A draw counts as held after so many moves. */
const HELD_MOVES = 15;
/** An exercise is chosen among so many random positions. */
const SAMPLE = 60;

/**
 * Such as `2 kings against king, man`.
 * @param {string} material
 */
function inWords(material) {
  const army = (/** @type {string} */ letters) =>
    (letters.match(/(.)\1*/g) ?? [])
      .map((run) => [run.length, PIECES[run[0]]])
      .map(([count, name]) =>
        count === 1 ? name : `${count} ${name === "man" ? "men" : `${name}s`}`,
      )
      .join(", ");
  return capitalised(material.split("v").map(army).join(" against "));
}

/**
 * One of some positions. A win is the harder the longer it is, and a draw the fewer moves hold it.
 * @param {Found[]} positions
 * @param {string} level
 */
function choose(positions, level) {
  const hardness = (/** @type {Found} */ it) => it.plies ?? 1 - it.good_moves / it.legal_moves;
  // Where no move can go wrong there is nothing to practise, unless that is so everywhere.
  const risky = positions.filter((it) => it.good_moves < it.legal_moves);
  const sorted = (risky.length > 0 ? risky : positions).toSorted(
    (a, b) => hardness(a) - hardness(b),
  );
  return sorted.at(Math.floor([0.15, 0.55, 0.97][LEVELS.indexOf(level)] * sorted.length));
}

class Practice {
  #game = select(
    Object.keys(MATERIALS).map((it) => [it, capitalised(it)]),
    setting("practice game") ?? "checkers",
  );
  #material = html("select");
  #goal = select(
    [
      ["win", "Win it"],
      ["draw", "Hold it"],
    ],
    setting("practice goal") ?? "win",
  );
  #level = select(
    LEVELS.map((it) => [it, capitalised(it)]),
    setting("practice level") ?? "easy",
  );
  #task = html("div", { class: "stack task", "aria-live": "polite" });
  #notes = html("div");

  /**
   * @param {URLSearchParams} state
   * @param {AbortSignal} closing
   */
  constructor(state, closing) {
    this.finding = new Activity(closing);
    const head = html(
      "section",
      { class: "card stack practice" },
      html(
        "div",
        { class: "row ends" },
        field("Game", this.#game),
        field("Material", this.#material),
        field("Task", this.#goal),
        field("Difficulty", this.#level),
        button("New position", () => this.#next(), { class: "primary" }),
      ),
      this.#notes,
      this.finding.element,
    );
    this.#listMaterials();
    this.#game.addEventListener("change", () => this.#listMaterials());
    head.addEventListener("change", () => this.#next());
    this.match = new Match(state, closing, { head, task: this.#task });
    const { room } = this.match;
    // The first position is First Position, which is a win.
    room.extra = { goal: state.get("goal") === "draw" ? "draw" : "win" };
    this.match.onSlip = () => this.#draw();
    room.desk.addEventListener("arrive", () => this.#draw());
    if (!state.has("game")) room.desk.addEventListener("open", () => this.#next(), { once: true });
  }

  #listMaterials() {
    const kept = setting("practice material");
    const option = (/** @type {string} */ it) =>
      html("option", { value: it, selected: it === kept }, inWords(it));
    fill(this.#material, MATERIALS[this.#game.value].map(option));
  }

  /** @param {boolean} [build] Whether the user has agreed to build tables. */
  async #next(build = false) {
    const choosers = {
      game: this.#game,
      material: this.#material,
      goal: this.#goal,
      level: this.#level,
    };
    for (const [name, it] of Object.entries(choosers)) setting(`practice ${name}`, it.value);
    const [game, material, goal, level] = Object.values(choosers).map((it) => it.value);
    fill(this.#notes, []);
    const lack = build
      ? undefined
      : await ask("find", { game, material, limit: 1 }).then(() => undefined, String);
    if (lack) return this.#offer(lack);
    const seed = Math.floor(Math.random() * 2 ** 31);
    // A win in a move or two is no exercise.
    const kind = goal === "win" ? { plies: [5, 9999] } : { only_move: level === "hard" };
    const request = { game, material, value: goal, limit: SAMPLE, seed, build, ...kind };
    const list = await this.finding.run(build ? "Building tables" : "Choosing", "find", request);
    if (!list) return;
    const chosen = choose(
      list.positions.filter((it) => it.legal_moves > 0),
      level,
    );
    if (!chosen) {
      const none = `this material has no such position to ${goal === "win" ? "win" : "hold"}`;
      return fill(this.#notes, [fault(`${none}\nhelp: choose another task, or another material`)]);
    }
    this.match.room.extra = { goal };
    await this.match.room.desk.open({ game, position: chosen.position });
  }

  /** @param {string} refusal */
  #offer(refusal) {
    const [, cost] = /are not built, and need (.*)/.exec(refusal) ?? [];
    const accept = button("Build", () => this.#next(true), { class: "primary" });
    fill(this.#notes, [
      cost
        ? html(
            "section",
            { class: "note offer", "aria-label": "Build tables?" },
            html("strong", {}, "These positions come from tables."),
            html("p", {}, `Building them needs ${cost}.`),
            accept,
          )
        : fault(refusal),
    ]);
  }

  /** Says what the task is, how it has ended, and where it went wrong. */
  #draw() {
    const { desk, slips, extra } = this.match.room;
    const { line, scene, opening } = desk;
    if (!scene || !opening) return;
    const [isWin, side] = [extra.goal === "win", capitalised(opening.to_move)];
    const [ply, slip] =
      [...slips].filter(([at]) => line.marks.has(at)).sort((a, b) => a[0] - b[0])[0] ?? [];
    const moves = Math.ceil(line.moves.length / 2);
    const isOver = Boolean(scene.ending) && line.ply === line.moves.length;
    // A move has been judged by the time that it is answered.
    const isDone = isOver || (!isWin && line.moves.length >= 2 * HELD_MOVES);
    const task = isWin
      ? `${side} to play and win.`
      : `${side} to play and hold the draw for ${HELD_MOVES} moves.`;
    const success = isWin ? `Won in ${counted(moves, "move")}.` : "Held.";
    const where =
      slip &&
      `${line.numberOf(ply)} ${mistakeInWords({ ...slip, move: line.moves[ply - 1] }, "your")}`;
    const isWon = isOver && line.ply % 2 === 1;
    refill(this.#task, [
      html("strong", {}, task),
      !slip &&
        isDone &&
        (!isWin || isWon) &&
        html("div", { class: "note", role: "status" }, html("strong", {}, success)),
      slip &&
        html(
          "div",
          { class: "note fault" },
          html("strong", {}, "This is where it went wrong."),
          html("p", {}, where),
          button("Go back there", () => line.go(ply - 1)),
        ),
    ]);
  }
}

/**
 * @param {URLSearchParams} state
 * @param {AbortSignal} closing
 */
export const practice = (state, closing) => new Practice(state, closing).match.element;
