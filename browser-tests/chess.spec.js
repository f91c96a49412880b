import { expect, test } from "./visitor.js";

test("chess builds its tables, and a promotion asks which piece", async ({ visitor, page }) => {
  await visitor.open("explore?game=chess&position=8/2P5/8/8/3r4/8/2K5/k7 w - - 0 1");
  await visitor.button("Build").click();
  await expect(page.locator('.move[data-move="c8=Q"]')).toHaveText("c8=QDraw");
  await expect(visitor.moves.first()).toContainText("c8=RWin");
  await visitor.drag("chess", "c7", "c8");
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
