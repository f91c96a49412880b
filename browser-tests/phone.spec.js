import { expect, test } from "./visitor.js";

test.use({ viewport: { width: 390, height: 560 }, hasTouch: true, isMobile: true });

test("a swipe scrolls, a tap plays, and a piece is dragged", async ({ visitor, page }) => {
  await visitor.open("explore?game=tictactoe");
  await expect(visitor.moves).toHaveCount(9);
  const [x, y] = await visitor.find("tictactoe", "b2");
  await visitor.swipe([x, y], [x, y - 90]);
  await expect.poll(() => page.evaluate("scrollY")).toBeGreaterThan(0);
  await expect(visitor.history).toHaveCount(0);
  await visitor.open("explore?game=tictactoe&move=a1");
  await expect(visitor.moves).toHaveCount(8);
  await expect(async () => {
    await page.touchscreen.tap(...(await visitor.find("tictactoe", "b2")));
    await expect(visitor.history).toHaveText(["a1", "b2"], { timeout: 1000 });
  }).toPass();

  await visitor.open("explore?game=checkers&position=W:W22:B1");
  await visitor.expectPosition("W:W22:B1");
  await visitor.swipe(await visitor.find("checkers", "22"), await visitor.find("checkers", "18"));
  await expect(visitor.history).toHaveText(["22-18"]);
});

test("a button that plays moves brings the board into view", async ({ visitor }) => {
  await visitor.open("explore?game=tictactoe");
  await expect(visitor.moves).toHaveCount(9);
  await visitor.button("Follow the best line").tap();
  await expect(visitor.board).toBeInViewport({ ratio: 0.95 });

  await visitor.open("review");
  await visitor.upload(
    "b.pdn",
    Buffer.from('[GameType "21"][FEN "W:WK19,K20:BK10"] 1. 19-15 10x19 *'),
  );
  await visitor.button("Next mistake").tap();
  await expect(visitor.board).toBeInViewport({ ratio: 0.95 });
});
