import { expect, test } from "./visitor.js";

const FIRST = "W:WK23,K27:B12,K28";

test("every move has its value in the list and on the board", async ({ visitor, page }) => {
  await visitor.open("");
  await expect(visitor.headline).toHaveText("White wins in 57 plies");
  await expect(visitor.moves).toHaveText([
    /27-32Win in 57/,
    /61/,
    /61/,
    /61/,
    /27-31Draw/,
    /27-24Loss in 2/,
  ]);
  const badges = ["27-32", "27-31", "27-24"].map((it) => page.locator(`.badge[data-move="${it}"]`));
  expect(await Promise.all(badges.map((it) => it.textContent()))).toEqual(["W57", "D", "L2"]);
  const shapes = await Promise.all(badges.map((it) => it.locator("path").getAttribute("d")));
  expect(new Set(shapes).size).toBe(3);
  expect(visitor.tables()).toEqual([]);
});

test("moves are dragged, stepped through, flipped and shared", async ({ visitor, page }) => {
  await visitor.open("explore");
  await visitor.expectPosition(FIRST);
  await visitor.drag("checkers", "27", "32");
  await expect(visitor.headline).toHaveText("White wins in 56 plies");
  const before = await visitor.find("checkers", "28");
  await page.keyboard.press("f");
  expect((await visitor.find("checkers", "28"))[0]).toBeLessThan(before[0]);
  await visitor.click("checkers", "28", "24");
  await visitor.expectPosition("W:WK23,K32:B12,K24");
  await page.keyboard.press("ArrowLeft");
  await visitor.expectPosition("B:WK23,K32:B12,K28");
  await expect(page).toHaveURL(/ply=1/);
  await page.reload();
  await visitor.expectPosition("B:WK23,K32:B12,K28");
  await expect(visitor.history).toHaveText(["27-32", "28-24"]);
});

test("a ring of jumps is entered hop by hop, either way round", async ({ visitor, page }) => {
  await visitor.open("explore?game=checkers&position=W:WK26:B14,15,22,23,4");
  for (const hops of [
    ["17", "10", "19"],
    ["19", "10", "17"],
  ]) {
    await visitor.expectPosition("W:WK26:B4,14,15,22,23");
    await visitor.click("checkers", "26", ...hops);
    await expect(page.locator(".taken")).toHaveCount(3);
    await visitor.click("checkers", "26");
    await visitor.expectPosition("B:WK26:B4");
    await page.keyboard.press("Home");
  }
});

test("the best line is followed to the end", async ({ visitor }) => {
  await visitor.open("explore?game=tictactoe&position=XO./.../...");
  await expect(visitor.headline).toHaveText("X wins in 5 plies");
  await visitor.button("Follow the best line").click();
  await expect(visitor.headline).toHaveText("The game is over: X has won.");
  await expect(visitor.history).toHaveCount(5);
});

test("a position is set up, pasted or typed, and a wrong one says why", async ({
  visitor,
  page,
}) => {
  await visitor.open("explore");
  await visitor.expectPosition(FIRST);
  await visitor.button("Set up").click();
  await visitor.button("Clear the board").click();
  await visitor.click("checkers", "1", "22");
  await visitor.button("Black king").click();
  await visitor.click("checkers", "18");
  await visitor.button("Done").click();
  await expect(page.getByRole("alert")).toContainText("cannot stand on 1");
  await visitor.button("Empty square").click();
  await visitor.click("checkers", "1");
  await visitor.button("Done").click();
  await visitor.expectPosition("W:W22:BK18");
  await expect(visitor.headline).toHaveText("White wins in 1 ply");

  const position = page.getByLabel("Position", { exact: true });
  await position.fill("W:W99:B1");
  await position.press("Enter");
  await expect(page.getByRole("alert")).toContainText("99");
  await position.fill('[FEN "W:WK27,K23:BK28,12."]');
  await position.press("Enter");
  await visitor.expectPosition(FIRST);
  await page.getByLabel("Move", { exact: true }).fill("27 - 31");
  await page.keyboard.press("Enter");
  await expect(visitor.history).toHaveText(["27-31"]);
});

