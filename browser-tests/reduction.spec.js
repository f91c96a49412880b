import { expect, test } from "./visitor.js";

test("the graph and the board are played in step", async ({ visitor, page }) => {
  const text = "<s> a\na <b>\na c\nc d\n";
  await visitor.open("reduction");
  await page.getByRole("textbox").fill(text);
  await visitor.button("Compile").click();
  await expect(page.locator(".details")).toContainText("the second player wins the geography");
  await expect(visitor.board.locator(".captions")).toContainText("<s>: start");

  const press = async (board) => {
    const { x, y, width, height } = await board.locator(".badge.best").boundingBox();
    await page.mouse.click(x + width / 2, y + height / 2);
  };
  await press(page.locator(".board").first());
  await expect(visitor.history).toHaveText(["a"]);
  await expect(visitor.moves).toHaveText(["<b>Win", "cLoss"]);
  await press(visitor.board);
  await expect(visitor.history).toHaveText(["a", "<b>"]);
  await expect(visitor.headline).toHaveText("Black has no arc, so White wins the geography.");
  await expect(page.locator(".translation")).toContainText("3 captures");
  await visitor.button("Certify the winner").click();
  await expect(page.locator(".details")).toContainText("certified against every defence");
});

test("the board pans and zooms over thousands of kings", async ({ visitor, page }) => {
  await visitor.open("reduction");
  await expect(visitor.headline).toHaveText("Black wins");
  const box = async () =>
    (await visitor.board.locator("> svg").getAttribute("viewBox")).split(" ").map(Number);
  const [first, { x, y }] = [await box(), await visitor.board.boundingBox()];
  await page.mouse.move(x + 30, y + 30);
  await page.mouse.down();
  await page.mouse.move(x + 130, y + 30, { steps: 2 });
  await page.mouse.up();
  expect((await box())[0]).toBeLessThan(first[0]);
  await page.mouse.wheel(0, -300);
  await expect.poll(async () => (await box())[2]).toBeLessThan(first[2]);
  await visitor.board.getByRole("button", { name: "Show it all" }).click();
  await expect(page.locator(".dots.white.king")).toHaveAttribute("d", /(M[^M]+){100}/);

  await page.getByRole("textbox").fill("s a\na b\nb c\nc a\n");
  await visitor.button("Compile").click();
  await expect(page.getByRole("alert")).toContainText("not bipartite");
});

test("the list keeps the keyboard's focus from move to move", async ({ visitor, page }) => {
  await visitor.open("reduction");
  await visitor.moves.first().press("Enter");
  await expect(page.locator(".move:focus")).toContainText("v2");
});

test("a refused graph keeps its text, and shows no board", async ({ visitor, page }) => {
  await visitor.open("reduction");
  await expect(visitor.board).toHaveClass(/ready/);
  await page.getByRole("textbox").fill("a b\nb c\nc a");
  await visitor.button("Compile").click();
  await expect(page.getByRole("alert")).toContainText("not bipartite");
  await expect(visitor.board).toBeHidden();
  await page.getByRole("link", { name: "Walks" }).click();
  await page.getByRole("link", { name: "Reduction" }).click();
  await expect(page.getByRole("textbox")).toHaveValue("a b\nb c\nc a");
});
