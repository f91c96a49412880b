// A piece that moves at random: the heat map of its means, and the distribution of one walk.

import { record } from "../address.js";
import { about } from "../api.js";
import { ARROW_KEYS, cheapest, stepCost } from "../board/geometry.js";
import {
  button,
  field,
  fill,
  form,
  html,
  picture,
  select,
  svg,
  textInput,
  toggle,
} from "../dom.js";
import { Activity } from "../parts/activity.js";
import { capitalised, grouped } from "../words.js";

/** @import {Passage, Point, Quantity} from "../types.js" */

/** @param {Quantity | null | undefined} quantity */
function figure(quantity) {
  if (!quantity) return "unknown";
  return quantity.approx?.toLocaleString("en", { maximumSignificantDigits: 7 }) ?? "infinite";
}

/** @param {Passage} passage */
function facts(passage) {
  const { from, to, probability, mean, variance, mean_given_arrival, quantiles, reason } = passage;
  const event = String(to) === from ? `to return to ${from}` : `from ${from} to ${to.join(" or ")}`;
  const isInfinite = mean?.approx === null;
  const title = !mean
    ? "Unknown"
    : !isInfinite
      ? `${figure(mean)} moves`
      : probability?.exact === "0"
        ? "Never arrives"
        : "May never arrive";
  const within = (/** @type {string} */ chance) =>
    quantiles?.[chance] ? `${grouped(quantiles[chance])} moves` : undefined;
  const rows = Object.entries({
    "Exact mean": mean?.exact?.includes("/") && mean.exact.length < 22 ? mean.exact : undefined,
    "Chance of arrival": figure(probability),
    "Mean of those that arrive":
      isInfinite && mean_given_arrival ? figure(mean_given_arrival) : undefined,
    "Standard deviation": variance?.approx
      ? figure({ exact: null, approx: Math.sqrt(variance.approx) })
      : undefined,
    "Half arrive within": within("0.5"),
    "Nine in ten within": within("0.9"),
  }).flatMap(([name, value]) => (value ? [html("dt", {}, name), html("dd", {}, value)] : []));
  return [
    html(
      "div",
      { class: "headline" },
      html("h2", {}, title),
      html("small", {}, `${isInfinite ? "" : "on average, "}${event}`),
    ),
    reason && html("p", { class: "reason" }, `${capitalised(reason)}.`),
    isInfinite && passage.explanation && html("p", { class: "reason" }, passage.explanation),
    html("dl", {}, ...rows),
  ];
}

/**
 * @param {Element} tile
 * @returns {Point}
 */
function centre(tile) {
  const [x, y, width] = ["x", "y", "width"].map((name) => Number(tile.getAttribute(name)));
  return [x + width / 2, y + width / 2];
}

/**
 * Whether two names are of one square. `h8` is also `8,8`, which is how a wide board names it.
 * @param {string} one
 * @param {string} other
 */
function isSameSquare(one, other) {
  const numbered = (/** @type {string} */ name) =>
    name.trim().replace(/^[a-z](?=\d+$)/i, (file) => `${parseInt(file, 36) - 9},`);
  return numbered(one) === numbered(other);
}

/** A heat map whose squares can be pressed. */
class HeatMap {
  element = html("div", { class: "card picture heat" });

  /** @param {(square: string) => unknown} press */
  constructor(press) {
    const pressed = (/** @type {Event} */ { target }) =>
      target instanceof SVGElement && target.dataset.state && press(target.dataset.state);
    this.element.addEventListener("click", pressed);
    this.element.addEventListener("keydown", (event) => {
      const [direction, tile] = [ARROW_KEYS[event.key], event.target];
      if (direction && tile instanceof Element)
        cheapest(this.#tiles(), (it) => stepCost(centre(tile), centre(it), direction))?.focus();
      else if (event.key === "Enter" || event.key === " ") pressed(event);
      else return;
      event.preventDefault();
    });
  }

  #tiles() {
    return [...this.element.querySelectorAll("rect")].filter((it) => it.dataset.state);
  }

  /**
   * @param {string} markup
   * @param {string} start
   */
  show(markup, start) {
    const focused = this.#tiles().find((it) => it === document.activeElement)?.dataset.state;
    const map = picture(markup);
    map.setAttribute("role", "group");
    fill(this.element, [map]);
    const tiles = this.#tiles();
    const home = tiles.find((it) => isSameSquare(it.dataset.state ?? "", start));
    for (const tile of tiles) {
      tile.setAttribute("role", "button");
      tile.setAttribute("aria-label", tile.dataset.state ?? "");
      tile.setAttribute("tabindex", tile === (home ?? tiles[0]) ? "0" : "-1");
    }
    if (home)
      map.append(
        svg("circle", {
          class: "start",
          cx: centre(home)[0],
          cy: centre(home)[1],
          r: 0.46 * Number(home.getAttribute("width")),
        }),
      );
    tiles.find((it) => it.dataset.state === focused)?.focus({ preventScroll: true });
  }
}

