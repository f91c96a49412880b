// Chooses the game: a built-in one, an example, or one from a file.

import { about } from "../api.js";
import { button, field, fill, form, html, refill, select, textInput, toggle } from "../dom.js";
import { capitalised } from "../words.js";
import { fileButton, Source } from "./files.js";

/** @import {Scene, Subject} from "../types.js" */
/** @import {Desk} from "./desk.js" */

/** @type {Record<string, Subject>} Positions are as the server writes them, so that they are recognised. */
export const EXAMPLES = {
  "First Position": { game: "checkers", position: "W:WK23,K27:B12,K28" },
  "Three kings against one": { game: "international", position: "W:WK46,K47,K48:BK5" },
  "Queen against rook": { game: "chess", position: "8/8/8/8/2r5/8/2k5/K6Q w - -" },
  "The Saavedra position": { game: "chess", position: "8/8/1KP5/3r4/8/8/8/k7 w - -" },
  "Connect Four on 5x4": { game: "connect4:5x4" },
  "Misère tic-tac-toe": { game: "tictactoe,misere" },
};

/** @type {Record<string, string>} */
const TITLES = { tictactoe: "Tic-tac-toe", connect4: "Connect Four", boxes: "Dots and Boxes" };

/** @param {string} game */
const titleOf = (game) => TITLES[game] ?? capitalised(game);

/**
 * A game in words, such as `Checkers on 6x6, flying kings`.
 * @param {Scene} scene
 */
function inWords({ short_name, rules }) {
  const [name, ...options] = short_name.split(",");
  const [base, size] = name.split(":");
  // The rules of a file start with its title.
  if (!about.games.includes(base)) return /^.*? on \d+x\d+|^[^:]*/.exec(rules)?.[0] ?? name;
  const spoken = options.map((it) =>
    it
      .replace(/^draws=.*/, "with a drawing rule")
      .replace("=yes", "")
      .replace(/(.*)=no$/, "no $1")
      .replace(/[_=]/g, " "),
  );
  return [titleOf(base) + (size ? ` on ${size}` : ""), ...spoken].join(", ");
}

/** @type {Record<string, [label: string, name: string, sample?: string]>} */
const KINDS = {
  name: ["A built-in game, with a size or options", "checkers:6x6"],
  rules: [
    "A rules file",
    "rules.toml",
    'title = "Vanishing tic-tac-toe"\nboard = "3x3"\nline = 3\nsupply = 3\nthen = "vanish"\n',
  ],
  graph: ["A token on a graph", "graph:arcs", "a b\na c\nb c\nc d\n"],
  geography: ["Geography", "geography:arcs", "Norway\nYemen\nNepal\nLaos\nSpain\nSweden\n"],
};

/** @param {Desk} desk */
function customGame(desk) {
  const [dialog, faults, source] = [
    html("dialog", { "aria-label": "Another game" }),
    html("div"),
    new Source(),
  ];
  const kind = select(
    Object.entries(KINDS).map(([key, [label]]) => [key, label]),
    "name",
  );
  const name = textInput({ required: true });
  const open = fileButton("Open a file", { target: dialog, faults }, (file) => {
    if (kind.value === "name") choose(/\.toml/i.test(file.name ?? "") ? "rules" : "graph");
    source.file = file;
  });
  const contents = html("div", { class: "stack" }, field("File", source.area), open);
  /** @param {string} key */
  const choose = (key) => {
    [kind.value, name.value, source.file] = [key, KINDS[key][1], { text: KINDS[key][2] }];
    contents.hidden = key === "name";
  };
  kind.addEventListener("change", () => choose(kind.value));
  const submit = async () => {
    const subject = { game: name.value, file: contents.hidden ? undefined : source.file };
    if (await desk.open(subject, 0, faults)) dialog.close();
  };
  const actions = html(
    "div",
    { class: "row" },
    html("button", { class: "primary" }, "Open"),
    button("Cancel", () => dialog.close()),
  );
  dialog.append(
    form(
      submit,
      { class: "stack" },
      html("h2", {}, "Another game"),
      field("Kind", kind),
      field("Name and options", name),
      contents,
      faults,
      actions,
    ),
  );
  const show = () => {
    const { game, file } = desk.game;
    choose(file ? (/^(graph|geography):/.exec(game)?.[1] ?? "rules") : "name");
    if (file) source.file = file;
    name.value = game || name.value;
    fill(faults, []);
    dialog.showModal();
  };
  return [button("Other…", show, { title: "A size, options, or a game from a file" }), dialog];
}

/** The games that have an official drawing rule. */
const HAS_RULE = /^(checkers|english|international|russian|brazilian|chess)\b(?!.*draw_after=[^n])/;

/**
 * A switch that opens the same line with the game's drawing rule, or without it.
 * @param {Desk} desk
 */
function ruleSwitch(desk) {
  const place = html("div", { class: "row" });
  desk.addEventListener("open", () => {
    const name = desk.opening?.short_name ?? "";
    const plain = name.replace(/,draws=\w+/, "");
    const change = async (/** @type {boolean} */ isOn) => {
      const { start, line } = desk;
      const game = isOn ? `${plain},draws=official` : plain;
      if (!(await desk.open({ game, position: start, moves: line.played }))) draw();
    };
    const draw = () =>
      refill(place, [
        !desk.game.file &&
          HAS_RULE.test(name) &&
          toggle("Official drawing rule", name !== plain, change),
      ]);
    draw();
  });
  return place;
}

/** @param {Desk} desk */
export function picker(desk) {
  const chooser = html("select", { "aria-label": "Game" });
  const draw = () => {
    const { start, opening } = desk;
    const game = (!desk.game.file && opening?.short_name) || desk.game.game;
    const isBuiltIn = about.games.includes(game);
    const example = Object.keys(EXAMPLES).find(
      (it) => [game, desk.game.game].includes(EXAMPLES[it].game) && EXAMPLES[it].position === start,
    );
    // A game is chosen only at its usual start, so that choosing it can lead back there.
    const chosen = example ?? (isBuiltIn && start === undefined ? game : undefined);
    const other = (opening ? inWords(opening) : "") + (start ? ", from a position" : "");
    /**
     * @param {string} value
     * @param {string} label
     */
    const option = (value, label) => html("option", { value, selected: value === chosen }, label);
    fill(chooser, [
      !chosen && html("option", { selected: true, disabled: true }, other),
      html("optgroup", { label: "Games" }, ...about.games.map((it) => option(it, titleOf(it)))),
      html("optgroup", { label: "Examples" }, ...Object.keys(EXAMPLES).map((it) => option(it, it))),
    ]);
  };
  chooser.addEventListener("change", () =>
    desk.open(EXAMPLES[chooser.value] ?? { game: chooser.value }),
  );
  desk.addEventListener("open", draw);
  draw();
  const row = html("div", { class: "row picker" }, chooser, ...customGame(desk));
  return html("div", { class: "stack choice" }, row, ruleSwitch(desk));
}
