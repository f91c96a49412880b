// Every game that has a name, with a picture of its start.

import { link } from "../address.js";
import { ask } from "../api.js";
import { button, fill, html, picture, svg } from "../dom.js";
import { fault } from "./activity.js";

/** @import {GameEntry, Scene} from "../types.js" */

/** It has a child, as an empty element would be hidden. */
const frame = () => html("div", { class: "thumbnail" }, html("span"));

/**
 * A board that takes no moves. Each scene has its own pieces under the same names, so it is kept apart.
 * @param {Scene} scene
 */
export function thumbnail(scene) {
  const [host, board] = [frame(), picture(scene.svg)];
  for (const { piece, at } of scene.squares) {
    if (piece) board.append(svg("use", { href: `#piece${piece}`, x: at[0], y: at[1] }));
  }
  for (const side of ["width", "height"]) board.setAttribute(side, "100%");
  board.setAttribute("aria-hidden", "true");
  host.attachShadow({ mode: "open" }).append(board);
  return host;
}

/**
 * @param {(entry: GameEntry) => unknown} edit Takes the rules of a game that is chosen.
 * @param {(games: GameEntry[]) => unknown} onList
 * @param {AbortSignal} signal
 */
export function gallery(edit, onList, signal) {
  const element = html("section", { class: "gallery", "aria-label": "Games" });
  /** @param {GameEntry} entry */
  const card = (entry) => {
    const { name, title, summary, file } = entry;
    const play = html("a", { class: "button", href: link("play", { game: name }) }, "Play");
    const change = button("Edit", () => edit(entry), { "aria-label": `Edit ${title}` });
    return html(
      "article",
      { class: "card stack" },
      frame(),
      html("h3", {}, title),
      html("small", {}, summary),
      html("div", { class: "row" }, play, file !== null && change),
    );
  };
  const draw = async () => {
    const { games } = await ask("games", {}, { signal });
    const ordered = games.toSorted((a, b) => Number(!a.file) - Number(!b.file));
    const cards = ordered.map(card);
    fill(element, cards);
    onList(games);
    for (const [at, { name }] of ordered.entries()) {
      cards[at].firstChild?.replaceWith(thumbnail(await ask("scene", { game: name }, { signal })));
    }
  };
  draw().catch((error) => signal.aborted || element.append(fault(error)));
  return element;
}
