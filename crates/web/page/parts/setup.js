// Sets a position up by placing pieces.

import { button, fill, html, select, svg } from "../dom.js";
import { capitalised } from "../words.js";

/** @import {Desk} from "./desk.js" */

/**
 * Takes the board over, and fills `panel` until the position is done or given up.
 * @param {Desk} desk
 * @param {HTMLElement} panel
 * @param {HTMLElement} opener Gets the focus back.
 */
export function setUp(desk, panel, opener) {
  const { board, scene } = desk;
  if (!scene || board.onPlace) return;
  desk.dispatchEvent(new Event("leave"));
  board.show(scene);
  board.allowMoves(false);
  board.element.classList.add("placing");
  let held = scene.pieces[0].number;
  board.onPlace = (square) => {
    board.cells[square] = board.cells[square] === held ? 0 : held;
  };
  const end = () => {
    board.onPlace = undefined;
    board.element.classList.remove("placing");
    if (panel.contains(document.activeElement)) opener.focus({ preventScroll: true });
    fill(panel, []);
  };
  desk.addEventListener("leave", end, { once: true });

  const half = scene.unit / 2;
  const tools = [...scene.pieces, { number: 0, name: "empty square" }].map(({ number, name }) => {
    const face =
      number === 0
        ? svg("path", {
            class: "eraser",
            d: `M${-half / 2} ${-half / 2}l${half} ${half}m0 ${-half}l${-half} ${half}`,
          })
        : svg("use", { href: `#piece${number}` });
    const hold = () => {
      held = number;
      for (const other of tools) other.setAttribute("aria-pressed", String(other === tool));
    };
    const attributes = {
      "aria-label": capitalised(name),
      title: capitalised(name),
      "aria-pressed": String(number === held),
    };
    const tool = button(
      svg("svg", { viewBox: `${-half} ${-half} ${scene.unit} ${scene.unit}` }, face),
      hold,
      attributes,
    );
    return tool;
  });
  const turn = select(
    scene.sides.map((side) => [side, `${capitalised(side)} to move`]),
    scene.to_move,
  );
  turn.setAttribute("aria-label", "Side to move");
  const faults = html("div");
  const clear = () => {
    board.cells.fill(0);
    board.redraw();
  };
  const done = () =>
    desk.open(
      { ...desk.game, position: [...board.cells, turn.value === scene.sides[0] ? 1 : -1] },
      0,
      faults,
    );
  fill(panel, [
    html("h2", {}, "Set up a position"),
    html(
      "p",
      { class: "reason" },
      "Choose a piece, and press the squares that it stands on. Press one again to empty it.",
    ),
    html("div", { class: "palette" }, ...tools),
    html("div", { class: "row" }, turn, button("Clear the board", clear)),
    faults,
    html(
      "div",
      { class: "row" },
      button("Done", done, { class: "primary" }),
      button("Cancel", () => desk.refresh()),
    ),
  ]);
  tools[0].focus({ preventScroll: true });
  board.element.scrollIntoView({ block: "nearest" });
}
