import { expect, test } from "./visitor.js";

test("practice asks before it builds, and then sets a win", async ({ visitor, page }) => {
  await visitor.open("practice");
  await expect(page.locator(".practice .offer")).toContainText("These positions come from tables.");
  expect(visitor.tables()).toEqual([]);
  await page.locator(".practice").getByRole("button", { name: "Build" }).click();
  await expect(visitor.board).not.toHaveAttribute("data-position", "W:WK23,K27:B12,K28");
  await expect(page.locator(".task")).toContainText("White to play and win.");
  const position = await visitor.board.getAttribute("data-position");
  expect((await visitor.ask("solve", { game: "checkers", position })).value).toBe("win");
  await page.getByLabel("Task").selectOption("draw");
  await expect(page.locator(".task")).toContainText("hold the draw");
});

test("practice shows where it went wrong, and a win", async ({ visitor, page }) => {
  await visitor.open("practice?game=checkers&position=W:W22,23:B11,13&goal=win");
  await visitor.click("checkers", "22", "18");
  await expect(page.locator(".task")).toContainText("1. 22-18 turns your win into a");
  await visitor.button("Go back there").click();
  await visitor.expectPosition("W:W22,23:B11,13");
  await visitor.open("practice?game=checkers&position=W:W22:B18&goal=win");
  await visitor.expectPosition("W:W22:B18");
  await visitor.click("checkers", "22", "15");
  await expect(page.locator(".task")).toContainText("Won in 1 move.");
});

test("the switch applies the drawing rule to a position and to a review", async ({
  visitor,
  page,
}) => {
  await visitor.ask("tables/build", { game: "chess", pieces: 3 });
  await visitor.open("explore?game=chess&position=7K/8/8/8/8/8/2k5/1R6 w - - 96 1");
  await expect(visitor.headline).toContainText("White wins");
  await page.getByLabel("Official drawing rule").check();
  await expect(visitor.headline).toContainText(/draw/i);
  await visitor.open("review");
  const record = '[FEN "7K/8/8/8/8/8/2k5/1R6 w - - 96 1"]\n[Result "1-0"]\n1-0';
  await visitor.upload("ending.pgn", Buffer.from(record));
  await expect(page.locator(".report")).toContainText("Confirmed");
  await page.getByLabel("Cooks and duals").check();
  await expect(page.locator(".report")).toContainText("Unsound");
  await page.getByLabel("Official drawing rule").check();
  await expect(page.locator(".report")).toContainText("Refuted");
});
