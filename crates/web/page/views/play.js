// A game against the solver.

import { button, fill, html, toggle } from "../dom.js";
import { Activity } from "../parts/activity.js";
import { Room } from "../parts/room.js";
import { searchSeconds, setting, timeChooser } from "../parts/settings.js";
import { capitalised, mistakeInWords, mistakeMark } from "../words.js";

/** @import {Scene} from "../types.js" */

/** A reply that came at once would be missed. */
const LEAST_REPLY_MILLISECONDS = 300;

class Match {
  #news = html("div", { "aria-live": "assertive" });
  #status = html("p", { class: "reason" });
  #swap = button("", () => this.#takeSide(this.#otherSide()));
  /** @type {Map<number, string>} What was said of each mistake, by its ply. */
  #remarks = new Map();
  /** @type {Set<number>} The plies at which the solver's move was not proved. */
  #guesses = new Set();

  /**
   * @param {URLSearchParams} state
   * @param {AbortSignal} closing
   */
  constructor(state, closing) {
    this.room = new Room("play", closing);
    const { desk, analysis } = this.room;
    // The opponent moves only at the end of the line.
    desk.line.keepsRest = false;
    this.thinking = new Activity(closing);
    this.thinking.onCancel = () =>
      fill(this.#status, [button("Let the opponent move", () => desk.refresh())]);
    /** @type {string | null} The user's side. */
    this.side = state.get("side");
    this.hasHints = setting("hints") === "true";
    let isFirst = true;
    desk.addEventListener("open", () => {
      if (!isFirst) this.side = null;
      isFirst = false;
      this.#guesses.clear();
      this.isTurned = false;
    });
    /** Whether the board has been turned to the user's side. */
    this.isTurned = false;
    desk.addEventListener("leave", () => {
      this.thinking.stop();
      analysis.isShown = false;
    });
    desk.addEventListener("arrive", () => desk.scene && this.#arrive(desk.scene));

    const hints = toggle("Hints", this.hasHints, (isOn) => {
      this.hasHints = setting("hints", String(isOn)) === "true";
      this.#applyHints();
      analysis.draw();
    });
    const again = button("New game", () => this.#rewind(0));
    const actions = html(
      "div",
      { class: "row footer" },
      button("Take back", () => this.#takeBack()),
      again,
      this.#swap,
    );
    const footer = html(
      "div",
      { class: "row footer" },
      hints,
      timeChooser(() => analysis.retry()),
    );
    this.element = this.room.open(state, {
      top: [this.#status, this.#news],
      bottom: [this.thinking.element, actions, footer],
    });
  }

  /** Without hints the user's position is still solved, but quietly, to judge their move. */
  #applyHints() {
    const { desk, analysis } = this.room;
    const isMine = desk.scene?.to_move === this.side;
    analysis.isShown = this.hasHints && isMine;
    analysis.activity.element.classList.toggle("quiet", isMine && !this.hasHints);
  }

  #otherSide() {
    return this.room.desk.scene?.sides.find((side) => side !== this.side);
  }

  /** @param {string | undefined} side */
  #takeSide(side) {
    if (side === undefined) return;
    [this.side, this.isTurned] = [side, false];
    this.#rewind(this.room.desk.line.ply);
  }

  #takeBack() {
    const { scene, line } = this.room.desk;
    const plies = scene?.to_move === this.side ? 2 : 1;
    if (scene && line.ply >= plies) this.#rewind(line.ply - plies);
  }

  /** @param {number} ply */
  #rewind(ply) {
    const { desk } = this.room;
    desk.line.ply = ply;
    desk.line.cut();
    desk.refresh();
  }

  /** @param {Scene} scene */
  async #arrive(scene) {
    const { desk, analysis } = this.room;
    const { line, board } = desk;
    const side = scene.sides.find((it) => it === this.side) ?? scene.to_move;
    if (!this.isTurned) board.flip(side === "black");
    [this.side, this.isTurned, this.room.state.side] = [side, true, side];
    const isMine = scene.to_move === side;
    const doubt =
      isMine && this.#guesses.has(line.ply) ? " The opponent's move was not proved best." : "";
    const past = line.ply < line.moves.length ? " This is an earlier position." : "";
    this.#status.textContent = `You play ${capitalised(side)}.${past}${doubt}`;
    this.#swap.textContent = `Play ${capitalised(this.#otherSide() ?? "")}`;
    this.#tell(isMine ? line.ply - 1 : line.ply);
    this.#applyHints();
    if (isMine) return analysis.update();
    board.allowMoves(false);
    if (line.ply < line.moves.length) return;
    const pause = new Promise((resolve) => setTimeout(resolve, LEAST_REPLY_MILLISECONDS));
    await this.#judge();
    if (scene !== desk.scene || scene.ending || board.onPlace) return;
    const choice = await this.thinking.run("The opponent is thinking", "choose", {
      ...desk.subject(),
      time: searchSeconds(),
    });
    await pause;
    if (!choice || scene !== desk.scene || board.onPlace || this.room.closing.aborted) return;
    this.#guesses[choice.is_proved ? "delete" : "add"](line.ply + 1);
    line.extend([choice.move]);
  }

  /** Says so if the user's last move is proved to have changed the result. */
  async #judge() {
    const { desk, analysis } = this.room;
    const { scene, earlier, line } = desk;
    const solution = earlier && (await analysis.solve(earlier, desk.subject(line.ply - 1)));
    const move = line.moves[line.ply - 1];
    const after = solution?.moves.find((it) => it.move === move)?.value ?? "unknown";
    const before = solution?.value ?? "unknown";
    if (scene !== desk.scene || before === after || [before, after].includes("unknown")) return;
    const mistake = { move, before, after, better: solution?.moves[0].move };
    line.marks.set(line.ply, mistakeMark(mistake));
    this.#remarks.set(line.ply, mistakeInWords(mistake, "your"));
    line.draw();
    this.#tell(line.ply);
  }

  /** @param {number} ply */
  #tell(ply) {
    const remark = this.room.desk.line.marks.has(ply) ? this.#remarks.get(ply) : undefined;
    if ((remark ?? "") === this.#news.textContent) return;
    fill(this.#news, [remark && html("div", { class: "note fault" }, html("strong", {}, remark))]);
  }
}

/**
 * @param {URLSearchParams} state
 * @param {AbortSignal} closing
 */
export const play = (state, closing) => new Match(state, closing).element;
