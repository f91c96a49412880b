// A game against the solver.

import { button, fill, html, select, toggle } from "../dom.js";
import { Activity } from "../parts/activity.js";
import { Room } from "../parts/room.js";
import { searchSeconds, setting, timeChooser } from "../parts/settings.js";
import { capitalised, mistakeInWords } from "../words.js";

/** @import {Child} from "../dom.js" */
/** @import {Scene, Value} from "../types.js" */

/** A reply that came at once would be missed. */
const LEAST_REPLY_MILLISECONDS = 300;

/** @type {Record<Value, Value>} */
const OPPOSITE = { win: "loss", draw: "draw", loss: "win", unknown: "unknown" };

export class Match {
  #news = html("div", { "aria-live": "assertive" });
  #status = html("p", { class: "reason" });
  #swap = button("", () => this.#takeSide(this.#otherSide()));
  /** @type {{ply: number, before: Value, better?: string} | undefined} A move whose worth is not known yet. */
  #pending;
  #defence = select(
    [
      ["longest", "holds out longest"],
      ["traps", "sets traps"],
    ],
    setting("defence") ?? "longest",
  );
  #level = select(
    [
      ["1", "1, beginner"],
      ["2", "2"],
      ["3", "3"],
      ["4", "4"],
      ["5", "5, strongest"],
    ],
    setting("level") ?? "5",
  );
  #levelChooser = html("label", { class: "toggle", hidden: true }, "Level", this.#level);
  /** @type {Set<number>} The plies at which the solver's move was not proved. */
  #guesses = new Set();

  /**
   * @param {URLSearchParams} state
   * @param {AbortSignal} closing
   * @param {{head: Child, task: Child}} [exercise] It takes the place of the choice of game and side.
   */
  constructor(state, closing, exercise) {
    this.room = new Room(exercise ? "practice" : "play", closing);
    this.isExercise = exercise !== undefined;
    /** @type {(() => unknown) | undefined} Told when a move is found to be a mistake. */
    this.onSlip = undefined;
    const { desk, analysis } = this.room;
    // The opponent moves only at the end of the line.
    desk.line.keepsRest = false;
    this.thinking = new Activity(closing);
    this.thinking.onCancel = () =>
      fill(this.#status, [button("Let the opponent move", () => desk.refresh())]);
    this.hasHints = setting("hints") === "true";
    desk.addEventListener("open", () => {
      this.#pending = undefined;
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
    this.#defence.addEventListener("change", () => setting("defence", this.#defence.value));
    this.#level.addEventListener("change", () => setting("level", this.#level.value));
    const again = button(exercise ? "Try again" : "New game", () => this.#rewind(0));
    const actions = html(
      "div",
      { class: "row footer" },
      button("Take back", () => this.#takeBack()),
      again,
      !exercise && this.#swap,
    );
    const footer = html(
      "div",
      { class: "row footer" },
      hints,
      this.#levelChooser,
      !exercise && html("label", { class: "toggle" }, "When lost, it", this.#defence),
      timeChooser(() => analysis.retry()),
    );
    this.element = this.room.open(state, {
      head: exercise?.head,
      top: [exercise?.task, this.#status, this.#news],
      bottom: [this.thinking.element, actions, footer],
    });
  }

  /** Without hints the user's position is still solved, but quietly, to judge their move. */
  #applyHints() {
    const { desk, analysis } = this.room;
    const isMine = desk.scene?.to_move === this.room.side;
    analysis.isShown = this.hasHints && isMine;
    analysis.activity.element.classList.toggle("quiet", isMine && !this.hasHints);
  }

  #otherSide() {
    return this.room.desk.scene?.sides.find((side) => side !== this.room.side);
  }

  /** @param {string | undefined} side */
  #takeSide(side) {
    if (side === undefined) return;
    [this.room.side, this.isTurned] = [side, false];
    this.#rewind(this.room.desk.line.ply);
  }

  #takeBack() {
    const { scene, line } = this.room.desk;
    const plies = scene?.to_move === this.room.side ? 2 : 1;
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
    const side = scene.sides.find((it) => it === this.room.side) ?? scene.to_move;
    if (!this.isTurned) board.flip(side === "black");
    [this.room.side, this.isTurned] = [side, true];
    this.room.record();
    const isMine = scene.to_move === side;
    const doubt =
      isMine && this.#guesses.has(line.ply) ? " The opponent's move was not proved best." : "";
    const past = line.ply < line.moves.length ? " This is an earlier position." : "";
    this.#status.textContent = `You play ${capitalised(side)}.${past}${doubt}`;
    this.#swap.textContent = `Play ${capitalised(this.#otherSide() ?? "")}`;
    this.#tell(isMine ? line.ply - 1 : line.ply);
    // Only draughts has levels.
    this.#levelChooser.hidden = this.isExercise || !scene.rules.startsWith("Draughts");
    this.#applyHints();
    if (isMine) {
      await analysis.update();
      // The opponent may have let a better result slip, so only a loss is sure.
      if (scene === desk.scene && analysis.solution?.value === "loss")
        this.#settle(line.ply - 1, "loss");
      return;
    }
    board.allowMoves(false);
    if (line.ply < line.moves.length) return;
    const pause = new Promise((resolve) => setTimeout(resolve, LEAST_REPLY_MILLISECONDS));
    await this.#judge();
    if (scene !== desk.scene || scene.ending || board.onPlace) return;
    const choice = await this.thinking.run("The opponent is thinking", "choose", {
      ...desk.subject(),
      time: searchSeconds(),
      level:
        this.#levelChooser.hidden || this.#level.value === "5"
          ? undefined
          : Number(this.#level.value),
      no_traps: this.isExercise || this.#defence.value === "longest",
    });
    await pause;
    if (!choice || scene !== desk.scene || board.onPlace || this.room.closing.aborted) return;
    if (choice.is_proved || choice.value === "win") this.#settle(line.ply, OPPOSITE[choice.value]);
    const mayStall = choice.value === "win" && choice.reason?.includes("progress");
    this.#guesses[choice.is_proved && !mayStall ? "delete" : "add"](line.ply + 1);
    line.extend([choice.move]);
  }

  /** Says so if the user's last move is proved to have changed the result. */
  async #judge() {
    const { desk, analysis } = this.room;
    const { scene, earlier, line } = desk;
    const solution = earlier && (await analysis.solve(earlier, desk.subject(line.ply - 1)));
    const move = line.moves[line.ply - 1];
    if (scene !== desk.scene) return;
    const before = solution?.value ?? "unknown";
    const better = solution?.moves.find((it) => it.value === before)?.move ?? solution?.line[0];
    this.#pending = { ply: line.ply, before, better };
    this.#settle(line.ply, solution?.moves.find((it) => it.move === move)?.value ?? "unknown");
  }

  /**
   * Judges the user's move at a ply by its worth, which may be known only from a later answer.
   * @param {number} ply
   * @param {Value} after
   */
  #settle(ply, after) {
    if (this.#pending?.ply !== ply || after === "unknown") return;
    const { before, better } = this.#pending;
    this.#pending = undefined;
    if (before === after || before === "unknown") return;
    this.room.mark(ply, { before, after, better });
    this.room.record();
    this.room.desk.line.draw();
    this.#tell(ply);
    this.onSlip?.();
  }

  /** @param {number} ply */
  #tell(ply) {
    const { marks, moves } = this.room.desk.line;
    const slip = marks.has(ply) ? this.room.slips.get(ply) : undefined;
    const remark =
      slip && !this.isExercise && mistakeInWords({ ...slip, move: moves[ply - 1] }, "your");
    if ((remark || "") === this.#news.textContent) return;
    fill(this.#news, [remark && html("div", { class: "note fault" }, html("strong", {}, remark))]);
  }
}

/**
 * @param {URLSearchParams} state
 * @param {AbortSignal} closing
 */
export const play = (state, closing) => new Match(state, closing).element;
