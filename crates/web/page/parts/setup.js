// Sets a position up by placing pieces.

import { ask } from "../api.js";
import { piecePicture } from "../board/board.js";
import { button, fill, html, select, svg } from "../dom.js";
import { capitalised } from "../words.js";
import { fault } from "./activity.js";

/** @import {Scene, Subject} from "../types.js" */
/** @import {Desk} from "./desk.js" */

/** Each right to castle, with the places of its rook and its king in a position's array. */
const RIGHTS = Object.entries({ K: [63, 60], Q: [56, 60], k: [7, 4], q: [0, 4] });
const CASTLING_ROOK = 7;

/**
 * The squares as placed. In chess, a king and a rook that were left alone may still castle.
 * @param {Scene} scene
 * @param {number[]} cells
 */
function withRights({ game, position, squares }, cells) {
  const [kept, rights] = [[...cells], game.startsWith("chess") ? position.split(" ")[2] : ""];
  for (const [right, places] of RIGHTS) {
    if (rights.includes(right) && places.every((at) => cells[at] === squares[at].piece))
      kept[places[0]] = CASTLING_ROOK * Math.sign(cells[places[0]]);
  }
  return kept;
}

/**
 * The text of a position that was placed, or else why it has none. The server's fix is for typists.
 * @param {Subject} subject
 * @param {HTMLElement} faults
 */
export async function written(subject, faults) {
  try {
    return (await ask("scene", subject)).exported;
  } catch (error) {
    const [cause] = (error instanceof Error ? error.message : String(error)).split("\n");
    fill(faults, [fault(`${cause}\nhelp: change the pieces, or the side to move`)]);
    return undefined;
  }
}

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
    board.onPlace = desk.draft = undefined;
    board.element.classList.remove("placing");
    if (panel.contains(document.activeElement)) opener.focus({ preventScroll: true });
    fill(panel, []);
  };
  desk.addEventListener("leave", end, { once: true });

  const half = scene.unit / 2;
  const tools = [...scene.pieces, { number: 0, name: "empty square" }].map(({ number, name }) => {
    const cross = `M${-half / 2} ${-half / 2}l${half} ${half}m0 ${-half}l${-half} ${half}`;
    const face = piecePicture(scene, number);
    if (number === 0) fill(face, [svg("path", { class: "eraser", d: cross })]);
    const hold = () => {
      held = number;
      for (const other of tools) other.setAttribute("aria-pressed", String(other === tool));
    };
    const attributes = {
      "aria-label": capitalised(name),
      title: capitalised(name),
      "aria-pressed": String(number === held),
    };
    const tool = button(face, hold, attributes);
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
  const draft = (desk.draft = () => {
    const isSame = scene.squares.every((it, at) => it.piece === board.cells[at]);
    const cells = [...withRights(scene, board.cells), turn.value === scene.sides[0] ? 1 : -1];
    return {
      ...desk.game,
      position: isSame && turn.value === scene.to_move ? scene.exported : cells,
    };
  });
  const done = async () => {
    const position = await written(draft(), faults);
    if (position !== undefined) await desk.open({ ...desk.game, position }, 0, faults);
  };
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
  board.reveal();
}
