import assert from "node:assert/strict";
import { story } from "./story.js";
import { B, BLUNDER, BOOK_VALUES, EARLY_END, eventually } from "./support.js";

story(
  "a pasted game is reviewed, with the better move marked before the mistake",
  { options: ["--depth", "12"] },
  async ({ tab }) => {
    await tab.paste(`${B} g7`);
    await tab.reads("#review-state", "White's 1. g7?? decided the game.");
    await tab.page.locator("#mistakes button").click();
    await tab.reads("#remark", /^Here White played 1. g7\?\? for −4. The best line gives \+6: h8/);
    assert.deepEqual(await tab.labels("#board g:has(> g > .good), #board g:has(> g > .bad)"), [
      "g7, legal move, −4 proof, the mistake",
      "h8, legal move, +6 proof, the better move",
    ]);
    await tab.paste("f5f5");
    await tab.reads("#toast", /move 2 \(f5\): f5 is already taken/);
  },
);

story(
  "the graph fills in as the review goes, and a click on it goes there",
  { options: ["--depth", "8"] },
  async ({ tab }) => {
    await tab.page.evaluate(() => {
      window.states = new Set();
      const state = document.getElementById("review-state");
      new MutationObserver(() => window.states.add(state.textContent)).observe(state, {
        childList: true,
      });
    });
    await tab.paste(EARLY_END);
    await tab.reads("#review-state", /decided/);
    assert.ok(
      await tab.page.evaluate(() =>
        [...window.states].some((it) => it.startsWith("Reviewing: 10 of")),
      ),
    );
    await tab.page.locator("#graph svg").click({ position: { x: 5, y: 50 } });
    await tab.reads("#count-black", "2");
  },
);

story(
  "the deciding move's headline and dot lead to it, and the better move has a value",
  { options: BLUNDER },
  async ({ tab }) => {
    await tab.button("White's 1. g7?? decided the game.");
    await tab.reads("#remark", /^Here White played 1. g7/);
    await tab.press("End");
    await tab.page.locator("#graph .deciding").click({ force: true });
    await tab.reads("#remark", /^Here White played 1. g7/);
    await tab.play("h8");
    await tab.reads("#remark", /^This variation is worth \+6 for White. It goes on: [a-h][1-8] /);
    await eventually(async () => (await tab.page.locator("#board .value.proof").count()) > 0);
  },
);

story("values from the book are drawn as the book's", { options: ["c4c5d6"] }, async ({ tab }) => {
  await tab.page.locator("#mistakes button").first().click();
  await tab.reads("#remark", /^Here White played 2. c5\?.*The book's line gives/);
  await tab.counts(BOOK_VALUES, 3);
});

/** Black gives up as much as it can with each move, but never as much as a mistake. */
function slidingGame(engine) {
  let game = "f5";
  for (let ply = 1; ply < 20; ply++) {
    const options = ["--depth", "6", "--moves", "all", "--threads", "1", "--hash", "16", "--json"];
    const { moves } = JSON.parse(engine.run("analyze", game, ...options));
    const allowed = ply % 2 === 0 ? 2.5 : 0;
    game += moves.findLast(({ score }) => moves[0].score - score <= allowed).move;
  }
  return game;
}

story(
  "a game that slid away in small steps says so, also on its review's page",
  { options: ["--depth", "6", "--no-book"] },
  async ({ tab, engine }) => {
    const SLID = "No single move decided the game: it slid away in small steps.";
    await tab.paste(slidingGame(engine));
    await tab.reads("#review-state", SLID);
    await tab.button("Export");
    await tab.page.goto(`file://${engine.write("review.html", await tab.download("Review page"))}`);
    await tab.reads("#decision", SLID);
  },
);

story("a review is saved with its game, and is not made again", {}, async ({ tab, engine }) => {
  await tab.paste("f5d6");
  await tab.reads("#review-state", "No move changed who was winning.");
  // The saved review is changed, so that it can be told from a new one.
  const [game] = engine.saved();
  game.state.board.review.answer.slid = true;
  await eventually(() => tab.page.url(), /opened-/);
  engine.write(`data/board/game-${tab.page.url().split("/").at(-2)}.json`, JSON.stringify(game));
  await tab.page.reload();
  await tab.reads("#review-state", /slid away/);
});