/**
 * @param {URLSearchParams} state
 * @param {AbortSignal} closing
 */
export function walks(state, closing) {
  const usual = { piece: "knight", board: "8x8", from: "a1", to: "", blocked: "" };
  const inputs = Object.fromEntries(
    Object.entries(usual).map(([name, value]) => [
      name,
      textInput({ value: state.get(name) ?? value }),
    ]),
  );
  const { piece, board, from, to, blocked } = inputs;
  [piece.placeholder, to.placeholder, blocked.placeholder] = [
    "leaper:1,4 or knight+king",
    "back to the start",
    "none",
  ];
  let shownBoard = board.value;
  let wraps = state.has("wrap");
  const isNamed = about.walk_pieces.includes(piece.value);
  const named = select(
    [...about.walk_pieces, ""].map((name) => [name, capitalised(name) || "Another…"]),
    isNamed ? piece.value : "",
  );
  const custom = field("Its moves", piece);
  custom.hidden = isNamed;
  const tool = select(
    [
      ["blocked", "blocks or clears it"],
      ["to", "adds or removes a target"],
      ["from", "starts the walk there"],
    ],
    "blocked",
  );
  const [activity, answer] = [
    new Activity(closing),
    html("div", { class: "verdict", "aria-live": "polite" }),
  ];
  const rules = html("p", { class: "rules" });
  const plot = html("div", { class: "picture plot" });

  /** @param {HTMLInputElement} input */
  const squares = (input) =>
    input.value
      .toLowerCase()
      .split(/[\s;]+|(?<=[a-z]\d+),|,(?=\s*[a-z])/)
      .filter(Boolean);
  const update = async () => {
    record("walks", {
      ...Object.fromEntries(Object.entries(inputs).map(([name, it]) => [name, it.value])),
      wrap: wraps ? "" : undefined,
    });
    const request = {
      piece: piece.value,
      board: board.value,
      wrap: wraps,
      blocked: squares(blocked),
      to: squares(to),
      picture: true,
    };
    element.classList.add("stale");
    // A refusal must not stand beside the pictures of another board.
    if (board.value !== shownBoard)
      for (const it of [map.element, rules, answer, plot]) fill(it, []);
    shownBoard = board.value;
    const table = await activity.run("Finding every square's mean", "walk", {
      ...request,
      all: true,
      mean_only: true,
    });
    if (!table) return;
    rules.textContent = table.rules;
    if (table.picture) map.show(table.picture, from.value);
    else
      fill(map.element, [
        html("p", { class: "reason" }, `The heat map is unknown: ${table.reason}.`),
      ]);
    const passage = await activity.run("Finding the distribution", "walk", {
      ...request,
      from: from.value,
    });
    if (!passage) return;
    fill(answer, facts(passage));
    fill(plot, [passage.probability?.exact !== "0" && passage.picture && picture(passage.picture)]);
    element.classList.remove("stale");
  };
  activity.onCancel = () => fill(activity.element, [button("Try again", update)]);
  const map = new HeatMap((square) => {
    const input = inputs[tool.value];
    /** @param {HTMLInputElement} list */
    const without = (list) => squares(list).filter((it) => !isSameSquare(it, square));
    const isThere = squares(input).some((it) => isSameSquare(it, square));
    if (input === blocked && isSameSquare(from.value, square)) {
      return fill(activity.element, [
        html(
          "p",
          { class: "note" },
          `The walk starts on ${square}. Start it elsewhere before you block that.`,
        ),
      ]);
    }
    if (input !== from) to.value = without(to).join(" ");
    blocked.value = without(blocked).join(" ");
    input.value =
      input === from ? square : [...without(input), ...(isThere ? [] : [square])].join(" ");
    return update();
  });
  named.addEventListener("change", () => {
    [piece.value, custom.hidden] = [named.value || "leaper:1,4", named.value !== ""];
    update();
  });
  for (const input of Object.values(inputs)) input.addEventListener("change", update);
  const wrap = toggle("Join opposite edges", wraps, (isOn) => {
    wraps = isOn;
    update();
  });
  const clear = button("Clear the blocks", () => {
    blocked.value = "";
    update();
  });
  const controls = form(
    update,
    { class: "card stack" },
    html(
      "div",
      { class: "row pair" },
      field("Piece", named),
      field("Board", board),
      field("Start", from),
      field("Targets", to),
    ),
    custom,
    html("div", { class: "row pair" }, field("Blocked", blocked), field("Pressing a square", tool)),
    html("div", { class: "row spread" }, wrap, clear),
  );
  const panel = html(
    "div",
    { class: "stack" },
    controls,
    activity.element,
    html("section", { class: "card values" }, answer, plot),
  );
  const element = html(
    "div",
    { class: "halves" },
    html("div", { class: "stack" }, map.element, rules),
    panel,
  );
  update();
  return element;
}
