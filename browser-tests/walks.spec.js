import { expect, test } from "./visitor.js";

test("pressing squares blocks them and changes the answer", async ({ visitor, page }) => {
  await visitor.open("walks");
  await expect(visitor.headline).toHaveText("168 moves");
  await expect(page.locator(".plot")).toContainText("mean 168");
  // The tallest bar is the sixth of all walks that return at once.
  await expect(page.locator(".plot")).toContainText("0.15");
  await expect(page.locator("[data-state]")).toHaveCount(64);
  // The square has 8 of the board's 168 edges, and the corner has 2 ends of the rest.
  await visitor.button("d5").click();
  await expect(visitor.headline).toHaveText("160 moves");
  await page.reload();
  await expect(page.getByLabel("Blocked")).toHaveValue("d5");
  await visitor.button("d5").press("Enter");
  await expect(visitor.headline).toHaveText("168 moves");

  await page.getByLabel("Piece").selectOption("bishop");
  await page.getByLabel("Pressing a square").selectOption("to");
  await visitor.button("a2").click();
  await expect(visitor.headline).toHaveText("Never arrives");
  await expect(page.locator(".verdict")).toContainText("never changes colour");
  await expect(page.locator(".plot svg")).toHaveCount(0);
  await page.getByLabel("Board").fill("8y8");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("8y8");
  await expect(page.locator("[data-state]")).toHaveCount(0);
});

test("a square is the same by its letter or its numbers", async ({ visitor, page }) => {
  await visitor.open("walks?piece=king&board=27x2&from=a1&to=c2");
  await expect(page.locator(".heat .start")).toBeVisible();
  await page.getByLabel("Pressing a square").selectOption("to");
  await visitor.button("3,2").click();
  await expect(page.getByLabel("Targets")).toHaveValue("");
});
