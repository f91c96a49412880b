// What exploring and playing have in common: the game, its board, and its place in the address.

import { fileOf, link, record, remember } from "../address.js";
import { bindKeys, button, field, fill, form, html, isInField, textInput } from "../dom.js";
import { capitalised, mistakeMark } from "../words.js";
import { Analysis } from "./analysis.js";
import { Desk } from "./desk.js";
import { EXAMPLES, picker } from "./picker.js";
import { setUp, written } from "./setup.js";

/** @import {Child} from "../dom.js" */

/** @import {GameName, Value} from "../types.js" */

/** @typedef {{before: Value, after: Value, better?: string}} Slip */

/**
 * The game of a position that is plainly not of the game in hand.
 * @param {string} text
 * @param {GameName} game
 * @returns {GameName}
 */
function gameFor(text, game) {
  if (/([1-8pnbrqk]+(\/|%2F)){7}[1-8pnbrqk]/i.test(text)) return { game: "chess" };
  if (game.game !== "chess" || !/\b[WB]:[WB]/.test(text)) return game;
  const isLarge = text.match(/\d+/g)?.some((square) => Number(square) > 32);
  return {
    game: /[:,][WBK]*[a-h]\d/.test(text) ? "russian" : isLarge ? "international" : "checkers",
  };
}

export class Room {
  element = html("div", { class: "room" });
  /** @type {string | undefined} The user's side, once they have played. */
  side;
  /** @type {Map<number, Slip>} The user's mistakes by their plies. Those on the line have its marks. */
  slips = new Map();
  /** @type {Record<string, string | undefined>} What else the view keeps in its address. */
  extra = {};
  /** How many games or positions have been opened, and how many of them reached the address. */
  #opened = 0;
  #recorded = 0;

  /**
   * @param {"explore" | "play" | "practice"} view
   * @param {AbortSignal} closing
   */
  constructor(view, closing) {
    this.view = view;
    this.closing = closing;
    this.desk = new Desk(closing);
    this.analysis = new Analysis(this.desk, closing);
  }

  record() {
    const { game, start, line } = this.desk;
    const ply = line.ply < line.moves.length ? String(line.ply) : undefined;
    const state = {
      game: game.game,
      position: start,
      move: line.moves,
      ply,
      text: game.file?.text,
      base64: game.file?.base64,
      side: this.side,
      mark: [...this.slips]
        .filter(([at]) => line.marks.has(at))
        .map(([at, it]) => [at, it.before, it.after, it.better ?? ""].join(":")),
    };
    remember("explore", state);
    remember("play", state);
    const isAnother = this.#recorded > 0 && this.#opened > this.#recorded;
    record(this.view, { ...this.extra, ...state }, isAnother);
    this.#recorded = this.#opened;
  }

  /**
   * @param {number} ply
   * @param {Slip} slip
   */
  mark(ply, slip) {
    this.slips.set(ply, slip);
    this.desk.line.marks.set(ply, mistakeMark(slip));
  }

