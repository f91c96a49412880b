/** @import {Box, Point} from "../types.js" */

/** The part of a drawing that an element shows. */
export class Viewport {
  /** @type {Box} */
  box = [0, 0, 1, 1];
  /** @type {Box} */
  bounds = [0, 0, 1, 1];
  /** The narrowest box. */
  least = 1;
  #isDue = false;

  /**
   * @param {SVGSVGElement} element
   * @param {() => void} redraw Called once a frame while the box changes.
   */
  constructor(element, redraw) {
    this.element = element;
    this.redraw = redraw;
  }

  /** Pixels for each unit of the drawing. */
  get scale() {
    const { width, height } = this.element.getBoundingClientRect();
    return Math.min((width || 600) / this.box[2], (height || 600) / this.box[3]);
  }

  /**
   * @param {{clientX: number, clientY: number}} event
   * @returns {Point}
   */
  pointOf({ clientX, clientY }) {
    const [frame, scale, [x, y]] = [this.element.getBoundingClientRect(), this.scale, this.centre];
    return [
      x + (clientX - frame.x - frame.width / 2) / scale,
      y + (clientY - frame.y - frame.height / 2) / scale,
    ];
  }

  /** @returns {Point} */
  get centre() {
    return [this.box[0] + this.box[2] / 2, this.box[1] + this.box[3] / 2];
  }

  /**
   * Whether a point is in the box, once that is grown by a share of its longer side.
   * @param {Point} point
   * @param {number} share
   */
  holds([x, y], share) {
    const [left, top, width, height] = this.box;
    const spare = share * Math.max(width, height);
    return (
      x > left - spare && x < left + width + spare && y > top - spare && y < top + height + spare
    );
  }

  /** @param {Box} box */
  show(box) {
    this.box = box;
    this.element.setAttribute("viewBox", box.join(" "));
    if (this.#isDue) return;
    this.#isDue = true;
    requestAnimationFrame(() => {
      this.#isDue = false;
      this.redraw();
    });
  }

  /** Gives the box the element's shape, and slides it off any blank beyond the drawing's edges. */
  fillWithDrawing() {
    const [frame, scale] = [this.element.getBoundingClientRect(), this.scale];
    if (frame.width === 0) return;
    const size = [frame.width / scale, frame.height / scale];
    const [x, y] = [0, 1].map((axis) => {
      const [least, slack] = [this.bounds[axis], this.bounds[axis + 2] - size[axis]];
      const offset = this.centre[axis] - size[axis] / 2 - least;
      return least + (slack < 0 ? slack / 2 : Math.max(0, Math.min(slack, offset)));
    });
    this.show([x, y, size[0], size[1]]);
  }

  /**
   * Moves the box, but keeps its middle on the drawing.
   * @param {Point} by
   */
  pan(by) {
    const [x, y] = [0, 1].map((axis) => {
      const [least, most] = [this.bounds[axis], this.bounds[axis] + this.bounds[axis + 2]];
      return Math.max(least, Math.min(most, this.centre[axis] + by[axis])) - this.box[axis + 2] / 2;
    });
    this.show([x, y, this.box[2], this.box[3]]);
  }

  /**
   * @param {number} factor
   * @param {Point} [fixed] The point that stays where it is.
   */
  zoom(factor, fixed = this.centre) {
    const [left, top, width, height] = this.box;
    const [side, most] = [Math.max(width, height), 1.2 * Math.max(this.bounds[2], this.bounds[3])];
    const share = Math.max(this.least, Math.min(most, side / factor)) / side;
    this.box = [
      fixed[0] + share * (left - fixed[0]),
      fixed[1] + share * (top - fixed[1]),
      share * width,
      share * height,
    ];
    this.pan([0, 0]);
  }

  /**
   * Brings a point into sight.
   * @param {Point} point
   */
  reveal(point) {
    if (!this.holds(point, -0.03)) this.pan([point[0] - this.centre[0], point[1] - this.centre[1]]);
  }
}
