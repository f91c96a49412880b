// Steps through the games of a PDN, PGN or EPD file, and finds their mistakes.

import { link } from "../address.js";
import { bindKeys, button, field, fill, form, html, refill, textInput, toggle } from "../dom.js";
import { Activity, fault } from "../parts/activity.js";
import { Analysis } from "../parts/analysis.js";
import { Desk } from "../parts/desk.js";
import { fileButton } from "../parts/files.js";
import { searchSeconds, timeChooser } from "../parts/settings.js";
import { Shelf } from "../parts/shelf.js";
import { building, builds, Offer } from "../parts/tables.js";
import { capitalised } from "../words.js";
import { courseGraph } from "./course.js";
import {
  findings,
  isSettled,
  isUndecided,
  label,
  slips,
  soundnessInWords,
  summary,
} from "./findings.js";

/** @import {Upload} from "../types.js" */
/** @import {Entry} from "./findings.js" */

/** @typedef {{file?: Upload, rules: string, hasRule?: boolean, notices: string[], entries: Entry[], shown: number}} Book */

/** @type {Book} */
const NO_BOOK = { rules: "", notices: [], entries: [], shown: 0 };
/** @type {Shelf<Book>} */
const shelf = new Shelf("book");

class Reviewer {
  element = html("div", { class: "review" });
  #desk = new Desk();
  #analysis = new Analysis(this.#desk);
  #reading = new Activity();
  #checking = new Activity();
  #offer = new Offer();
  #chooser = html("select", { "aria-label": "Game" });
  #report = html("div", { class: "stack report" });
  #explore = html("a", { class: "button" }, "Explore this position");
  #tally = html("div");
  #jumpers = html("div", { class: "row footer" });
  #room = html("div", { class: "room", hidden: true });
  #welcome = html("section", { class: "card stack welcome" });
  /** @type {Book} */
  #book = NO_BOOK;
  #rules = textInput({ placeholder: "as in the file", size: 12 });
  #switch = html("span");
  #checksSoundness = false;
  #isCheckingAll = false;

