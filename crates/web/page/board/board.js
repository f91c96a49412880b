import { button, fill, html, iconButton, svg } from "../dom.js";
import { Drawing } from "./drawing.js";
import { Entry } from "./entry.js";
import { cheapest } from "./geometry.js";
import { watchKeys, watchPointer } from "./gestures.js";

/** @import {MoveValue, Point, Route, Scene} from "../types.js" */

/**
 * The squares of a move.
 * @param {Scene} scene
 * @param {string} move
 * @returns {Point[]}
 */
export function trailOf(scene, move) {
  return (
    scene.routes.find((route) => route.move === move)?.squares.map((it) => scene.squares[it].at) ??
    []
  );
}

/** The pieces that a pawn becomes, the usual one first, and their numbers in a scene. */
const PROMOTIONS = new Map(Object.entries({ Q: 5, R: 4, B: 3, N: 2 }));

/** @param {string} move */
const promotionOf = (move) => PROMOTIONS.get(/=(.)/.exec(move)?.[1] ?? "") ?? 0;

/**
 * @param {Scene} scene
 * @param {number} number
 */
export function piecePicture({ unit }, number) {
  const viewBox = `${-unit / 2} ${-unit / 2} ${unit} ${unit}`;
  return svg("svg", { viewBox }, svg("use", { href: `#piece${number}` }));
}

/** A board on which moves are made, or pieces placed. */
export class Board {
  #speech = html("div", { class: "unseen", "aria-live": "polite" });
  #chooser = html("div", { class: "chooser", role: "group", "aria-label": "Which move?" });
  #zoomer = html("div", { class: "zoomer" });
  /** @type {Drawing | undefined} */
  #drawing;
  /** @type {Point[]} */
  #trail = [];
  /** @type {MoveValue[]} */
  #values = [];
  /** @type {string | undefined} */
  #pointed;
  /** The squares that the piece has been taken through by hand, which it need not slide along. */
  #entered = 0;
  #isFlipped = false;
  /** @type {number[]} */
  cells = [];
  entry = new Entry([]);
  /** @type {number | undefined} */
  cursor;
  /** @type {((square: number) => void) | undefined} Takes the presses while pieces are placed. */
  onPlace;

