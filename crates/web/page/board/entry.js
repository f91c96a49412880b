/** @import {Route} from "../types.js" */

/** A move that is being entered, one square at a time. */
export class Entry {
  /** @type {number[]} */
  path = [];

  /** @param {Route[]} routes */
  constructor(routes) {
    this.routes = routes;
  }

  /** The routes that begin with the path. */
  get open() {
    return this.routes.filter((route) =>
      this.path.every((square, at) => route.squares[at] === square),
    );
  }

  /** The squares of the pieces that have been jumped so far. */
  get taken() {
    return this.path.length > 1 ? this.open[0].taken.slice(0, this.path.length - 1) : [];
  }

  /**
   * Whether a piece can be picked up from a square.
   * @param {number} square
   */
  canLift(square) {
    if (this.path.length > 1) return this.path.at(-1) === square;
    return this.routes.some(({ squares }) => squares.length > 1 && squares[0] === square);
  }

  /**
   * Takes the next square, or skips to a last one. Returns the routes that are then complete.
   * @param {number} square
   * @param {boolean} needsPiece Whether a piece must be chosen before its last square.
   * @returns {Route[]}
   */
  press(square, needsPiece) {
    const { open, path } = this;
    const next = open.filter((route) => route.squares[path.length] === square);
    if (next.length > 0) {
      path.push(square);
      return next.every((route) => route.squares.length === path.length) ? next : [];
    }
    // A move that is also the start of another is made by pressing its last square again.
    const complete = open.filter((route) => route.squares.length === path.length);
    if (path.at(-1) === square && complete.length > 0) return complete;
    const maySkip = path.length > 0 ? path.at(-1) !== square : !needsPiece;
    const ending = maySkip ? open.filter((route) => route.squares.at(-1) === square) : [];
    if (ending.length === 0) {
      const wasChosen = path.length === 1 && path[0] === square;
      this.path = [];
      if (!wasChosen && this.canLift(square)) this.path = [square];
    }
    return ending;
  }
}