  /** @param {URLSearchParams} state */
  #restore(state) {
    this.side = state.get("side") ?? undefined;
    for (const mark of state.getAll("mark")) {
      const [, ply, before, after, better] = /^(\d+):(win|draw):(draw|loss):(.*)/.exec(mark) ?? [];
      if (ply) this.mark(Number(ply), /** @type {Slip} */ ({ before, after, better }));
    }
  }

  /**
   * Lays the room out, and opens the position of an address.
   * @param {URLSearchParams} state
   * @param {{head?: Child, top: Child[], bottom: Child[], keys?: Record<string, () => unknown>}} parts
   */
  open(state, { head, top, bottom, keys }) {
    const { desk, analysis } = this;
    const placing = html("section", { class: "card stack setting-up" });
    const values = html(
      "section",
      { class: "card values" },
      analysis.verdict,
      ...top,
      analysis.list,
      // These come and go, so above the list they would move it under the pointer.
      analysis.offer.element,
      analysis.activity.element,
      ...bottom,
    );
    const played = html("section", { class: "card played" }, desk.line.list, desk.controls);
    const panel = html(
      "div",
      { class: "panel" },
      head ?? picker(desk),
      desk.faults,
      placing,
      values,
      played,
    );
    fill(this.element, [desk.board.element, panel, this.#details(placing)]);
    desk.addEventListener("open", () => {
      this.#restore(this.#opened === 0 ? state : new URLSearchParams());
      this.#opened += 1;
    });
    desk.addEventListener("arrive", () => this.record());
    const shortcuts = Object.entries({ ...desk.keys, ...keys }).map(([key, act]) => [
      key,
      () => desk.board.onPlace || act(),
    ]);
    bindKeys(this.element, Object.fromEntries(shortcuts), this.closing);

    const [game, moves, usual] = [
      state.get("game"),
      state.getAll("move"),
      EXAMPLES["First Position"],
    ];
    const ply = Math.max(
      0,
      Math.min(moves.length, Math.trunc(Number(state.get("ply") ?? Infinity)) || 0),
    );
    const subject =
      game === null
        ? usual
        : { game, file: fileOf(state), position: state.get("position") ?? undefined, moves };
    desk.open(subject, ply).then(async (isOpen) => {
      if (isOpen || desk.game.game || this.closing.aborted) return;
      // A broken link still gets a board, under the reason.
      const reason = [...desk.faults.children];
      await desk.open(usual);
      fill(desk.faults, reason);
    });
    return this.element;
  }

  /** @param {HTMLElement} placing */
  #details(placing) {
    const { desk } = this;
    const [position, move] = [
      html("textarea", { rows: 1, spellcheck: "false", wrap: "off" }),
      textInput({ size: 8 }),
    ];
    const [rules, faults] = [html("p", { class: "rules" }), html("div")];
    const load = () => {
      const text = position.value.trim() ? position.value : undefined;
      return desk.open({ ...gameFor(text ?? "", desk.game), position: text }, 0, faults);
    };
    position.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey) return;
      event.preventDefault();
      load();
    });
    position.addEventListener("focus", () => position.select());
    /** @param {ClipboardEvent} event */
    const paste = (event) => {
      const text = event.clipboardData?.getData("text");
      if (!text || (isInField(event) && event.target !== position)) return;
      event.preventDefault();
      position.value = text;
      load();
    };
    document.addEventListener("paste", paste, { signal: this.closing });
    /** @type {HTMLElement} */
    const place = button("Set up", () => setUp(desk, placing, place));
    const share = button("Copy link", async () => {
      let address = location.href;
      if (desk.draft) {
        const { game, file } = desk.game;
        const placed = await written(desk.draft(), faults);
        if (placed === undefined) return;
        const state = { game, position: placed, text: file?.text, base64: file?.base64 };
        address = new URL(link(this.view, state), address).href;
      }
      const copied = await navigator.clipboard.writeText(address).then(
        () => true,
        () => false,
      );
      share.textContent = copied ? "Copied" : "Copy the address bar";
    });
    desk.addEventListener("arrive", () => {
      const { scene } = desk;
      if (!scene) return;
      [position.value, place.hidden, share.textContent] = [
        scene.exported,
        !scene.is_whole,
        "Copy link",
      ];
      rules.textContent = [
        scene.rules,
        ...(scene.notices ?? []).map((it) => `${capitalised(it)}.`),
      ].join(" ");
      fill(faults, []);
    });
    const type = async () => (await desk.type(move.value.trim(), faults)) && (move.value = "");
    return html(
      "div",
      { class: "details stack" },
      html(
        "div",
        { class: "row ends" },
        form(load, { class: "wide" }, field("Position", position)),
        form(type, {}, field("Move", move)),
        place,
        share,
      ),
      faults,
      rules,
    );
  }
}
