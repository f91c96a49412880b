// Draws the course of a game: White's lead at each ply.

import { html, svg } from "../dom.js";
import { capitalised, inMen } from "../words.js";

/** @import {GameReview, Moment} from "../types.js" */

const [WIDTH, HEIGHT, MARGIN] = [360, 84, 6];
/** An estimate of this many hundredths of a man is drawn most of the way to a proved win. */
const SCALE = 150;

/**
 * From -1, which is a proved win for Black, to 1.
 * @param {Moment} moment
 */
function lead({ to_move, value, score }) {
  const own = { win: 1, draw: 0, loss: -1, unknown: 0.9 * Math.tanh((score ?? 0) / SCALE) }[value];
  return to_move === "white" ? own : -own;
}

/** @param {Moment} moment */
function caption({ ply, to_move, value, score }) {
  const worth = score === null ? `a ${value}` : `${inMen(score)} (estimate, not proved)`;
  return `After ply ${ply}: ${worth} for ${capitalised(to_move)}`;
}

/**
 * What is proved is a solid line, and what is estimated a dashed one.
 * @param {GameReview} review
 * @param {number} shown The ply that is on the board.
 * @param {(ply: number) => unknown} goTo
 */
export function courseGraph({ course = [], moves, mistakes, likely_mistakes = [] }, shown, goTo) {
  if (course.length < 2) return undefined;
  const step = (WIDTH - 2 * MARGIN) / moves.length;
  const x = (/** @type {number} */ ply) => MARGIN + step * ply;
  const y = (/** @type {Moment} */ it) => HEIGHT / 2 - (HEIGHT / 2 - MARGIN) * lead(it);
  /** @param {boolean} isProved */
  const path = (isProved) => {
    let [d, end] = ["", -1];
    for (const [at, to] of course.entries()) {
      const from = course[at - 1];
      if (from?.ply !== to.ply - 1 || (from.score === null && to.score === null) !== isProved)
        continue;
      d += `${end === from.ply ? "" : `M${x(from.ply)} ${y(from)}`}L${x(to.ply)} ${y(to)}`;
      end = to.ply;
    }
    return svg("path", { d, class: isProved ? "proved" : "estimated" });
  };
  const dots = [...mistakes, ...likely_mistakes].flatMap((mistake) =>
    course
      .filter((it) => it.ply === mistake.ply)
      .map((it) =>
        svg("circle", {
          cx: x(it.ply),
          cy: y(it),
          r: 3.5,
          class: "score" in mistake ? "likely" : "sure",
        }),
      ),
  );
  const columns = course.map((it) => {
    const column = svg(
      "rect",
      { x: x(it.ply) - step / 2, width: step, height: HEIGHT, "data-ply": it.ply },
      svg("title", {}, caption(it)),
    );
    column.addEventListener("click", () => goTo(it.ply));
    return column;
  });
  const graph = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "The course of the game" },
    svg("path", { d: `M0 ${HEIGHT / 2}H${WIDTH}`, class: "level" }),
    svg("path", { d: `M${x(Math.min(shown, moves.length))} 0V${HEIGHT}`, class: "shown" }),
    svg("text", { x: 4, y: 12 }, "White"),
    svg("text", { x: 4, y: HEIGHT - 4 }, "Black"),
    path(false),
    path(true),
    ...dots,
    ...columns,
  );
  return html(
    "figure",
    { class: "course" },
    graph,
    html("small", {}, "Solid: proved. Dashed: estimate, not proved."),
  );
}
