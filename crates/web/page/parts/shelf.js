// Keeps something that is too large for the address until the page is next opened.

/** @template T */
export class Shelf {
  /** @type {(() => T) | undefined} */
  #waiting;
  #saved = Promise.resolve();

  /** @param {string} name */
  constructor(name) {
    this.path = `/kept/${name}`;
  }

  /** @returns {Promise<T | undefined>} */
  async take() {
    try {
      return await (await caches.match(this.path))?.json();
    } catch {
      // A browser may keep nothing.
      return undefined;
    }
  }

  /**
   * Saves one at a time, and skips what is out of date by its turn.
   * @param {() => T} contents
   */
  put(contents) {
    const save = async () => {
      const latest = this.#waiting;
      this.#waiting = undefined;
      if (latest) await (await caches.open("foregone")).put(this.path, Response.json(latest()));
    };
    this.#waiting = contents;
    this.#saved = this.#saved.then(save).catch(() => {});
  }
}
