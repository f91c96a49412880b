import { expect, test } from "./visitor.js";

test("rules are solved as they are typed, and a fault has its place", async ({ visitor, page }) => {
  await visitor.open("design");
  await expect(visitor.headline).toHaveText("O wins in 6 plies");
  await expect(page.locator(".study")).toContainText("135");
  await page.getByLabel("Size and options").fill("4x4");
  await expect(visitor.headline).toHaveText("X wins in 11 plies");
  const rules = page.getByLabel("Rules", { exact: true });
  await rules.fill((await rules.inputValue()).replace("in mine", "in mien"));
  await expect(page.getByRole("alert")).toContainText("Did you mean `mine`?");
  await visitor.button("Edit Dodgem").click();
  await expect(visitor.headline).toHaveText("X wins in 19 plies");
  await expect(page.locator(".gallery .thumbnail svg").nth(20)).toBeVisible();
  await page.reload();
  await page.getByRole("link", { name: "See the trap" }).click();
  await expect(visitor.moves.filter({ hasText: "Loss" }).first()).toBeVisible();
});

test("a move of several picks is clicked in turn", async ({ visitor }) => {
  await visitor.open("explore?game=amazons:3x3");
  await visitor.expectPosition("O.O/.../X.X x");
  await visitor.click("amazons:3x3", "a1", "b2", "a1");
  await visitor.expectPosition("O.O/.X./@.X o");
});

test("a pick that is a whole move, or the start of one, waits for a second press", async ({
  visitor,
}) => {
  const start = "explore?game=gobblers&position=.../.M./l.. x";
  await visitor.open(start);
  await visitor.expectPosition(".../.M./l.. x");
  await visitor.click("gobblers", "b2", "b2");
  await visitor.expectPosition(".../.(LM)./l.. o");
});

test("a pass is played from the list, and a score has its margin", async ({ visitor }) => {
  await visitor.open("explore?game=othello:4x4&position=WB../..../..../.... black");
  await expect(visitor.moves).toHaveText([/pass.*Loss in 2, −3/]);
  await visitor.moves.click();
  await visitor.expectPosition("WB../..../..../.... white");
});
