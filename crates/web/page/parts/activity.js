import { ask } from "../api.js";
import { button, fill, html } from "../dom.js";
import { capitalised, duration } from "../words.js";

/** @import {Progress, Routes} from "../types.js" */

/** Work that is quicker than this needs no display. */
const LEAST_MILLISECONDS = 250;

/**
 * A refusal: its cause, the place in the user's text, and the fix.
 * @param {unknown} error
 */
export function fault(error) {
  const [lead, fix] = (error instanceof Error ? error.message : String(error)).split("\nhelp: ");
  const [cause, ...place] = lead.split("\n");
  return html(
    "div",
    { class: "note fault", role: "alert" },
    html("strong", {}, /^[a-z]+ /.test(cause) ? capitalised(cause) : cause),
    place.length > 0 && html("pre", {}, place.map((line) => line.slice(4)).join("\n")),
    fix && html("p", {}, capitalised(fix)),
  );
}

/** One job at a time, with its progress, its Cancel button and its refusal. */
export class Activity {
  element = html("div", { class: "activity" });
  /** @type {AbortController | undefined} */
  #running;
  /** @type {(() => unknown) | undefined} */
  onCancel;

  /** @param {AbortSignal} [closing] Ends any job, and all later ones. */
  constructor(closing) {
    this.closing = closing;
    closing?.addEventListener("abort", () => this.stop());
  }

  get isBusy() {
    return this.#running !== undefined;
  }

  stop() {
    this.#running?.abort();
    this.#running = undefined;
    fill(this.element, []);
  }

  /**
   * The answer, or nothing if the job is refused, cancelled, or replaced by another.
   * @template {keyof Routes} R
   * @param {string} title
   * @param {R} route
   * @param {object} request
   */
  async run(title, route, request) {
    this.stop();
    if (this.closing?.aborted) return undefined;
    const running = (this.#running = new AbortController());
    const [bar, detail] = [html("progress", { "aria-label": title }), html("small")];
    const cancel = button("Cancel", () => {
      this.stop();
      this.onCancel?.();
    });
    const display = html(
      "div",
      { class: "working" },
      html("div", {}, html("span", {}, title), detail, bar),
      cancel,
    );
    const timer = setTimeout(
      () => running.signal.aborted || fill(this.element, [display]),
      LEAST_MILLISECONDS,
    );
    /** @param {Progress} progress */
    const onProgress = ({ task, fraction, seconds_left }) => {
      if (fraction) bar.value = fraction;
      else bar.removeAttribute("value");
      const news = task.replace(`${title.toLowerCase()}: `, "");
      detail.textContent =
        fraction && seconds_left ? `${news}, ${duration(seconds_left)} left` : news;
    };
    try {
      const answer = await ask(route, request, { signal: running.signal, onProgress });
      running.signal.throwIfAborted();
      this.stop();
      return answer;
    } catch (error) {
      if (!running.signal.aborted) {
        this.stop();
        fill(this.element, [fault(error)]);
      }
      return undefined;
    } finally {
      clearTimeout(timer);
    }
  }
}
