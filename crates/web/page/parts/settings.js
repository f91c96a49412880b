// Choices that outlast the page.

import { about } from "../api.js";
import { html, select } from "../dom.js";

/**
 * @param {string} name
 * @param {string} [value]
 */
export function setting(name, value) {
  try {
    if (value !== undefined) localStorage.setItem(name, value);
    return localStorage.getItem(name);
  } catch {
    // A browser may keep nothing.
    return value ?? null;
  }
}

let seconds = Number(setting("seconds")) || 2;

/** The time for each position. */
export const searchSeconds = () => Math.min(seconds, about.most_seconds);

/** @param {() => unknown} onChange */
export function timeChooser(onChange) {
  const chooser = select(
    [
      ["2", "2 s"],
      ["10", "10 s"],
      ["60", "1 min"],
      ["600", "10 min"],
    ],
    String(seconds),
  );
  chooser.addEventListener("change", () => {
    seconds = Number(setting("seconds", chooser.value));
    onChange();
  });
  return html("label", { class: "toggle" }, "Search for", chooser);
}
