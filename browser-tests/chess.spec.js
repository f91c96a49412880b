import { expect, test } from "./visitor.js";

test("chess builds its tables, and a promotion asks which piece", async ({ visitor, page }) => {
  await visitor.open("explore?game=chess&position=8/2P5/8/8/3r4/8/2K5/k7 w - - 0 1");
  await visitor.button("Build").click();
  await expect(page.locator('.move[data-move="c8=Q"]')).toHaveText("c8=QDraw");
  await expect(visitor.moves.first()).toContainText("c8=RWin");
  await visitor.drag("chess", "c7", "c8");
  await expect(page.locator(".chooser button:has(use)").first()).toHaveAccessibleName("c8=Q");
  await page.locator(".chooser").getByRole("button", { name: "c8=R" }).click();
  await visitor.expectPosition("2R5/8/8/8/3r4/8/2K5/k7 b - -");

  await visitor.open("explore?game=chess&position=7K/8/8/8/8/8/2k5/1R6 w - - 80 1");
  await expect(visitor.headline).toHaveText("White wins in 31 plies");
  await expect(page.locator(".verdict")).toContainText("fifty-move rule after ply 20");

  await visitor.open("explore?game=chess&position=4k3/8/8/8/8/8/8/4K2R w K -");
  await visitor.expectPosition("4k3/8/8/8/8/8/8/4K2R w K -");
  await visitor.click("chess", "e1", "g1");
  await expect(visitor.history).toHaveText(["O-O"]);
});

test("a pasted FEN opens chess, replaces the last, and keeps its clock", async ({
  visitor,
  page,
}) => {
  await visitor.ask("tables/build", { game: "chess", pieces: 3 });
  await visitor.open("explore");
  await expect(visitor.headline).toBeVisible();
  await visitor.paste("k7/8/1K6/8/8/8/8/7R w - - 0 1");
  await visitor.expectPosition("k7/8/1K6/8/8/8/8/7R w - -");
  await page.getByLabel("Position", { exact: true }).click();
  await page.keyboard.press("End");
  await visitor.paste('[FEN "7K/8/8/8/8/8/2k5/1R6 w - - 80 1"]');
  await expect(page.locator(".verdict")).toContainText("fifty-move rule");
  await expect(page.getByLabel("Position", { exact: true })).toHaveValue(/w - - 80 1$/);
  await expect(visitor.button("Build")).toHaveCount(0);
});

test("Set up keeps castling, is shared as it stands, and words its own faults", async ({
  visitor,
  page,
}) => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await visitor.open("explore?game=chess&position=r3k3/8/8/8/8/8/8/4K2R w Kq -");
  await visitor.button("Set up").click();
  await visitor.button("White pawn").click();
  await visitor.click("chess", "b8");
  await visitor.button("Done").click();
  await expect(page.getByRole("alert")).toContainText("Change the pieces");
  await visitor.click("chess", "b8", "b2");
  await visitor.button("Copy link").click();
  await expect(visitor.button("Copied")).toBeVisible();
  expect(await page.evaluate("navigator.clipboard.readText()")).toContain("/1P6/4K2R+w+Kq");
  await visitor.button("Done").click();
  await visitor.expectPosition("r3k3/8/8/8/8/8/1P6/4K2R w Kq -");
});