test("the keyboard alone makes a move", async ({ visitor, page }) => {
  await visitor.open("explore");
  await visitor.expectPosition(FIRST);
  await visitor.board.focus();
  await expect(visitor.board.locator("[aria-live]")).toHaveText("23, white king");
  for (const key of ["Enter", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await expect(visitor.history).toHaveText(["23-18"]);
});

test("a rules file and a graph are played, and their names stay text", async ({
  visitor,
  page,
}) => {
  await visitor.open("explore?game=tictactoe");
  await visitor.button("Other…").click();
  await visitor.upload("mine.toml", Buffer.from('\ufeffboard = "4x3"\r\nline = 3\r\n', "utf16le"));
  await expect(page.getByLabel("Kind")).toHaveValue("rules");
  await visitor.button("Open").click();
  await expect(visitor.headline).toHaveText("X wins in 7 plies");
  await page.reload();
  await expect(visitor.headline).toHaveText("X wins in 7 plies");

  const name = "<img/src=x/onerror=alert(1)>";
  const graph = { game: "graph:arcs", file: { text: `a,${name}\na,b\nb,c\n` } };
  await visitor.button("Other…").click();
  await page.getByLabel("Kind").selectOption("graph");
  await page.getByLabel("File", { exact: true }).fill(graph.file.text);
  await visitor.button("Open").click();
  await visitor.expectPosition("a");
  await visitor.click(graph, name);
  await expect(visitor.history).toHaveText([name]);
  await expect(page.locator("main img")).toHaveCount(0);
});

test("what is not proved is unknown, and a search can be cancelled", async ({ visitor, page }) => {
  await visitor.open("explore?game=international");
  await expect(visitor.headline).toHaveText("Unknown");
  await expect(page.locator(".badge.unknown")).toHaveCount(9);
  await page.getByLabel("Search for").selectOption("600");
  await visitor.button("Cancel").click();
  await expect(page.locator(".verdict")).toContainText("The search was cancelled.");
});

test("a broken link says why, and still gives a board", async ({ visitor, page }) => {
  await visitor.open("explore?game=chekers");
  await visitor.expectPosition(FIRST);
  await expect(page.getByRole("alert")).toContainText("Did you mean `checkers`?");
});

test("every view fits a phone, in light and dark", async ({ visitor, page }) => {
  await page.setViewportSize({ width: 360, height: 720 });
  const parts = {
    explore: ".badge",
    play: ".pieces use",
    review: ".welcome",
    walks: ".plot svg",
    reduction: ".badge",
  };
  for (const [view, part] of Object.entries(parts)) {
    await visitor.open(view);
    await expect(page.locator(`nav [data-view=${view}]`)).toHaveAttribute("aria-current", "page");
    await expect(page.locator(part).first()).toBeVisible();
    expect(await page.evaluate(() => document.documentElement.scrollWidth), view).toBe(360);
  }
  const body = page.locator("body");
  await expect(body).toHaveCSS("background-color", "rgb(238, 236, 232)");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(body).toHaveCSS("background-color", "rgb(23, 22, 20)");
  await visitor.button("Light or dark").click();
  await expect(body).toHaveCSS("background-color", "rgb(238, 236, 232)");
});

test("the menu leads from an example to the game's start, and Back returns", async ({
  visitor,
  page,
}) => {
  await visitor.open("explore");
  await visitor.expectPosition(FIRST);
  const menu = page.getByLabel("Game", { exact: true });
  await expect(menu).toHaveValue("First Position");
  await menu.focus();
  await menu.selectOption("checkers");
  await visitor.expectPosition(/^B:W21,/);
  await page.keyboard.press("ArrowRight");
  await expect(menu).toHaveValue("checkers");
  await page.goBack();
  await visitor.expectPosition(FIRST);
});

test("a game is named in words, and its menu keeps the letters typed in it", async ({
  visitor,
  page,
}) => {
  const menu = page.getByLabel("Game", { exact: true });
  const text = encodeURIComponent('title = "Noughts"\nboard = "3x3"\nline = 3');
  await visitor.open(`explore?game=rules.toml&text=${text}`);
  await expect(menu.getByRole("option").first()).toHaveText("Noughts on 3x3");
  await page.goto("about:blank");
  await visitor.open("explore?game=checkers:4x4,flying_kings=yes");
  await expect(menu.getByRole("option").first()).toHaveText("Checkers on 4x4, flying kings");
  await menu.focus();
  await page.keyboard.press("b");
  await expect(menu).toHaveValue("brazilian");
  await visitor.button("Build").press("Enter");
  await expect(page.locator("main :focus")).toHaveCount(1);
});
