// Offers to build tables, and builds them. A build goes on while the user looks at other things.

import { about, ask } from "../api.js";
import { button, fill, html } from "../dom.js";
import { counted, disk, duration } from "../words.js";
import { Activity } from "./activity.js";

/** @import {GameName, Plan, Subject} from "../types.js" */

/** The longest build that is offered for one position, and for helping a search. */
const MOST_SECONDS = Math.min(1800, about.most_seconds);
const MOST_HELPING_SECONDS = Math.min(15, about.most_seconds);

export const building = new Activity();
/** Sends `change` when a build starts or ends. */
export const builds = new EventTarget();
/** @type {Set<string | null>} The commands of the offers that were turned down. */
const declined = new Set();

building.onCancel = () => {
  const close = button("Close", () => building.stop());
  const text = html("span", {}, "The build was cancelled. The tables that it finished are kept.");
  fill(building.element, [html("div", { class: "working", role: "status" }, text, close)]);
};

/** @param {object} request */
async function build(request) {
  const built = building.run("Building tables", "tables/build", request);
  builds.dispatchEvent(new Event("change"));
  await built;
  builds.dispatchEvent(new Event("change"));
}

/**
 * The plan, unless it is refused or beyond the limits.
 * @param {object} request
 * @param {number} mostSeconds
 */
async function affordable(request, mostSeconds) {
  // Not every game has every kind of table, and an offer is only a help.
  const plan = await ask("tables/plan", request).catch(() => undefined);
  if (!plan) return undefined;
  const { command, seconds, memory_bytes } = plan.estimate;
  return command && seconds <= mostSeconds && memory_bytes <= about.most_memory_bytes
    ? plan
    : undefined;
}

/** A question that comes before any table is written. */
export class Offer {
  element = html("div");
  #turn = 0;

  withdraw() {
    this.#turn += 1;
    fill(this.element, []);
  }

  /**
   * Offers the cheapest tables that settle a position, or else small ones that help a search.
   * @param {GameName} game
   * @param {Subject} [subject]
   * @param {boolean} [isDecided] Whether every value is known, so that only lengths are missing.
   */
  async make({ game, file }, subject, isDecided = false) {
    const turn = ++this.#turn;
    /** @type {[object, number, string][][]} Of each list the cheapest is offered, if any will do. */
    const lists = [5, 4, 3].flatMap((pieces) =>
      [false, true].map((wdl) => [
        [
          { game, file, pieces, wdl },
          MOST_HELPING_SECONDS,
          `Tables of up to ${pieces} pieces would help the search.`,
        ],
      ]),
    );
    if (subject) {
      lists.unshift([[subject, MOST_SECONDS, "Tables would make every value here exact."]]);
      if (isDecided) lists.length = 1;
      else lists[0].push([{ ...subject, wdl: true }, MOST_SECONDS, "Tables would settle this."]);
    }
    for (const list of lists) {
      const offers = [];
      for (const [request, mostSeconds, lead] of list) {
        const plan = building.isBusy ? undefined : await affordable(request, mostSeconds);
        if (plan) offers.push({ request, plan, lead });
      }
      if (turn !== this.#turn) return;
      const [first] = offers.sort((a, b) => a.plan.estimate.seconds - b.plan.estimate.seconds);
      if (first) return this.#show(first.request, first.plan, first.lead);
    }
    this.withdraw();
  }

  /**
   * @param {object} request
   * @param {Plan} plan
   * @param {string} lead
   */
  #show(request, { jobs, estimate, folder }, lead) {
    if (jobs.length === 0 || declined.has(estimate.command)) return this.withdraw();
    const tables = counted(jobs.flatMap((job) => job.tables).length, "table");
    // The button goes, and the keyboard's focus must not go with it.
    const close = () => {
      const card = this.element.parentElement;
      card?.setAttribute("tabindex", "-1");
      card?.focus({ preventScroll: true });
      this.withdraw();
    };
    const decline = () => {
      declined.add(estimate.command);
      close();
    };
    const accept = () => {
      close();
      return build(request);
    };
    fill(this.element, [
      html(
        "section",
        { class: "note offer", "aria-label": "Build tables?" },
        html("strong", {}, lead),
        html(
          "p",
          { title: folder },
          `Building ${tables} takes ${duration(estimate.seconds)} and ${disk(estimate.disk_bytes)} of disk.`,
        ),
        html(
          "div",
          { class: "row" },
          button("Build", accept, { class: "primary" }),
          button("Not now", decline),
        ),
      ),
    ]);
  }
}
