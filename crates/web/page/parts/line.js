import { button, html, iconButton, refill } from "../dom.js";

/** A line of play and the place in it, with the buttons and keys that step along it. */
export class Line {
  /** @type {string[]} */
  moves = [];
  ply = 0;
  /** @type {Map<number, string>} A mark such as `?`, by the ply that earned it. */
  marks = new Map();
  /** Whether the first move is the second of its pair. */
  startsLate = false;
  /** Whether playing the line's own next move keeps the moves after it. */
  keepsRest = true;
  list = html("div", { class: "history", role: "group", "aria-label": "Moves played" });
  keys = {
    Home: () => this.go(0),
    ArrowLeft: () => this.go(this.ply - 1),
    ArrowRight: () => this.go(this.ply + 1),
    End: () => this.go(this.moves.length),
  };
  buttons = [
    iconButton("first", "First position (Home)", this.keys.Home),
    iconButton("back", "Step back (←)", this.keys.ArrowLeft),
    iconButton("forward", "Step forward (→)", this.keys.ArrowRight),
    iconButton("last", "Last position (End)", this.keys.End),
  ];

  /** @param {() => unknown} onChange */
  constructor(onChange) {
    this.onChange = onChange;
  }

  get played() {
    return this.moves.slice(0, this.ply);
  }

  /** @param {number} ply */
  go(ply) {
    if (ply < 0 || ply > this.moves.length || ply === this.ply) return;
    this.ply = ply;
    this.onChange();
  }

  /**
   * Goes on from here by some moves.
   * @param {string[]} moves
   * @param {number} [steps] How many of them to play now.
   */
  extend(moves, steps = moves.length) {
    if (!this.keepsRest || moves.some((move, at) => move !== this.moves[this.ply + at])) {
      this.cut();
      this.moves.push(...moves);
    }
    this.go(this.ply + steps);
  }

  /** Forgets the moves after this place. */
  cut() {
    this.moves = this.played;
    this.marks = new Map([...this.marks].filter(([ply]) => ply <= this.ply));
  }

  /**
   * The number of the move that makes a ply, such as `12.` or `12…`.
   * @param {number} ply
   */
  numberOf(ply) {
    const half = ply - 1 + Number(this.startsLate);
    return `${Math.floor(half / 2) + 1}${half % 2 ? "…" : "."}`;
  }

  draw() {
    const moves = this.moves.map((move, at) => {
      const [mark, number] = [this.marks.get(at + 1) ?? "", this.numberOf(at + 1)];
      const attributes = {
        class: mark && "mistake",
        "aria-current": at + 1 === this.ply && "step",
      };
      return html(
        "span",
        {},
        (number.endsWith(".") || at === 0) && html("small", {}, number),
        button(move + mark, () => this.go(at + 1), attributes),
      );
    });
    refill(this.list, moves);
    const current = this.list.querySelector("[aria-current]");
    this.list.scrollTop =
      current instanceof HTMLElement ? current.offsetTop - this.list.clientHeight / 2 : 0;
    for (const [at, it] of this.buttons.entries()) {
      it.setAttribute("aria-disabled", String(this.ply === (at < 2 ? 0 : this.moves.length)));
    }
  }
}
