import { ask, server } from "../api.js";
import { Board, trailOf } from "../board/board.js";
import { fill, html, iconButton } from "../dom.js";
import { fault } from "./activity.js";
import { Line } from "./line.js";

/** @import {GameName, Scene, Subject} from "../types.js" */

/**
 * The first and last squares of a move, however it is spelt.
 * @param {string} move
 */
function ends(move) {
  const squares = move.toLowerCase().split(/[\s:-]+|(?<=\d)\s*x\s*/);
  return `${squares[0]} ${squares.at(-1)}`;
}

/**
 * Shows why something that the user typed or chose was refused. Its place may be out of sight.
 * @param {HTMLElement} faults
 * @param {unknown} error
 */
function refuse(faults, error) {
  fill(faults, [fault(error)]);
  faults.scrollIntoView({ block: "nearest" });
}

/** A board and a line of play, kept in step. It sends `leave`, and then `arrive` with the new scene. */
export class Desk extends EventTarget {
  line = new Line(() => this.refresh());
  board = new Board("Board", (move) => this.line.extend([move]));
  faults = html("div");
  keys = { ...this.line.keys, f: () => this.board.flip() };
  #flipper = iconButton("flip", "Flip the board (F)", this.keys.f);
  controls = html("div", { class: "steps" }, this.#flipper, ...this.line.buttons);
  /** @type {GameName} */
  game = { game: "" };
  /** @type {string | undefined} */
  start;
  /** @type {Scene | undefined} The scene at the start. */
  opening;
  /** @type {(() => Subject) | undefined} The position that is being set up, if one is. */
  draft;
  /** @type {Scene | undefined} None while the next is on its way. */
  scene;
  /** @type {Scene | undefined} The scene before the last move. */
  earlier;
  /** These count the requests, so that an overtaken answer is dropped. Once closed, none is equal. */
  #turn = 0;
  #opening = 0;
  #shownPly = 0;

  /** @param {AbortSignal} [closing] */
  constructor(closing) {
    super();
    closing?.addEventListener("abort", () => (this.#turn = this.#opening = NaN));
    const resume = () => this.game.game && !this.board.onPlace && this.refresh();
    server.addEventListener("return", resume, { signal: closing });
  }

  /**
   * @param {number} [ply]
   * @returns {Subject}
   */
  subject(ply = this.line.ply) {
    return { ...this.game, position: this.start, moves: this.line.moves.slice(0, ply) };
  }

  /**
   * Sets up another game or position, and says whether it could. If not, nothing changes.
   * @param {Subject} subject
   * @param {number} [ply]
   * @param {HTMLElement} [faults] Where a refusal is shown.
   */
  async open({ game, file, position, moves = [] }, ply = moves.length, faults = this.faults) {
    const opening = ++this.#opening;
    try {
      const first = await ask("scene", { game, file, position });
      if (moves.length > 0) await ask("scene", { game, file, position, moves });
      if (opening !== this.#opening) return false;
      // A chess FEN's counters follow its clean form, and the fifty-move warning needs them.
      const start = first.exported === `${first.position} 0 1` ? first.position : first.exported;
      [this.game, this.start] = [{ game, file }, position === undefined ? undefined : start];
      this.opening = first;
      const startsLate = first.to_move !== first.sides[0] && first.to_move !== "white";
      Object.assign(this.line, { moves: [...moves], ply, marks: new Map(), startsLate });
      this.#shownPly = ply;
      fill(faults, []);
      this.dispatchEvent(new Event("open"));
      await this.refresh();
      return true;
    } catch (error) {
      if (opening === this.#opening) refuse(faults, error);
      return false;
    }
  }

  async refresh() {
    const [turn, { ply, moves }] = [++this.#turn, this.line];
    this.scene = undefined;
    this.board.freeze();
    this.line.draw();
    this.dispatchEvent(new Event("leave"));
    try {
      const [scene, earlier] = await Promise.all([
        ask("scene", this.subject()),
        ply > 0 ? ask("scene", this.subject(ply - 1)) : undefined,
      ]);
      if (turn !== this.#turn) return;
      this.#flipper.hidden = scene.surface !== "board";
      this.board.show(
        scene,
        earlier && trailOf(earlier, moves[ply - 1]),
        ply === this.#shownPly + 1,
      );
      [this.scene, this.earlier, this.#shownPly] = [scene, earlier, ply];
      fill(this.faults, []);
      this.dispatchEvent(new Event("arrive"));
    } catch (error) {
      if (turn === this.#turn) fill(this.faults, [fault(error)]);
    }
  }

  /**
   * Plays a move in any form that the game reads, and says whether it could.
   * @param {string} typed
   * @param {HTMLElement} faults Where a refusal is shown.
   */
  async type(typed, faults) {
    const { scene } = this;
    if (!typed || !scene || this.board.entry.routes.length === 0) return false;
    const subject = this.subject();
    /** @param {string} move */
    const after = async (move) =>
      (await ask("show", { ...subject, moves: [...(subject.moves ?? []), move] })).position;
    try {
      const wanted = await after(typed);
      // Each try is a request, and a large board has thousands of moves.
      const named = scene.legal_moves.filter((move) => ends(move) === ends(typed));
      for (const move of [...named, ...scene.legal_moves]) {
        if (scene !== this.scene) return false;
        if ((await after(move)) !== wanted) continue;
        if (scene === this.scene) this.line.extend([move]);
        return true;
      }
      throw new Error("that is not one move\nhelp: type one at a time");
    } catch (error) {
      refuse(faults, error);
      return false;
    }
  }
}
