// An editor that solves rules as they are typed, under a gallery of games to start from.

import { link, record } from "../address.js";
import { ask } from "../api.js";
import { button, field, fill, html, textInput } from "../dom.js";
import { Activity, fault } from "../parts/activity.js";
import { headline } from "../parts/analysis.js";
import { gallery, thumbnail } from "../parts/gallery.js";
import { searchSeconds, timeChooser } from "../parts/settings.js";
import { capitalised, counted, grouped } from "../words.js";

/** @import {GameEntry, Scene, Study} from "../types.js" */

const PAUSE_MILLISECONDS = 350;
const MOST_MOVES = 12;
/** A study shares its time among a search, a listing and samples. */
const STUDY_TURNS = 3;

/** @param {number} share */
const percent = (share) => `${(100 * share).toFixed(1)}%`;

/** @param {Study} study */
function figures(study) {
  const { random_play: play, keeping_moves: keeping, trap } = study;
  const [about, random] = [study.is_sampled, play.sampled_games].map((it) => (it ? "≈ " : ""));
  const listed = keeping.slice(0, MOST_MOVES).join(" ") + (keeping.length > MOST_MOVES ? " …" : "");
  const least = study.unknown_moves.length > 0 ? "at least " : "";
  const results = [
    `${percent(play.win)} won`,
    `${percent(play.draw)} drawn`,
    `${percent(play.loss)} lost`,
    ...(play.endless > 0 ? [`${percent(play.endless)} endless`] : []),
  ];
  const rows = {
    "First moves that keep it":
      ["win", "draw"].includes(study.value) &&
      `${least}${keeping.length} of ${study.first_moves}: ${listed}`,
    Positions: study.positions
      ? BigInt(study.positions).toLocaleString("en")
      : study.estimated_positions && `≈ ${study.estimated_positions.toPrecision(2)}`,
    "Moves in a position": study.branching && about + study.branching.toFixed(1),
    "A move matters in": study.critical_share !== null && about + percent(study.critical_share),
    "Random play": random + results.join(", "),
    "A random game lasts": play.length && `${random}${play.length.toFixed(1)} plies`,
    [study.is_sampled ? "Deepest trap seen" : "Deepest trap"]:
      trap && `${trap.move} throws away a ${trap.before}, and loses in ${grouped(trap.plies)}`,
  };
  const cells = Object.entries(rows).flatMap(([label, figure]) =>
    figure ? [html("dt", {}, label), html("dd", {}, figure)] : [],
  );
  const sample = play.sampled_games && counted(play.sampled_games, "random game");
  return [
    study.reason && html("p", { class: "reason" }, `${capitalised(study.reason)}.`),
    html("dl", { class: "study" }, ...cells),
    !!sample && html("small", {}, `≈ marks an estimate, from ${sample}.`),
  ];
}

/**
 * @param {URLSearchParams} state
 * @param {AbortSignal} closing
 */
export function design(state, closing) {
  const text = html("textarea", { rows: 20, spellcheck: "false", wrap: "off" });
  const options = textInput({ placeholder: "such as 4x4" });
  const [faults, answer] = [html("div"), html("div", { class: "stack" })];
  const [board, activity] = [html("div", { class: "preview" }), new Activity(closing)];
  let [turn, timer] = [0, 0];

  const subject = () => ({
    game: ["rules.toml", options.value.trim().replace(/^[:,]/, "")].filter(Boolean).join(","),
    file: { text: text.value },
  });
  /**
   * @param {Scene} scene
   * @param {Study} [study]
   */
  const show = (scene, study) => {
    const address = { game: subject().game, text: text.value };
    /** @type {(view: string, label: string, move?: string[]) => HTMLElement} */
    const to = (view, label, move) =>
      html("a", { class: "button", href: link(view, { ...address, move }) }, label);
    const trap = study?.trap && to("explore", "See the trap", study.trap.line);
    fill(answer, [
      headline(scene, study && { ...study, moves: [], line: [] }),
      ...(study ? figures(study) : []),
      html("div", { class: "row" }, to("explore", "Explore it"), to("play", "Play it"), trap),
    ]);
  };
  const solve = async () => {
    const [own, request] = [++turn, subject()];
    activity.stop();
    try {
      const scene = await ask("scene", request, { signal: closing });
      if (own !== turn) return;
      record("design", { options: options.value || undefined, text: text.value });
      fill(faults, []);
      fill(board, [thumbnail(scene)]);
      result.classList.remove("stale");
      show(scene);
      const time = STUDY_TURNS * searchSeconds();
      const study = await activity.run("Studying", "study", { ...request, time });
      if (study && own === turn) show(scene, study);
    } catch (error) {
      if (own !== turn || closing.aborted) return;
      record("design", { options: options.value || undefined, text: text.value });
      fill(faults, [fault(error)]);
      result.classList.add("stale");
    }
  };
  /** @param {GameEntry} entry */
  const load = ({ file }) => {
    [text.value, options.value] = [file ?? "", ""];
    editor.scrollIntoView({ block: "nearest" });
    return solve();
  };
  const save = () => {
    const href = URL.createObjectURL(new Blob([text.value], { type: "application/toml" }));
    html("a", { href, download: "rules.toml" }).click();
    URL.revokeObjectURL(href);
  };
  for (const input of [text, options]) {
    input.addEventListener("input", () => {
      turn += 1;
      clearTimeout(timer);
      result.classList.add("stale");
      timer = setTimeout(() => closing.aborted || solve(), PAUSE_MILLISECONDS);
    });
  }
  const editor = html(
    "section",
    { class: "card stack" },
    field("Rules", text),
    faults,
    html(
      "div",
      { class: "row ends spread" },
      field("Size and options", options),
      timeChooser(solve),
      button("Save", save),
    ),
  );
  const result = html("section", { class: "card stack" }, board, answer, activity.element);
  const given = state.get("text");
  [text.value, options.value] = [given ?? "", state.get("options") ?? ""];
  /** @param {GameEntry[]} games */
  const start = (games) => {
    const usual = games.find((it) => it.name === "hexapawn");
    if (usual && given === null && turn === 0) load(usual);
  };
  if (given !== null) solve();
  return html("div", { class: "design" }, editor, result, gallery(load, start, closing));
}
