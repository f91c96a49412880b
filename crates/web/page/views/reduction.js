// A game of geography beside the checkers position that it compiles to, played in step.

import { fileOf, record } from "../address.js";
import { Board, trailOf } from "../board/board.js";
import { bindKeys, button, field, fill, form, html } from "../dom.js";
import { Activity } from "../parts/activity.js";
import { headline, moveRows } from "../parts/analysis.js";
import { fileButton, Source } from "../parts/files.js";
import { Line } from "../parts/line.js";
import { searchSeconds } from "../parts/settings.js";
import { capitalised, counted, grouped } from "../words.js";

/** @import {MoveValue, Reduction, Scene, Upload} from "../types.js" */

const SAMPLE = "v0 v1\nv1 v2\nv2 v3\nv3 v4\nv4 v1\nv4 v5\nv5 v6\n";

/** @param {Reduction} reduction */
function summary({ winner, certified, reason, kings, core_kings, scene }) {
  const side = grouped(Math.round(scene.bounds[2] / scene.unit));
  const size = `The board is ${side} by ${side}. Of its ${grouped(kings)} kings, ${grouped(core_kings)} play the geography.`;
  if (!winner) return `The winner is unknown: ${reason}. ${size}`;
  const checkers = certified
    ? "wins the checkers: that is certified against every defence"
    : `should win the checkers${reason ? `, but that is not certified: ${reason}` : ""}`;
  return `From the start, the ${winner === "black" ? "first" : "second"} player wins the geography, and ${capitalised(winner)} ${checkers}. ${size}`;
}

/**
 * The scene with the sides named as in checkers.
 * @param {Scene} scene
 * @returns {Scene}
 */
function inColours(scene) {
  const [mover, other] = scene.to_move === scene.sides[0] ? ["black", "white"] : ["white", "black"];
  const ending =
    scene.ending &&
    `${capitalised(mover)} has no arc, so ${capitalised(other)} wins the geography.`;
  return { ...scene, sides: ["black", "white"], to_move: mover, ending };
}

/**
 * @param {URLSearchParams} state
 * @param {AbortSignal} closing
 */
export function reduction(state, closing) {
  const [source, compiling, certifying] = [
    new Source(),
    new Activity(closing),
    new Activity(closing),
  ];
  const line = new Line(() => update());
  const [graph, board] = ["Graph", "Checkers board"].map(
    (name) => new Board(name, (move) => line.extend([move])),
  );
  const [verdict, list] = [
    html("div", { class: "verdict", "aria-live": "polite" }),
    html("div", { class: "moves", tabindex: -1, role: "group", "aria-label": "Legal moves" }),
  ];
  const [account, translation] = [html("p"), html("p", { class: "reason translation" })];
  /** @type {Upload} */
  let file = (source.file = fileOf(state) ?? { text: SAMPLE });
  /** @type {Map<string, Reduction>} The last few, by their lines. */
  let seen = new Map();
  let shownPly = 0;
  /** Counts the updates, so that one that is overtaken ends. */
  let latest = 0;

  /** @param {string[]} moves */
  const compile = async (moves) => {
    const key = JSON.stringify(moves);
    const found =
      seen.get(key) ??
      (await compiling.run("Compiling", "reduce", {
        file,
        line: moves,
        scene: true,
        time: searchSeconds() + 5,
      }));
    if (found) seen = new Map([...seen].slice(-3)).set(key, found);
    return found;
  };
  /** @param {boolean} [isNewGraph] */
  const update = async (isNewGraph = false) => {
    const [turn, { played, ply }] = [++latest, line];
    compiling.stop();
    for (const it of [graph, board]) it.freeze();
    line.draw();
    // The list waits without its moves, and keeps the focus for the next ones.
    if (list.contains(document.activeElement)) list.focus({ preventScroll: true });
    fill(list, []);
    const earlier = ply > 0 ? await compile(played.slice(0, -1)) : undefined;
    const found = ply > 0 && !earlier ? undefined : await compile(played);
    if (turn !== latest || closing.aborted) return;
    element.classList.toggle("stale", !found);
    // The text is kept even if it is refused, and the boards of another graph are not.
    element.classList.toggle("refused", !found && seen.size === 0);
    if (found || isNewGraph)
      record("reduction", { move: played, text: file.text, base64: file.base64 }, isNewGraph);
    if (!found) return;
    const geography = inColours(found.geography);
    graph.show(geography);
    board.show(
      found.scene,
      earlier && trailOf(earlier.scene, played[ply - 1]),
      ply === shownPly + 1,
    );
    shownPly = ply;
    account.textContent ||= summary(found);
    const jumps = found.line?.map((move) => move.replace(/x.*x/, "x…x")) ?? [];
    translation.textContent =
      jumps.length > 0
        ? `In checkers, ${counted(jumps.length, "capture")}: ${jumps.join(" ")}`
        : "Move on either side, and the other follows. Drag the board to pan, and scroll or pinch to zoom.";
    fill(verdict, [headline(geography)]);
    const solution = await compiling.run("Searching", "solve", {
      game: "geography:graph",
      file,
      position: geography.position,
      time: searchSeconds(),
    });
    if (turn !== latest) return;
    // The lengths are those of the geography, and say nothing of the checkers.
    /** @type {MoveValue[]} */
    const values =
      solution?.moves.map(({ move, value }) => ({ move, value })) ??
      geography.legal_moves.map((move) => ({ move, value: "unknown" }));
    for (const it of [graph, board]) it.showValues(values);
    fill(verdict, [
      headline(geography, solution && { ...solution, plies: null, plies_at_most: undefined }),
    ]);
    fill(
      list,
      moveRows(
        values,
        (move) => line.extend([move]),
        (move) => [graph, board].forEach((it) => it.stress(move)),
      ),
    );
    if (document.activeElement === list)
      list.querySelector("button")?.focus({ preventScroll: true });
  };
  const begin = () => {
    [file, seen, account.textContent, shownPly] = [source.file, new Map(), "", 0];
    Object.assign(line, { moves: [], ply: 0 });
    certifying.stop();
    return update(true);
  };
  const certify = async () => {
    const found = await certifying.run("Checking every defence", "reduce", { file, certify: true });
    const [shown] = seen.values();
    if (found && shown) account.textContent = summary({ ...found, scene: shown.scene });
  };

  const element = html("div", { class: "reduction" });
  const open = fileButton(
    "Open a file",
    { target: element, faults: compiling.element },
    (opened) => {
      source.file = opened;
      return begin();
    },
  );
  const editor = form(
    begin,
    { class: "card stack editor" },
    field("Graph: an arc on each line, or DOT", source.area),
    html("div", { class: "row" }, html("button", { class: "primary" }, "Compile"), open),
    compiling.element,
  );
  const values = html(
    "section",
    { class: "card values" },
    verdict,
    list,
    html("div", { class: "played" }, line.list, html("div", { class: "steps" }, ...line.buttons)),
  );
  const details = html(
    "div",
    { class: "stack details" },
    account,
    translation,
    html("span", {}, button("Certify the winner", certify)),
    certifying.element,
  );
  fill(element, [
    html("div", { class: "stack side" }, editor, values),
    graph.element,
    html("div", { class: "stack main" }, board.element, details),
  ]);
  bindKeys(element, line.keys, closing);
  Object.assign(line, { moves: state.getAll("move"), ply: state.getAll("move").length });
  update();
  return element;
}
