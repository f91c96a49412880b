import { expect, test } from "./visitor.js";

test("a build asks first, shows progress, and is cancelled", async ({ visitor, page }) => {
  const position = "W:W41,42,48:B3,9";
  await visitor.open(`explore?game=international&position=${position}`);
  await expect(page.locator(".offer")).toContainText(/Building \d+ tables takes about .* of disk/);
  await expect(page.locator(".offer")).toContainText("Tables would settle this.");
  expect(visitor.tables()).toEqual([]);

  await visitor.button("Build").click();
  const display = page.locator("#building");
  await expect(display.getByRole("progressbar")).toHaveAttribute("value", /0\.\d/);
  await display.getByRole("button", { name: "Cancel" }).click();
  await expect(display).toContainText("The build was cancelled.");

  // Finished tables are kept, and no more appear.
  await expect(page.locator(".offer")).toBeVisible();
  await page.waitForTimeout(1000);
  const kept = visitor.tables();
  await page.waitForTimeout(2000);
  expect(visitor.tables()).toEqual(kept);
  expect(kept.length).toBeGreaterThan(0);
  const plan = await visitor.ask("tables/plan", { game: "international", position, wdl: true });
  expect(plan.jobs).not.toEqual([]);
});

test("a build that is accepted makes the values exact", async ({ visitor, page }) => {
  await visitor.open("explore?game=international&position=W:WK46,K47,K48,K49:BK3");
  await visitor.button("Build").click();
  // Values alone may be the cheapest. Distances are then offered, unless a cone gives them in time.
  await expect(async () => {
    if (await visitor.button("Build").isVisible()) await visitor.button("Build").click();
    await expect(visitor.headline).toHaveText(/White wins in \d+ plies/, { timeout: 1000 });
  }).toPass();
  await expect(page.locator(".offer, .chip.unknown")).toHaveCount(0);
  expect(visitor.tables().length).toBeGreaterThan(0);
});