  constructor() {
    const [desk, analysis] = [this.#desk, this.#analysis];
    const pasted = html("textarea", { rows: 6, spellcheck: "false", required: true });
    const open = fileButton(
      "Open a PDN file",
      { target: this.element, faults: this.#reading.element },
      (file) => this.#read(file),
    );
    fill(this.#welcome, [
      html("h2", {}, "Drop a PDN file here"),
      html(
        "p",
        { class: "reason" },
        "Each game and problem is checked against perfect play, as far as that can be proved. In draughts an engine estimates the rest. Chess may be in PGN or EPD.",
      ),
      open,
      form(
        () => this.#read({ name: "games.pdn", text: pasted.value }),
        { class: "stack" },
        field("Or paste a game", pasted),
        html("span", {}, html("button", {}, "Review")),
      ),
    ]);
    const jumps = { p: () => this.#jump(-1), n: () => this.#jump(1) };
    fill(this.#jumpers, [
      button("Previous mistake", jumps.p, { title: "P" }),
      button("Next mistake", jumps.n, { title: "N" }),
    ]);
    const findings = html(
      "section",
      { class: "card values findings" },
      this.#report,
      this.#offer.element,
      this.#checking.element,
      this.#jumpers,
    );
    const values = html(
      "section",
      { class: "card values" },
      analysis.verdict,
      analysis.list,
      analysis.activity.element,
    );
    const played = html("section", { class: "card played" }, desk.line.list, desk.controls);
    const choice = html(
      "div",
      { class: "row picker" },
      this.#chooser,
      button("Close", () => {
        this.#show(NO_BOOK);
        open.querySelector("button")?.focus();
      }),
    );
    const actions = html(
      "div",
      { class: "details row" },
      button("Check every game", () => this.#checkAll()),
      button("Save with comments", () => this.#save()),
      this.#explore,
      html("label", { class: "toggle" }, "Rules", this.#rules),
      this.#switch,
      toggle("Cooks and duals", false, (isOn) => {
        this.#checksSoundness = isOn;
        this.#recheck(true);
      }),
      timeChooser(() => this.#recheck()),
    );
    fill(this.#room, [
      desk.board.element,
      html("div", { class: "panel" }, choice, this.#tally, desk.faults, findings, values, played),
      actions,
    ]);
    fill(this.element, [this.#reading.element, this.#welcome, this.#room]);

    this.#rules.addEventListener(
      "change",
      () => this.#file && this.#read(this.#file, this.#rules.value.trim(), this.#book.hasRule),
    );
    this.#chooser.addEventListener("change", () => this.#open());
    this.#checking.onCancel = () => this.#draw();
    builds.addEventListener("change", () => building.isBusy || this.#recheck());
    desk.addEventListener("arrive", () => {
      this.#explore.href = link("explore", {
        game: desk.game.game,
        position: desk.start,
        move: desk.line.played,
      });
      this.#draw();
      if (this.#room.checkVisibility()) analysis.update();
    });
    bindKeys(desk.board.element, { ...desk.keys, ...jumps });
    shelf.take().then((book) => book && !this.#file && this.#show(book));
  }

  #keep() {
    shelf.put(() => ({ ...this.#book, shown: this.#chooser.selectedIndex }));
  }

  /**
   * Searches the position only while the view is shown, as the server runs few jobs at once.
   * @param {AbortSignal} closing
   */
  visit(closing) {
    closing.addEventListener("abort", () => this.#analysis.activity.stop());
    if (this.#entry?.read.game && !this.#analysis.solution) this.#desk.refresh();
    return this.element;
  }

  get #entries() {
    return this.#book.entries;
  }

  get #file() {
    return this.#book.file;
  }

  get #entry() {
    return this.#entries.at(this.#chooser.selectedIndex);
  }

  get #name() {
    return this.#file?.name ?? "";
  }

  /**
   * @param {Upload} file
   * @param {string} [rules] A game to read it as, whatever its tags say.
   * @param {boolean} [hasRule] Whether each game is judged under its official drawing rule.
   */
  async #read(file, rules = "", hasRule = false) {
    const review = await this.#reading.run("Reading the file", "review", {
      file,
      game: rules || undefined,
      draws: hasRule ? "official" : undefined,
      max_pieces: 0,
      annotated: true,
    });
    if (!review) return this.#drawSwitch();
    if (this.#entries.length > 0 && review.reviews.every((it) => !it.game)) {
      const [cause] = (review.reviews[0].reason ?? "").split("\n");
      const refusal = `no game in ${file.name} can be read (${cause})\nhelp: give a PDN file and its rules; the open one is kept`;
      this.#rules.value = this.#book.rules;
      return fill(this.#reading.element, [fault(refusal)]);
    }
    const notices = (review.notices ?? []).map(
      (it) => `${capitalised(it.replace(`${file.name} `, "the file "))}.`,
    );
    // A game that is read just as before keeps its results.
    const entries = review.reviews.map((read, at) => {
      const [old, text] = [this.#entries.at(at), review.annotated[at]];
      return old?.text === text && old.read.game === read.game ? { ...old, read } : { read, text };
    });
    const shown = file === this.#file ? this.#chooser.selectedIndex : 0;
    this.#show({ file, rules, hasRule, notices, entries, shown });
  }

  /** @param {Book} book */
  #show(book) {
    const { entries } = (this.#book = book);
    this.#checking.stop();
    fill(this.#tally, []);
    this.#rules.value = book.rules;
    this.#drawSwitch();
    [this.#room.hidden, this.#welcome.hidden] = [entries.length === 0, entries.length > 0];
    fill(
      this.#chooser,
      entries.map((entry, at) => html("option", { selected: at === book.shown }, label(entry, at))),
    );
    this.#open();
  }

  #drawSwitch() {
    const { file, rules, hasRule = false } = this.#book;
    const change = (/** @type {boolean} */ isOn) => file && this.#read(file, rules, isOn);
    fill(this.#switch, [toggle("Official drawing rule", hasRule, change)]);
  }

  async #open() {
    this.#keep();
    if (!this.#isCheckingAll) this.#checking.stop();
    this.#offer.withdraw();
    this.#analysis.activity.stop();
    const entry = this.#entry;
    this.#draw();
    if (!entry?.read.game) return;
    const { game, position, moves } = entry.read;
    await this.#desk.open({ game, position: position ?? undefined, moves }, 0);
    if (entry === this.#entry) await this.#checkShown();
  }

  /** Checks the game on the board, and offers tables if they leave part of it unknown. */
  async #checkShown() {
    const entry = this.#entry;
    if (!entry?.read.game || this.#isCheckingAll) return;
    await this.#check(entry);
    if (entry !== this.#entry) return;
    if (entry.checked && isSettled(entry.checked)) this.#offer.withdraw();
    else this.#offer.make({ game: entry.read.game });
  }

  /**
   * Says whether the game is now checked.
   * @param {Entry} entry
   */
  async #check(entry) {
    if (entry.checked || !entry.read.game) return true;
    const request = {
      file: { name: this.#name, text: entry.text },
      game: entry.read.game,
      annotated: true,
      sound: this.#checksSoundness,
      time: searchSeconds(),
    };
    const running = this.#checking.run("Checking the game", "review", request);
    if (entry === this.#entry) this.#draw();
    const review = await running;
    const at = this.#entries.indexOf(entry);
    if (!review || at < 0) return false;
    [entry.checked, entry.annotated] = [review.reviews[0], review.annotated[0]];
    this.#chooser.options[at].text = label(entry, at);
    this.#keep();
    this.#draw();
    return true;
  }

  async #checkAll() {
    if (this.#isCheckingAll) return;
    const total = this.#entries.length;
    // The games may each be too quick to show progress of their own.
    const stop = button("Cancel", () => this.#checking.stop());
    const [bar, count] = [
      html("progress", { max: total, "aria-label": "Games checked" }),
      html("span"),
    ];
    const display = html("div", { class: "working" }, html("div", {}, count, bar), stop);
    fill(this.#tally, [display]);
    display.scrollIntoView({ block: "nearest" });
    this.#isCheckingAll = this.#checking.element.hidden = true;
    for (const [at, entry] of this.#entries.entries()) {
      [bar.value, count.textContent] = [at, `Checking game ${at + 1} of ${total}`];
      // The user may look through the games meanwhile, and theirs goes first.
      if (!(await this.#check(this.#entry ?? entry)) || !(await this.#check(entry))) break;
    }
    this.#isCheckingAll = this.#checking.element.hidden = false;
    this.#draw();
    if (display.isConnected) this.#sumUp();
  }

  /** Shows the counts, the refuted games, and any tables that would help with the undecided. */
  #sumUp() {
    const refuted = this.#entries.flatMap((entry, at) => {
      const open = () => {
        this.#chooser.selectedIndex = at;
        this.#open();
      };
      return entry.checked?.verdict === "refuted"
        ? button(label(entry, at), open, { class: "finding" })
        : [];
    });
    const [offer, hide] = [new Offer(), button("Hide", () => fill(this.#tally, []))];
    const counts = html("span", { role: "status" }, summary(this.#entries));
    fill(this.#tally, [
      html(
        "div",
        { class: "stack tally" },
        html("div", { class: "working" }, counts, hide),
        ...refuted,
        offer.element,
      ),
    ]);
    const game = this.#entries.find((it) => it.checked && isUndecided(it.checked))?.read.game;
    if (!game) return;
    this.#offer.withdraw();
    offer.make({ game });
  }

  /** @param {boolean} [isAll] Whether even the settled games are checked again. */
  #recheck(isAll = false) {
    for (const [at, entry] of this.#entries.entries()) {
      // More time or tables can add nothing to a game that is settled.
      if (!entry.checked || (isSettled(entry.checked) && !isAll)) continue;
      entry.checked = undefined;
      this.#chooser.options[at].text = label(entry, at);
    }
    if (!this.#entry?.read.game) return;
    this.#analysis.retry();
    this.#draw();
    if (this.element.isConnected) this.#checkShown();
  }

  /**
   * Shows the game's own position after some plies.
   * @param {number} ply
   */
  #goTo(ply) {
    Object.assign(this.#desk.line, { moves: [...(this.#entry?.read.moves ?? [])], ply });
    this.#desk.refresh();
    this.#desk.board.reveal();
  }

  /** @param {1 | -1} direction */
  #jump(direction) {
    const plies = slips(this.#entry?.checked).map((it) => it.ply - 1);
    const ahead = plies.filter((ply) => direction * (ply - this.#desk.line.ply) > 0);
    const ply = (ahead.length > 0 ? ahead : plies).at(direction > 0 ? 0 : -1);
    if (ply !== undefined) this.#goTo(ply);
  }

  #draw() {
    const [entry, { line }] = [this.#entry, this.#desk];
    if (!entry) return;
    const { read, checked } = entry;
    this.#room.classList.toggle("unreadable", !read.game);
    const fork = read.moves.findIndex((move, at) => move !== line.moves[at]);
    const shared = fork < 0 ? read.moves.length : fork;
    const mistakes = slips(checked);
    this.#jumpers.hidden = mistakes.length === 0;
    line.marks = new Map(mistakes.filter((it) => it.ply <= shared).map((it) => [it.ply, it.mark]));
    line.draw();
    refill(this.#report, [
      html("h2", {}, read.title),
      read.verdict === "unreadable" && fault(read.reason),
      checked
        ? html("p", {}, findings(checked))
        : read.game &&
          !this.#checking.isBusy &&
          html(
            "span",
            {},
            button("Check this game", () => this.#checkShown()),
          ),
      ...soundnessInWords(checked).map((it) => html("p", {}, it)),
      checked && courseGraph(checked, line.ply, (ply) => this.#goTo(ply)),
      ...this.#book.notices.map((it) => html("p", { class: "reason" }, it)),
      ...read.notes.map((note) => html("p", { class: "reason" }, `Repaired, at ${note}.`)),
      ...mistakes.map((it) =>
        button(
          [html("b", {}, it.mark), `${line.numberOf(it.ply)} ${it.words}`],
          () => this.#goTo(it.ply - 1),
          {
            class: it.isProved ? "finding" : "finding estimate",
            "aria-current": line.ply === it.ply - 1 && it.ply <= shared && "step",
          },
        ),
      ),
      fork >= 0 &&
        this.#desk.scene &&
        html(
          "span",
          {},
          button("Back to the game", () => this.#goTo(fork)),
        ),
    ]);
  }

  #save() {
    const text = this.#entries.map((entry) => entry.annotated ?? entry.text).join("\n");
    const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
    const ending = this.#entries.some((it) => it.read.game?.startsWith("chess")) ? "pgn" : "pdn";
    const stem = this.#name.replace(/\.(pdn|pgn|epd)$/i, "");
    html("a", { href, download: `${stem}-annotated.${ending}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}

/** @type {Reviewer | undefined} A file is too large for the address, so its view is kept. */
let kept;

/**
 * @param {URLSearchParams} _state
 * @param {AbortSignal} closing
 */
export const review = (_state, closing) => (kept ??= new Reviewer()).visit(closing);
