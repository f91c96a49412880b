// Turns the pointer and the keyboard into presses of squares, pans and zooms.

import { ARROW_KEYS, cheapest, distance, stepCost } from "./geometry.js";

/** @import {Point} from "../types.js" */
/** @import {Board} from "./board.js" */
/** @import {Drawing} from "./drawing.js" */

/** A pointer that moves fewer pixels than this is still a click. */
const SLACK = 5;
/** A square of a move can be hit from this many pixels away, however small it is. */
const REACH = 14;

/**
 * @param {Drawing} drawing
 * @param {Point} point
 */
function squareAt(drawing, point) {
  const { squares, routes, surface, unit, is_whole } = drawing.scene;
  const [x, y] = drawing.turn(point);
  const reach =
    surface === "graph"
      ? unit
      : is_whole
        ? unit / 2
        : Math.max(unit / 2, REACH / drawing.viewport.scale);
  return cheapest(
    is_whole ? squares.keys() : routes.flatMap((route) => route.squares),
    (square) => {
      const gap = Math.max(
        Math.abs(squares[square].at[0] - x),
        Math.abs(squares[square].at[1] - y),
      );
      return gap <= reach ? gap : Infinity;
    },
  );
}

/**
 * @param {Board} board
 * @param {Drawing} drawing
 */
export function watchPointer(board, drawing) {
  const { element, viewport } = drawing;
  /** @type {Map<number, Point>} */
  const fingers = new Map();
  /** @type {{from: Point, lifted?: number, wasChosen: boolean, hasMoved: boolean} | undefined} */
  let grip;

  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    // The board takes no focus from a click, so that the arrow keys go on stepping through the game.
    event.preventDefault();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    element.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, [event.clientX, event.clientY]);
    const square = squareAt(drawing, viewport.pointOf(event));
    const lifted =
      square !== undefined && fingers.size === 1 && board.entry.canLift(square)
        ? square
        : undefined;
    const wasChosen = lifted === board.entry.path.at(-1);
    grip = { from: [event.clientX, event.clientY], lifted, wasChosen, hasMoved: fingers.size > 1 };
    if (lifted !== undefined && !wasChosen) board.press(lifted);
  });

  // A finger scrolls the page, unless it has picked a piece up or the board pans by itself.
  element.addEventListener(
    "touchstart",
    (event) => (grip?.lifted !== undefined || drawing.canZoom) && event.preventDefault(),
    { passive: false },
  );

  element.addEventListener("pointermove", (event) => {
    const last = fingers.get(event.pointerId);
    if (!grip || !last) return;
    /** @type {Point} */
    const now = [event.clientX, event.clientY];
    fingers.set(event.pointerId, now);
    grip.hasMoved ||= distance(now, grip.from) > SLACK;
    const other = [...fingers].find(([id]) => id !== event.pointerId)?.[1];
    if (grip.lifted !== undefined && grip.hasMoved) {
      drawing.carry(grip.lifted, viewport.pointOf(event));
    } else if (drawing.canZoom && other) {
      const fixed = viewport.pointOf({ clientX: other[0], clientY: other[1] });
      viewport.zoom(distance(now, other) / (distance(last, other) || 1), fixed);
    } else if (drawing.canZoom && grip.hasMoved) {
      viewport.pan([(last[0] - now[0]) / viewport.scale, (last[1] - now[1]) / viewport.scale]);
    }
  });

  /** @param {PointerEvent} event */
  const release = (event) => {
    if (!fingers.delete(event.pointerId) || !grip) return;
    const { lifted, wasChosen, hasMoved } = grip;
    const square = squareAt(drawing, viewport.pointOf(event));
    const maySlip = !drawing.canZoom && event.pointerType !== "touch";
    const isClick = lifted === undefined ? !hasMoved || maySlip : wasChosen && !hasMoved;
    const isDrop = lifted !== undefined && square !== undefined && square !== lifted;
    if (event.type === "pointerup" && (isClick || isDrop)) board.press(square, isDrop);
    else board.redraw();
  };
  element.addEventListener("pointerup", release);
  element.addEventListener("pointercancel", release);

  /** @param {WheelEvent} event */
  const zoom = (event) => {
    if (!drawing.canZoom) return;
    event.preventDefault();
    viewport.zoom(
      2 ** (-event.deltaY / (event.deltaMode === 0 ? 300 : 8)),
      viewport.pointOf(event),
    );
    board.redrawValues();
  };
  element.addEventListener("wheel", zoom, { passive: false });
}

/**
 * @param {Board} board
 * @param {Drawing} drawing
 */
export function watchKeys(board, drawing) {
  const { viewport } = drawing;
  /** @type {number | undefined} The place across that up and down keep to. */
  let lane;
  board.element.addEventListener("keydown", (event) => {
    if (event.target !== board.element || event.ctrlKey || event.metaKey || event.altKey) return;
    const { squares, routes, is_whole } = drawing.scene;
    const [direction, cursor] = [ARROW_KEYS[event.key], board.cursor];
    if (direction && event.shiftKey && drawing.canZoom) {
      viewport.pan([(direction[0] * viewport.box[2]) / 5, (direction[1] * viewport.box[3]) / 5]);
    } else if (direction && cursor !== undefined) {
      const [x, y] = drawing.centre(cursor);
      const across = (lane = direction[1] ? (lane ?? x) : undefined) ?? x;
      const choices = is_whole ? squares.keys() : routes.flatMap((route) => route.squares);
      board.point(
        cheapest(choices, (it) => stepCost([across, y], drawing.centre(it), direction)) ?? cursor,
      );
    } else if (event.key === "Enter" || event.key === " ") {
      board.press(cursor);
    } else if (event.key === "Escape") {
      board.press(undefined);
    } else if ("+=-".includes(event.key) && drawing.canZoom) {
      board.zoom(event.key === "-" ? 0.5 : 2);
    } else {
      return;
    }
    event.preventDefault();
  });
  board.element.addEventListener("focus", () => {
    const { routes, squares } = drawing.scene;
    board.point(routes[0]?.squares[0] ?? (squares.length > 0 ? 0 : undefined));
  });
  board.element.addEventListener("blur", () => board.point(undefined));
}
