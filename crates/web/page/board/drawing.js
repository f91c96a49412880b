import { fill, picture, svg } from "../dom.js";
import { arrow, overlay } from "./badges.js";
import { Viewport } from "./viewport.js";

/** @import {MoveValue, Point, Scene} from "../types.js" */
/** @import {Entry} from "./entry.js" */

/** Past this many pieces in sight, or below this many pixels a square, pieces are dots. */
const MOST_DRAWN = 2500;
const LEAST_PIXELS = 5;
const MOST_BADGE_PIXELS = 28;
/** The most squares along a side of a board that is always shown whole. */
const MOST_FIXED = 20;

/** Puts pieces, marks and values on the empty board that the server draws. */
export class Drawing {
  #layers = {
    backdrop: svg("g", { class: "backdrop" }),
    trail: svg("g", { class: "trail" }),
    marks: svg("g"),
    pieces: svg("g", { class: "pieces" }),
    pointed: svg("g", { class: "pointed" }),
    captions: svg("g", { class: "captions" }),
    values: svg("g"),
  };
  element = svg("svg", { "aria-hidden": "true" }, ...Object.values(this.#layers));
  viewport = new Viewport(this.element, () => this.canZoom && this.#drawInSight());
  /** @type {Map<number, SVGUseElement>} */
  #placed = new Map();
  /** @type {number[]} */
  #cells = [];
  isFlipped = false;

  /** @param {Scene} scene */
  constructor(scene) {
    this.scene = scene;
  }

  get canZoom() {
    const { bounds, unit } = this.scene;
    return Math.max(bounds[2], bounds[3]) > MOST_FIXED * unit;
  }

  get #isTurned() {
    return this.isFlipped && this.scene.surface === "board";
  }

  /**
   * Where a point of the scene is drawn. Turning twice gives it back.
   * @param {Point} point
   * @returns {Point}
   */
  turn([x, y]) {
    const [left, top, width, height] = this.scene.bounds;
    return this.#isTurned ? [2 * left + width - x, 2 * top + height - y] : [x, y];
  }

  /** @param {number} square */
  centre(square) {
    return this.turn(this.scene.squares[square].at);
  }

  showFocus() {
    const box = this.canZoom ? this.scene.focus : this.scene.bounds;
    const [x, y] = this.turn([box[0] + box[2] / 2, box[1] + box[3] / 2]);
    // Captions reach past the squares that they name.
    const [width, height] = box.slice(2).map((it) => (this.scene.captions.length ? 1.15 * it : it));
    this.viewport.show([x - width / 2, y - height / 2, width, height]);
    if (this.canZoom) this.viewport.fillWithDrawing();
  }

  /**
   * @param {Scene} scene
   * @param {Point[]} trail The squares of the last move.
   */
  show(scene, trail) {
    const isNewBoard = String(scene.bounds) !== String(this.viewport.bounds);
    this.scene = scene;
    Object.assign(this.viewport, { bounds: scene.bounds, least: 6 * scene.unit });
    if (isNewBoard) this.showFocus();
    const { backdrop, pointed } = this.#layers;
    fill(backdrop, [...picture(scene.svg).children]);
    backdrop.setAttribute(
      "transform",
      this.#isTurned ? `translate(${this.turn([0, 0])}) rotate(180)` : "",
    );
    backdrop.classList.toggle("turned", this.#isTurned);
    const points = trail.map((point) => this.turn(point));
    const line = this.canZoom && points.length > 1 && svg("polyline", { points: points.join(" ") });
    fill(this.#layers.trail, [line, ...points.map((point) => this.#mark("last", point))]);
    if (this.canZoom && points.length > 0) this.viewport.reveal(points[points.length - 1]);
    fill(pointed, []);
  }

  /**
   * @param {string} kind
   * @param {Point} centre
   */
  #mark(kind, [x, y]) {
    const { unit, surface } = this.scene;
    if (kind === "target") return svg("circle", { class: kind, cx: x, cy: y, r: 0.4 * unit });
    const [width, height] = surface === "graph" ? [unit, 0.7 * unit] : [unit, unit];
    return svg("rect", {
      class: kind,
      x: x - width / 2,
      y: y - height / 2,
      width,
      height,
      rx: surface === "graph" ? height / 2 : 0,
    });
  }

  /**
   * The pieces as they stand part of the way through a move, and the squares that can come next.
   * @param {number[]} cells
   * @param {Entry} entry
   * @param {number | undefined} cursor
   */
  drawPieces(cells, entry, cursor) {
    const { path, open, taken } = entry;
    this.#cells = [...cells];
    if (path.length > 1) {
      this.#cells[path[0]] = 0;
      this.#cells[path[path.length - 1]] = cells[path[0]];
    }
    this.#drawInSight();
    for (const square of taken) this.#placed.get(square)?.classList.add("taken");
    const mustCapture = path.length === 0 && open.every((route) => route.taken.length > 0);
    const isLed = path.length > 0 || mustCapture || this.scene.surface === "graph";
    const next = new Set(isLed ? open.map((route) => route.squares[path.length]) : []);
    fill(this.#layers.marks, [
      ...path.map((square) => this.#mark("chosen", this.centre(square))),
      ...[...next]
        .filter((it) => it !== undefined)
        .map((square) => {
          const kind = mustCapture || this.scene.surface === "graph" ? "open" : "target";
          return this.#mark(kind, this.centre(square));
        }),
      cursor !== undefined && this.#mark("cursor", this.centre(cursor)),
    ]);
  }

  #drawInSight() {
    const { scene, viewport, canZoom } = this;
    const scale = viewport.scale;
    const inSight = [...this.#cells.keys()].filter(
      (square) =>
        this.#cells[square] !== 0 && (!canZoom || viewport.holds(this.centre(square), 0.5)),
    );
    const isDistant =
      !scene.is_whole && (inSight.length > MOST_DRAWN || scale * scene.unit < LEAST_PIXELS);
    this.element.classList.toggle("distant", canZoom && scale * scene.unit < 2 * LEAST_PIXELS);
    this.#placed = new Map(
      (isDistant ? [] : inSight).map((square) => {
        const [x, y] = this.centre(square);
        return [square, svg("use", { href: `#piece${this.#cells[square]}`, x, y })];
      }),
    );
    fill(this.#layers.pieces, isDistant ? this.#dots(inSight, scale) : [...this.#placed.values()]);
    const captions = scene.captions.filter(({ at }) => viewport.holds(this.turn(at), 0.5));
    const isLegible = scale * scene.unit > 2 && captions.length < 150;
    fill(
      this.#layers.captions,
      (isLegible ? captions : []).map(({ text, at }) =>
        svg(
          "text",
          {
            transform: `translate(${this.turn(at)}) scale(${1 / scale})`,
            y: -8 - 1.5 * scale * scene.unit,
          },
          text,
        ),
      ),
    );
  }

  /**
   * One path for each kind of piece, with at most one dot in a pixel.
   * @param {number[]} squares
   * @param {number} scale
   */
  #dots(squares, scale) {
    return this.scene.pieces.map(({ number, name }) => {
      const points = squares
        .filter((it) => this.#cells[it] === number)
        .map((it) => this.centre(it));
      const dots = new Map(
        points.map((point) => [String(point.map((it) => Math.round(it * scale))), point]),
      );
      return svg("path", {
        class: `dots ${name}`,
        d: [...dots.values()].map((point) => `M${point}h0`).join(""),
        "stroke-width": Math.max(this.scene.unit, 2 / scale),
      });
    });
  }

  /**
   * @param {MoveValue[]} moves Best first.
   * @param {Entry} entry
   * @param {string | undefined} pointed A move to stress.
   */
  drawValues(moves, entry, pointed) {
    const { unit, surface } = this.scene;
    const routes = new Map(entry.open.toReversed().map((route) => [route.move, route]));
    const valued = moves.flatMap((worth) => {
      const squares = routes.get(worth.move)?.squares.slice(Math.max(0, entry.path.length - 1));
      const isBest =
        worth.value !== "unknown" &&
        worth.value === moves[0].value &&
        worth.plies === moves[0].plies;
      return squares?.length
        ? [{ worth, isBest, points: squares.map((it) => this.centre(it)) }]
        : [];
    });
    const size =
      this.canZoom && surface !== "graph" ? Math.max(unit, 56 / this.viewport.scale) : unit;
    const badgeHeight = Math.min(0.28 * size, MOST_BADGE_PIXELS / this.viewport.scale);
    fill(
      this.#layers.values,
      overlay(valued, size, badgeHeight, surface === "graph" ? 0.4 * unit : 0),
    );
    const stressed = valued.find((it) => it.worth.move === pointed);
    fill(
      this.#layers.pointed,
      stressed
        ? [
            this.#mark("open", stressed.points[stressed.points.length - 1]),
            stressed.points.length > 1 && arrow({ ...stressed, isBest: true }, size),
          ]
        : [],
    );
  }

  /**
   * Holds a piece at a point.
   * @param {number} square
   * @param {Point} point
   */
  carry(square, [x, y]) {
    const piece = this.#placed.get(square);
    piece?.setAttribute("x", String(x));
    piece?.setAttribute("y", String(y));
    if (piece?.nextSibling) this.#layers.pieces.append(piece);
  }

  /**
   * Slides the piece that has just moved along its route.
   * @param {Point[]} route
   */
  slide(route) {
    const { surface, bounds, unit } = this.scene;
    const end = route[route.length - 1];
    if (end && surface === "columns") route = [[end[0], bounds[1] + unit / 2], end];
    const [, piece] =
      [...this.#placed].find(([square]) => String(this.scene.squares[square].at) === String(end)) ??
      [];
    if (!piece || route.length < 2 || matchMedia("(prefers-reduced-motion)").matches) return;
    const [x, y] = this.turn(end);
    const frames = route
      .map((it) => this.turn(it))
      .map((it) => ({ translate: `${it[0] - x}px ${it[1] - y}px` }));
    this.#layers.pieces.append(piece);
    piece.animate(frames, {
      duration: Math.min(900, 170 * (route.length - 1)),
      easing: "ease-out",
    });
  }
}
