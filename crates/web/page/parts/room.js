// What exploring and playing have in common: the game, its board, and its place in the address.

import { fileOf, record, remember } from "../address.js";
import { bindKeys, button, field, fill, form, html, textInput } from "../dom.js";
import { capitalised } from "../words.js";
import { Analysis } from "./analysis.js";
import { Desk } from "./desk.js";
import { EXAMPLES, picker } from "./picker.js";
import { setUp } from "./setup.js";

/** @import {State} from "../address.js" */
/** @import {Child} from "../dom.js" */

export class Room {
  element = html("div", { class: "room" });
  /** @type {State} More to keep in the address. */
  state = {};
  /** How many games or positions have been opened, and how many of them reached the address. */
  #opened = 0;
  #recorded = 0;

  /**
   * @param {"explore" | "play"} view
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
    };
    remember("explore", state);
    remember("play", { ...state, move: line.played, ply: undefined });
    const isAnother = this.#recorded > 0 && this.#opened > this.#recorded;
    record(this.view, { ...state, ...this.state }, isAnother);
    this.#recorded = this.#opened;
  }

  /**
   * Lays the room out, and opens the position of an address.
   * @param {URLSearchParams} state
   * @param {{top: Child[], bottom: Child[], keys?: Record<string, () => unknown>}} parts
   */
  open(state, { top, bottom, keys }) {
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
      picker(desk),
      desk.faults,
      placing,
      values,
      played,
    );
    fill(this.element, [desk.board.element, panel, this.#details(placing)]);
    desk.addEventListener("open", () => (this.#opened += 1));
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
    const load = () =>
      desk.open(
        { ...desk.game, position: position.value.trim() ? position.value : undefined },
        0,
        faults,
      );
    position.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey) return;
      event.preventDefault();
      load();
    });
    position.addEventListener("focus", () => position.select());
    position.addEventListener(
      "input",
      (event) => event instanceof InputEvent && event.inputType === "insertFromPaste" && load(),
    );
    /** @type {HTMLElement} */
    const place = button("Set up", () => setUp(desk, placing, place));
    const share = button("Copy link", async () => {
      const copied = await navigator.clipboard.writeText(location.href).then(
        () => true,
        () => false,
      );
      share.textContent = copied ? "Copied" : "Copy the address bar";
    });
    desk.addEventListener("arrive", () => {
      const { scene } = desk;
      if (!scene) return;
      [position.value, place.hidden, share.textContent] = [
        scene.position,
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
