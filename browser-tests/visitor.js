// Gives each test a server of its own with no tables, and a visitor who points and clicks.

import { test as base, expect } from "@playwright/test";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export { expect };

class Visitor {
  constructor(page, url, folder) {
    Object.assign(this, { page, url, folder });
    this.board = page.locator(".board").last();
    this.headline = page.locator(".headline h2");
    this.history = page.locator(".history button");
    this.moves = page.locator(".move:not(.bare)");
  }

  async open(address) {
    await this.page.goto(`${this.url}#${address}`);
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  tables() {
    return readdirSync(this.folder, { recursive: true }).filter((name) => name.endsWith(".fgt"));
  }

  async ask(route, data) {
    return (await this.page.request.post(`${this.url}api/v1/${route}`, { data })).json();
  }

  async expectPosition(position) {
    await expect(this.board).toHaveAttribute("data-position", position);
  }

  /** Where a square is on the screen. It follows the drawn board, so a flip moves it too. */
  async find(game, name) {
    const { squares } = await this.ask("scene", typeof game === "string" ? { game } : game);
    const { at } = squares.find((square) => square.name === name);
    await this.board.scrollIntoViewIfNeeded();
    return this.board.locator(".backdrop").evaluate((backdrop, [x, y]) => {
      const point = new DOMPoint(x, y).matrixTransform(backdrop.getScreenCTM());
      return [point.x, point.y];
    }, at);
  }

  async click(game, ...names) {
    for (const name of names) await this.page.mouse.click(...(await this.find(game, name)));
  }

  async drag(game, from, to) {
    await this.page.mouse.move(...(await this.find(game, from)));
    await this.page.mouse.down();
    await this.page.mouse.move(...(await this.find(game, to)), { steps: 3 });
    await this.page.mouse.up();
  }

  /** Pastes into whatever has the focus. */
  async paste(text) {
    await this.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await this.page.evaluate((it) => navigator.clipboard.writeText(it), text);
    await this.page.keyboard.press("ControlOrMeta+V");
  }

  async swipe(from, to) {
    const session = await this.page.context().newCDPSession(this.page);
    const touch = (type, ...touchPoints) =>
      session.send("Input.dispatchTouchEvent", { type, touchPoints });
    const at = (share) => ({
      x: from[0] + share * (to[0] - from[0]),
      y: from[1] + share * (to[1] - from[1]),
    });
    await touch("touchStart", at(0));
    for (const share of [0.2, 0.4, 0.6, 0.8, 1]) await touch("touchMove", at(share));
    await touch("touchEnd");
  }

  async upload(name, buffer) {
    await this.page.locator("input[type=file]").setInputFiles({ name, mimeType: "", buffer });
  }
}

export const test = base.extend({
  visitor: async ({ page }, use) => {
    const folder = mkdtempSync(join(tmpdir(), "foregone-"));
    const words = ["serve", "--port", "0", "--no-open", "--json", "--tables", folder];
    const server = spawn(process.env.FOREGONE, words, { stdio: ["ignore", "pipe", "inherit"] });
    const { url } = JSON.parse(await once(server.stdout, "data"));
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    // Some tests make the server busy, or take it away.
    const isExpected = (text) => /429|ERR_CONNECTION_REFUSED/.test(text);
    page.on(
      "console",
      (it) => it.type() !== "error" || isExpected(it.text()) || faults.push(it.text()),
    );
    page.on("dialog", (dialog) => faults.push(`a script ran: ${dialog.message()}`));
    page.on("request", (it) => it.url().includes(url.slice(0, -1)) || faults.push(it.url()));
    await use(new Visitor(page, url, folder));
    await page.close();
    server.kill();
    await once(server, "exit");
    rmSync(folder, { recursive: true });
    expect(faults).toEqual([]);
  },
});
