import { expect, test } from "./visitor.js";

test("an unknown position has an estimate, which is drawn apart", async ({ visitor, page }) => {
  await visitor.open("explore?game=international");
  await expect(page.locator("p.estimate")).toContainText("Estimate, not proved:");
  await expect(visitor.headline).toHaveText("Unknown");
  await expect(page.locator(".chip.estimate")).toHaveCount(9);
  await expect(page.locator(".arrow.unknown")).toHaveCount(1);
  await expect(page.locator(".chip.win, .chip.draw, .chip.loss")).toHaveCount(0);
});

test("a game is played from the start at a level", async ({ visitor, page }) => {
  await visitor.open("play?game=international");
  await page.getByLabel("Level").selectOption("2");
  const asked = page.waitForRequest(/choose/);
  await visitor.click("international", "32", "28");
  expect((await asked).postDataJSON().level).toBe(2);
  await expect(visitor.history).toHaveCount(2);
  await visitor.open("play?game=tictactoe");
  await expect(page.getByLabel("Level")).toBeHidden();
});

test("a review draws the course of a game, with its likely mistakes", async ({ visitor, page }) => {
  await visitor.open("review");
  await page
    .getByLabel("Or paste a game")
    .fill('[GameType "20"]\n1. 32-28 18-23 2. 37-32 23-29 3. 34x23 17-22 4. 28x17 19x26 *');
  await visitor.button("Review").click();
  await expect(page.locator(".finding.estimate").first()).toContainText("not proved: 37-32");
  await expect(visitor.history.nth(2)).toHaveText("37-32(?)");
  await page.locator('.course [data-ply="3"]').click();
  await expect(visitor.history.nth(2)).toHaveAttribute("aria-current", "step");
});
