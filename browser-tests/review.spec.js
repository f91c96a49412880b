import { readFileSync } from "node:fs";
import { expect, test } from "./visitor.js";

const TITLE = "<script>alert('é')</script>";
const BOOK = `[Event "${TITLE}"]\r
[GameType "21"]\r
[FEN "W:WK27,K23:BK28,12"]\r
[Result "0-1"]\r
1. 27-32 28-24 2. 23-18 0-1\r
\r
[Event "<img src=x onerror=alert(2)>"]\r
[GameType "21"]\r
1. 11-15 <b>23-19 2. 1-32 *\r
`;

test("a dropped file is stepped through, and its tags stay text", async ({ visitor, page }) => {
  await visitor.open("review");
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], "book.pdn"));
      return transfer;
    },
    [...Buffer.from(`\ufeff${BOOK}`, "utf16le")],
  );
  await page.locator(".welcome").dispatchEvent("drop", { dataTransfer });
  await expect(page.locator(".report h2")).toHaveText(TITLE);
  await expect(page.locator(".report")).toContainText("Confirmed: it is a win for White.");
  await page.keyboard.press("ArrowRight");
  await visitor.expectPosition("B:WK23,K32:B12,K28");

  await page.getByLabel("Game", { exact: true }).selectOption({ index: 1 });
  await expect(page.locator(".report h2")).toHaveText("<img src=x onerror=alert(2)>");
  await expect(page.getByRole("alert")).toContainText("line 9");
  await expect(page.locator("main script, main img, main pre b")).toHaveCount(0);
});

test("each mistake is jumped to, and saved as a comment", async ({ visitor, page }) => {
  await visitor.open("review");
  await page
    .getByLabel("Or paste a game")
    .fill('[FEN "W:WK27,K23:BK28,12"]\n1. 27-31 28-32 2. 23-27 32x23 *');
  await visitor.button("Review").click();
  await expect(page.locator(".finding").first()).toContainText(
    "27-31 turns White's win into a draw",
  );
  await expect(visitor.history).toHaveText(["27-31?", "28-32?", "23-27??", "32x23"]);
  await visitor.button("Next mistake").click();
  await visitor.expectPosition("B:WK23,K31:B12,K28");
  await visitor.button("Next mistake").click();
  await visitor.expectPosition("W:WK23,K31:B12,K32");
  await expect(page.locator('.move[data-move="23-27"]')).toContainText("Loss");
  await page.keyboard.press("p");
  await visitor.expectPosition("B:WK23,K31:B12,K28");

  await visitor.button("Check every game").click();
  await expect(page.getByRole("status")).toContainText("Checked 1 of 1 game");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    visitor.button("Save with comments").click(),
  ]);
  expect(readFileSync(await download.path(), "utf8")).toContain(
    "{27-31 turns White's win into a draw",
  );
});

test("every game is checked while the user looks through them", async ({ visitor, page }) => {
  await visitor.open("review");
  await page.getByLabel("Or paste a game").fill('[FEN "W:W22:BK18"]\n1. 22x15 *\n\n'.repeat(3));
  await visitor.button("Review").click();
  await expect(page.locator(".report")).toContainText("No mistake");
  await expect(page.locator(".report")).toContainText("as checkers; the “Rules” menu");
  let release;
  const hasLooked = new Promise((resolve) => (release = resolve));
  await page.route("**/review", (route) => hasLooked.then(() => route.continue()));
  await visitor.button("Check every game").click();
  await page.getByLabel("Game", { exact: true }).selectOption({ index: 2 });
  release();
  await expect(page.getByRole("status")).toContainText("Checked 3 of 3 games");
});

test("a file is read again under other rules", async ({ visitor, page }) => {
  await visitor.open("review");
  await visitor.upload("flight.pdn", Buffer.from('[GameType "21"][FEN "W:WK29:B1"] 1. 29-4 *'));
  await expect(page.getByRole("alert")).toContainText("not a legal move");
  await page.getByLabel("Rules").fill("checkers,flying_kings");
  await page.keyboard.press("Enter");
  await expect(visitor.history).toHaveText([/29-4/]);
});

test("a book's results are summed up, and outlast a wrong file and a reload", async ({
  visitor,
  page,
}) => {
  const problem = (name, fen, result) =>
    `[Event "${name}"][GameType "21"][FEN "${fen}"] ${result}\n`;
  const book = [
    problem("Sound", "W:W22:B18", "0-1"),
    problem("Cooked", "W:W22:B18", "1-0"),
    problem("Torn", "W:W99:B18", "1-0"),
    problem("Hard", "B:W21-32:B1-12", "1-0"),
  ];
  await visitor.open("review");
  await visitor.upload("book.pdn", Buffer.from(book.join("")));
  await visitor.button("Check every game").click();
  await expect(page.getByRole("status")).toContainText(
    "Checked 4 of 4 games: 1 confirmed, 1 refuted, 1 undecided, 1 unreadable",
  );
  await expect(visitor.button("Build")).toBeVisible();
  await visitor.button("2. Cooked · refuted").click();
  const isKept = async () => {
    await expect(page.locator(".report")).toContainText("Refuted");
    await expect(page.getByRole("option").first()).toHaveText("1. Sound · confirmed");
  };
  await visitor.upload("letter.txt", Buffer.from("Dear Sir, I enclose a problem."));
  await expect(page.getByRole("alert")).toContainText("letter.txt");
  await isKept();
  const read = page.waitForResponse("**/review");
  await page.getByLabel("Rules").fill("checkers");
  await page.keyboard.press("Enter");
  await read;
  await isKept();
  await page.reload();
  await isKept();
});

test("a review waits while the server is busy", async ({ visitor, page }) => {
  const error = { kind: "budget", message: "the server is busy with 2 jobs" };
  await page.route("**/review", (it) => it.fulfill({ status: 429, json: { error } }), { times: 2 });
  await visitor.open("review");
  await visitor.upload("one.pdn", Buffer.from('[GameType "21"][FEN "W:W22:B18"] 0-1'));
  await expect(page.locator(".report")).toContainText("Confirmed");
});
