// Shows every move's value, for either side to play.

import { button, html } from "../dom.js";
import { Room } from "../parts/room.js";
import { timeChooser } from "../parts/settings.js";

const STEP_MILLISECONDS = 650;

/**
 * @param {URLSearchParams} state
 * @param {AbortSignal} closing
 */
export function explore(state, closing) {
  const room = new Room("explore", closing);
  const { desk, analysis } = room;
  /** @type {number | undefined} The ply that the best line goes to next, while it is followed. */
  let awaited;

  /** @param {number | undefined} ply */
  const expect = (ply) => {
    awaited = ply;
    drawButton();
  };
  const drawButton = () => {
    const isIdle = awaited === undefined;
    follow.textContent = isIdle ? "Follow the best line" : "Stop";
    follow.setAttribute("aria-disabled", String(isIdle && !analysis.solution?.line.length));
  };
  const playBest = () => {
    const [best] = analysis.solution?.line ?? [];
    if (best !== undefined) desk.line.extend([best]);
  };
  const startOrStop = () => {
    const moves = analysis.solution?.line ?? [];
    if (awaited !== undefined || moves.length === 0) return expect(undefined);
    expect(desk.line.ply + 1);
    desk.line.extend(moves, 1);
    desk.board.reveal();
  };
  const follow = button("Follow the best line", startOrStop, {
    title: "L follows it, and B plays one move of it",
  });

  desk.addEventListener("arrive", async () => {
    const { scene, line } = desk;
    if (line.ply !== awaited || line.ply === line.moves.length) expect(undefined);
    setTimeout(() => {
      if (scene !== desk.scene || awaited === undefined || closing.aborted || desk.board.onPlace)
        return;
      expect(line.ply + 1);
      line.go(line.ply + 1);
    }, STEP_MILLISECONDS);
    await analysis.update();
    drawButton();
  });
  const footer = html(
    "div",
    { class: "row footer" },
    follow,
    timeChooser(() => analysis.retry()),
  );
  return room.open(state, { top: [], bottom: [footer], keys: { b: playBest, l: startOrStop } });
}
