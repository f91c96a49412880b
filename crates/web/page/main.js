// Shows the view that the address names.

import { iconButton } from "./dom.js";
import { setting } from "./parts/settings.js";
import { building } from "./parts/tables.js";
import { design } from "./views/design.js";
import { explore } from "./views/explore.js";
import { play } from "./views/play.js";
import { practice } from "./views/practice.js";
import { reduction } from "./views/reduction.js";
import { review } from "./views/review.js";
import { walks } from "./views/walks.js";
import { capitalised } from "./words.js";

/** @type {Record<string, (state: URLSearchParams, closing: AbortSignal) => HTMLElement>} */
const VIEWS = { explore, play, practice, review, design, walks, reduction };

let current = new AbortController();

function route() {
  const [, asked, query] = /^#?([^?]*)\??(.*)/s.exec(location.hash) ?? [];
  const name = Object.hasOwn(VIEWS, asked) ? asked : "explore";
  current.abort();
  current = new AbortController();
  document.title = `${capitalised(name)} · foregone`;
  for (const tab of document.querySelectorAll("nav a")) {
    tab.setAttribute("aria-current", tab.getAttribute("data-view") === name ? "page" : "false");
  }
  document
    .querySelector("main")
    ?.replaceChildren(VIEWS[name](new URLSearchParams(query), current.signal));
}

const { dataset } = document.documentElement;
dataset.theme = setting("theme") ?? "";

function switchTheme() {
  const isDark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = setting("theme", isDark ? "light" : "dark") ?? "";
}

document.querySelector("header")?.append(iconButton("theme", "Light or dark", switchTheme));
document.querySelector("#building")?.append(building.element);
addEventListener("hashchange", route);
route();
