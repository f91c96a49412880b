// Keeps a view's state after the # of the address, so that the address can be shared.

/** @import {Upload} from "./types.js" */

/** @typedef {Record<string, string | string[] | undefined>} State */

/**
 * @param {string} view
 * @param {State} state
 */
export function link(view, state) {
  const pairs = Object.entries(state).flatMap(([name, value]) =>
    [value ?? []].flat().map((it) => [name, it]),
  );
  // These marks are safe here, and keep a FEN readable.
  const query = String(new URLSearchParams(pairs)).replace(/%(3A|2C|2F)/g, decodeURIComponent);
  return `#${view}?${query}`;
}

/**
 * Points a view's tab at a state.
 * @param {string} view
 * @param {State} state
 */
export function remember(view, state) {
  document.querySelector(`nav [data-view=${view}]`)?.setAttribute("href", link(view, state));
}

/**
 * Makes a state the address.
 * @param {string} view
 * @param {State} state
 * @param {boolean} [isNewPage] Whether the browser's Back button should return to the last state.
 */
export function record(view, state, isNewPage = false) {
  remember(view, state);
  try {
    const address = link(view, state);
    if (isNewPage && address !== location.hash) history.pushState(null, "", address);
    else history.replaceState(null, "", address);
  } catch {
    // Some browsers refuse very many changes in a short time. The next one catches up.
  }
}

/**
 * @param {URLSearchParams} state
 * @returns {Upload | undefined}
 */
export function fileOf(state) {
  const [text, base64] = [state.get("text"), state.get("base64")];
  return text !== null ? { text } : base64 !== null ? { base64 } : undefined;
}
