import { upload } from "../api.js";
import { button, fill, html } from "../dom.js";
import { fault } from "./activity.js";

/** @import {Upload} from "../types.js" */

/**
 * A button that opens a file. One can also be dropped on `target`.
 * @param {string} label
 * @param {{target: HTMLElement, faults: HTMLElement}} places
 * @param {(file: Upload) => unknown} take
 */
export function fileButton(label, { target, faults }, take) {
  const input = html("input", { type: "file", hidden: true });
  /** @param {File | undefined} file */
  const read = (file) => file && upload(file).then(take, (error) => fill(faults, [fault(error)]));
  input.addEventListener("change", async () => {
    await read(input.files?.[0]);
    input.value = "";
  });
  target.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    target.classList.add("dropping");
  });
  target.addEventListener("dragleave", () => target.classList.remove("dropping"));
  target.addEventListener("drop", (event) => {
    target.classList.remove("dropping");
    if (event.dataTransfer?.files.length) event.preventDefault();
    read(event.dataTransfer?.files[0]);
  });
  return html(
    "span",
    {},
    input,
    button(label, () => input.click()),
  );
}

/** A text that is typed, pasted, or opened from a file. */
export class Source {
  area = html("textarea", { rows: 8, spellcheck: "false" });
  /** @type {Upload | undefined} */
  #opened;

  /** @returns {Upload} */
  get file() {
    return this.area.value === "" && this.#opened ? this.#opened : { text: this.area.value };
  }

  set file(file) {
    this.#opened = file.base64 === undefined ? undefined : file;
    this.area.value = file.text ?? "";
    this.area.placeholder = this.#opened
      ? `Using ${file.name ?? "a file"}. Type here to replace it.`
      : "";
  }
}
