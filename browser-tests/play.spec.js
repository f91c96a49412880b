import { expect, test } from "./visitor.js";

test("First Position is played to the win", async ({ visitor, page }) => {
  await visitor.ask("tables/build", { game: "checkers", pieces: 4 });
  await visitor.open("play");
  await page.getByLabel("Hints").check();
  for (let plies = 0; ; plies += 2) {
    await expect(visitor.history).toHaveCount(plies);
    await expect(visitor.headline).toHaveText(/White wins in/);
    const left = Number(/\d+/.exec(await visitor.headline.textContent()));
    expect(plies + left).toBeLessThanOrEqual(57);
    const best = await visitor.moves.first().getAttribute("data-move");
    await visitor.click("checkers", ...best.split(/[-x]/));
    if (left === 1) break;
    await expect(visitor.history).toHaveCount(plies + 2);
    await expect(visitor.headline).not.toHaveText(`White wins in ${left} plies`);
  }
  await expect(visitor.headline).toHaveText("The game is over: White has won.");
  await expect(page.locator(".mistake")).toHaveCount(0);
});

test("a move that loses is flagged with hints off, and can be taken back", async ({
  visitor,
  page,
}) => {
  await visitor.open("play");
  await visitor.expectPosition("W:WK23,K27:B12,K28");
  await expect(visitor.headline).toHaveText("White to move");
  await expect(page.locator(".badge, .chip")).toHaveCount(0);
  await visitor.click("checkers", "27", "24");
  await expect(page.locator(".fault")).toHaveText(
    "27-24 turns your win into a loss; 27-32 keeps it.",
  );
  await expect(visitor.history).toHaveText(["27-24??", "28x26"]);
  await expect(visitor.headline).toHaveText("The game is over: Black has won.");
  await visitor.button("Take back").click();
  await visitor.expectPosition("W:WK23,K27:B12,K28");
  await expect(page.locator(".fault")).toHaveCount(0);
});

test("the opponent never loses tic-tac-toe in the page", async ({ visitor, page }) => {
  let seed = 1;
  for (const side of ["x", "o", "x", "o"]) {
    await visitor.open(`play?game=tictactoe&side=${side}&round=${seed}`);
    for (let plies = side === "x" ? 0 : 1; ; plies += 2) {
      const filled = new RegExp(`^[./]*([XO][./]*){${Math.min(plies, 9)}}$`);
      await visitor.expectPosition(filled);
      if ((await visitor.headline.textContent()).includes("over")) break;
      const names = await page.locator(".move").allTextContents();
      seed = (seed * 48271) % 2147483647;
      await visitor.click("tictactoe", names[seed % names.length]);
    }
    await expect(visitor.headline).toHaveText(side === "x" ? /draw|O has won/ : /draw|X has won/);
  }
});

test("the opponent never loses tic-tac-toe, whatever is played", async ({ visitor }) => {
  const [seen, endings] = [new Set(), new Set()];
  async function meet(request, side) {
    const { position, to_move, legal_moves, ending } = await visitor.ask("show", request);
    if (seen.has(side + position)) return;
    seen.add(side + position);
    if (ending) return endings.add(`${side}: ${ending}`);
    const next = { game: "tictactoe", position };
    const moves = to_move === side ? legal_moves : [(await visitor.ask("choose", next)).move];
    for (const move of moves) await meet({ ...next, moves: move }, side);
  }
  for (const side of ["x", "o"]) await meet({ game: "tictactoe" }, side);
  expect([...endings].sort()).toEqual([
    "o: The game is over: X has won.",
    "o: The game is over: it is a draw.",
    "x: The game is over: O has won.",
    "x: The game is over: it is a draw.",
  ]);
});

test("the opponent answers a move that is played again from an earlier position", async ({
  visitor,
  page,
}) => {
  await visitor.open("play?game=tictactoe&move=a1&move=b2&move=c3&move=a2&ply=0");
  await expect(page.locator(".values")).toContainText("This is an earlier position.");
  await visitor.click("tictactoe", "a1");
  await expect(visitor.history).toHaveText(["a1", "b2"]);
  await visitor.expectPosition(".../.O./X..");
});

test("a game that is chosen while the opponent replies still opens", async ({ visitor, page }) => {
  await visitor.open("play?game=tictactoe");
  await visitor.expectPosition(".../.../...");
  await page.route("**/scene", async (route) => {
    if (route.request().postDataJSON().game === "checkers") await visitor.expectPosition(/[OW]/);
    await route.continue();
  });
  await page.getByLabel("Game", { exact: true }).selectOption("First Position");
  await visitor.click("tictactoe", "a1");
  await visitor.expectPosition("W:WK23,K27:B12,K28");
});

test("a move listed as unknown is judged by the answer after it", async ({ visitor, page }) => {
  await page.route("**/solve", async (route) => {
    const solution = await visitor.ask("solve", route.request().postDataJSON());
    solution.moves = solution.moves.map(({ move }) => ({ move, value: "unknown" }));
    await route.fulfill({ body: `${JSON.stringify(solution)}\n` });
  });
  await visitor.open("play?game=tictactoe&move=b2&side=o");
  await expect(visitor.board).toHaveClass(/ready/);
  await visitor.click("tictactoe", "b1");
  await expect(page.locator(".note")).toContainText("b1 turns your draw into a loss");
});

test("the line, the side and the marks outlast Explore and a reload", async ({ visitor, page }) => {
  await visitor.open("play?game=tictactoe&move=b2&side=o");
  await expect(visitor.board).toHaveClass(/ready/);
  await visitor.click("tictactoe", "b1");
  await expect(visitor.history).toHaveText(["b2", "b1?", /./]);
  await page.getByRole("link", { name: "Explore" }).click();
  await visitor.button("First position (Home)").click();
  await expect(page).toHaveURL(/ply=0/);
  await page.getByRole("link", { name: "Play" }).click();
  await page.reload();
  await expect(page.getByText("You play O.")).toBeVisible();
  await expect(visitor.history).toHaveText(["b2", "b1?", /./]);
});

test("play goes on when the server returns", async ({ visitor, page }) => {
  await visitor.open("play?game=tictactoe");
  await expect(visitor.board).toHaveClass(/ready/);
  await page.route("**/api/**", (route) => route.abort("connectionrefused"));
  await visitor.click("tictactoe", "b2");
  await expect(page.getByRole("alert").first()).toContainText("does not answer");
  await page.unroute("**/api/**");
  await expect(visitor.history).toHaveCount(2);
});

test("a lost opponent holds out longest, unless it is to set traps", async ({ visitor, page }) => {
  const subject = { game: "checkers", position: "B:WK14,K23:BK4" };
  await visitor.ask("tables/build", subject);
  const { moves } = await visitor.ask("solve", subject);
  const asked = page.waitForRequest("**/choose");
  await visitor.open(`play?game=checkers&position=${subject.position}&side=white`);
  expect((await asked).postDataJSON().no_traps).toBe(true);
  await expect(visitor.history).toHaveText([moves[0].move]);
  await page.getByLabel("When lost, it").selectOption("traps");
  const again = page.waitForRequest("**/choose");
  await visitor.button("New game").click();
  expect((await again).postDataJSON().no_traps).toBe(false);
});