  /**
   * @param {string} name
   * @param {(move: string) => unknown} onMove
   */
  constructor(name, onMove) {
    this.onMove = onMove;
    const label = `${name}. Arrow keys choose a square, and Enter presses it.`;
    this.element = html("div", {
      class: "board",
      tabindex: 0,
      role: "application",
      "aria-label": label,
    });
    this.#chooser.addEventListener(
      "keydown",
      ({ key }) => key === "Escape" && this.press(undefined),
    );
  }

  /**
   * @param {Scene} scene
   * @param {Point[]} [trail] The squares of the last move.
   * @param {boolean} [slides]
   */
  show(scene, trail = [], slides = false) {
    const drawing = (this.#drawing ??= this.#begin(scene));
    const wasAt = this.cursor === undefined ? undefined : drawing.scene.squares[this.cursor].at;
    drawing.isFlipped = this.#isFlipped;
    drawing.show(scene, trail);
    if (wasAt) {
      const gap = (/** @type {Point} */ at) => Math.hypot(at[0] - wasAt[0], at[1] - wasAt[1]);
      this.cursor = cheapest(scene.squares.keys(), (square) => gap(scene.squares[square].at));
    }
    this.element.style.setProperty(
      "--shape",
      String(drawing.canZoom ? 1 : scene.bounds[2] / scene.bounds[3]),
    );
    Object.assign(this.element.dataset, {
      surface: scene.surface,
      position: scene.position.slice(0, 400),
    });
    this.#zoomer.hidden = !drawing.canZoom;
    [this.#trail, this.#values, this.#pointed] = [trail, [], undefined];
    this.cells = scene.squares.map((square) => square.piece);
    this.allowMoves(true);
    if (slides) drawing.slide(trail.slice(Math.max(0, this.#entered - 1)));
    this.#entered = 0;
  }

  /** @param {Scene} scene */
  #begin(scene) {
    const drawing = new Drawing(scene);
    /** @param {() => void} change */
    const viewing = (change) => () => {
      change();
      this.redrawValues();
    };
    fill(this.#zoomer, [
      iconButton("closer", "Zoom in", () => this.zoom(2)),
      iconButton("farther", "Zoom out", () => this.zoom(0.5)),
      iconButton(
        "focus",
        "Show the play",
        viewing(() => drawing.showFocus()),
      ),
      iconButton(
        "whole",
        "Show it all",
        viewing(() => drawing.viewport.show(drawing.scene.bounds)),
      ),
    ]);
    fill(this.element, [drawing.element, this.#zoomer, this.#chooser, this.#speech]);
    watchPointer(this, drawing);
    watchKeys(this, drawing);
    return drawing;
  }

  /** @param {boolean} isAllowed */
  allowMoves(isAllowed) {
    this.entry = new Entry((isAllowed && this.#drawing?.scene.routes) || []);
    this.element.classList.toggle("ready", this.entry.routes.length > 0);
    fill(this.#chooser, []);
    this.redraw();
  }

  /** Takes no more moves, and leaves the pieces where they were put. */
  freeze() {
    this.#closeChooser();
    this.entry = new Entry([]);
    this.element.classList.remove("ready");
  }

  /** A keyboard user goes back to the board. */
  #closeChooser() {
    if (this.#chooser.querySelector(":focus-visible")) this.element.focus({ preventScroll: true });
    fill(this.#chooser, []);
  }

  /** @param {MoveValue[]} values */
  showValues(values) {
    this.#values = values;
    this.redrawValues();
  }

  /** @param {string | undefined} move */
  stress(move) {
    this.#pointed = move;
    this.redrawValues();
  }

  /** @param {boolean} [isFlipped] */
  flip(isFlipped = !this.#isFlipped) {
    this.#isFlipped = isFlipped;
    const drawing = this.#drawing;
    if (!drawing) return;
    drawing.isFlipped = isFlipped;
    drawing.showFocus();
    drawing.show(drawing.scene, this.#trail);
    this.redraw();
  }

  /** On a phone the buttons that play moves are far below the board. */
  reveal() {
    this.element.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} factor */
  zoom(factor) {
    this.#drawing?.viewport.zoom(factor);
    this.redrawValues();
  }

  redraw() {
    this.#drawing?.drawPieces(this.cells, this.entry, this.cursor);
    this.redrawValues();
  }

  redrawValues() {
    this.#drawing?.drawValues(this.#values, this.entry, this.#pointed);
  }

  /**
   * Moves the keyboard's cursor, and says what is under it.
   * @param {number | undefined} square
   */
  point(square) {
    this.cursor = square;
    const drawing = this.#drawing;
    if (drawing && square !== undefined) {
      const piece = drawing.scene.pieces.find((it) => it.number === this.cells[square]);
      this.#speech.textContent = [drawing.scene.squares[square].name, piece?.name ?? []]
        .flat()
        .join(", ");
      if (drawing.canZoom) drawing.viewport.reveal(drawing.centre(square));
    }
    this.redraw();
  }

  /**
   * @param {number | undefined} square None gives up the move that is being entered.
   * @param {boolean} [isDropped]
   */
  press(square, isDropped = false) {
    const scene = this.#drawing?.scene;
    this.#closeChooser();
    if (!scene || square === undefined) {
      this.entry.path = [];
    } else if (this.onPlace) {
      this.onPlace(square);
    } else {
      const isBelow = (/** @type {Route} */ it) =>
        scene.squares[it.squares[0]].at[0] === scene.squares[square].at[0];
      const landing =
        scene.surface === "columns" ? this.entry.routes.find(isBelow)?.squares[0] : undefined;
      const before = this.entry.path.length;
      const moves = new Set(
        this.entry.press(landing ?? square, this.#values.length === 0).map((it) => it.move),
      );
      if (moves.size > 0) {
        this.#entered = isDropped ? Infinity : before;
        if (moves.size === 1) return this.#make([...moves][0]);
        this.entry.path = this.entry.path.slice(0, before);
        const choice = (/** @type {string} */ move) => {
          const piece = scene.game.startsWith("chess") ? promotionOf(move) : 0;
          const face = piece && piecePicture(scene, scene.to_move === "white" ? piece : -piece);
          return button(face || move, () => this.#make(move), { "aria-label": move, title: move });
        };
        fill(this.#chooser, [...moves].sort((a, b) => promotionOf(b) - promotionOf(a)).map(choice));
        this.#chooser.querySelector("button")?.focus();
      }
    }
    this.redraw();
  }

  /** @param {string} move */
  #make(move) {
    this.freeze();
    this.onMove(move);
  }
}
