import assert from "node:assert/strict";
import { story } from "./story.js";
import { B, BLUNDER, eventually } from "./support.js";

story(
  "a mistake is replayed until the right move is found",
  { options: BLUNDER },
  async ({ tab }) => {
    await tab.reads("#review-state", /decided/);
    await tab.go("practise");
    await tab.button("White: 1 mistake");
    await tab.page.locator("#board .legal[data-square=e8]").click();
    await tab.reads("#feedback", "e8 gives up 4. Try again.");
    await tab.counts("#board .value", 0);
    await tab.play("h8");
    await tab.reads("#feedback", "Yes: h8 gives +6. That was the last one.");
  },
);

/** The values of the moves after `line` in the endgame on the board, best first. */
async function solved(tab, engine, line) {
  const start = await tab.page.evaluate(() => window.endgameStart);
  const answer = engine.run("solve", [start, ...line].join(" "), "--moves", "all", "--json");
  return JSON.parse(answer).moves;
}

/** Plays the move that `pick` takes from the values at each turn, until the endgame is over. */
async function playOut(tab, engine, pick) {
  while (/to move/.test(await tab.page.locator("#status").innerText())) {
    if ((await tab.labels("#board .legal")).length === 0) continue;
    const line = await tab.page.evaluate(() => JSON.parse(sessionStorage.view).line);
    await tab.play(pick(await solved(tab, engine, line)).move);
  }
}

story(
  "an endgame is saved only once it is played, and perfect play wins it",
  {},
  async ({ tab, engine }) => {
    await tab.go("practise");
    await tab.choose("Empty squares", "5");
    await tab.button("Set one");
    await tab.reads("#task", /to play and win by/);
    await tab.page.reload();
    await tab.reads("#task", /to play and win by/);
    assert.equal(engine.saved().length, 0);
    await tab.page.evaluate(() => {
      window.endgameStart = JSON.parse(sessionStorage.view).target.game.start;
    });
    const [{ score }] = await solved(tab, engine, []);
    await playOut(tab, engine, (moves) => moves[0]);
    await tab.reads("#task", `Perfect: you won by ${score}.`);
    assert.equal(engine.saved().length, 1);
  },
);

const ENDGAME = JSON.stringify({
  outflank_board: 1,
  start: B,
  moves: [],
  state: { endgame: { color: "white", promised: 6 } },
});

story(
  "a failed endgame shows the move that lost and the line that wins",
  { files: { "data/board/game-endgame.json": ENDGAME } },
  async ({ tab, engine }) => {
    await tab.page.evaluate((start) => Object.assign(window, { endgameStart: start }) && 0, B);
    await tab.reads("#task", "White to play and win by 6.");
    await tab.play("g7");
    await tab.reads("#task", "The win has gone. The best that is left is a loss by 4.");
    await eventually(async () => (await tab.labels("#board .legal")).length > 0);
    const line = await tab.page.evaluate(() => JSON.parse(sessionStorage.view).line);
    const worst = (await solved(tab, engine, line)).at(-1);
    await tab.play(worst.move);
    await tab.reads("#feedback", new RegExp(`^${worst.move} gives up`));
    await tab.button("Take it back");
    await tab.reads("#task", "White to play and win by 6.");
    await tab.counts("#board .legal", 6);

    await tab.play("g7");
    await playOut(tab, engine, (moves) => moves[0]);
    await tab.reads("#task", "You lost by 4, and could have won by 6.");
    await tab.reads("#feedback.costly", /^g7 throws the win away. h8 wins by 6: h8( \w+){9,}$/);
    await tab.button("Show me");
    await tab.counts("[data-square=h8] .good, [data-square=g7] .bad", 2);
    await tab.press("End");
    await tab.button("Retry from there");
    await tab.reads("#task", "White to play and win by 6.");
    await tab.counts("#board .good", 0);
  },
);

story(
  "the drill of mistakes goes on after a reload, unless it was stopped",
  { options: ["f5d6c3d3c4b3b2f4c2", "--depth", "4"] },
  async ({ tab }) => {
    await tab.go("practise");
    await tab.page.getByRole("button", { name: /^Black: \d mistakes/ }).click();
    await tab.button("Skip");
    await tab.reads("#task", /^2 of/);
    await tab.page.reload();
    await tab.page.locator("#task:visible", { hasText: /^2 of/ }).waitFor();
    await tab.button("Stop");
    await tab.page.reload();
    await tab.page.getByRole("button", { name: /^Black: \d mistakes/ }).waitFor();
  },
);

story(
  "after a reload the defence answers a repeated move, but not a step back",
  { files: { "data/board/game-endgame.json": ENDGAME }, lag: 300 },
  async ({ tab }) => {
    await tab.play("g7");
    await tab.page.locator("#board .legal").first().waitFor();
    await tab.press("ArrowLeft");
    await tab.reads("#status", /Black to move/);
    await tab.page.reload();
    await tab.reads("#status", /Black to move/);
    await tab.cell("a1").click();
    await tab.reads("#toast", "This is not the current position.");

    await tab.button("Start again");
    await tab.play("g7");
    await tab.page.reload();
    await tab.reads("#status", /White to move/);
  },
);

story(
  "Stop also ends the search for another endgame",
  { files: { "data/board/game-endgame.json": ENDGAME } },
  async ({ tab }) => {
    await tab.locate("Another").waitFor();
    const isLooking = await tab.page.evaluate(() => {
      for (const label of ["Another", "Stop"]) {
        const buttons = [...document.querySelectorAll("#drill-buttons button")];
        buttons.find((it) => it.textContent === label).click();
      }
      return !document.getElementById("setting").hidden;
    });
    assert.equal(isLooking, false);
  },
);

story("Play leads back to the game that an endgame has replaced", {}, async ({ tab }) => {
  const practise = async () => {
    await tab.go("practise");
    await tab.button("Set one");
    await tab.page.locator("#task:visible").waitFor();
    await tab.go("play");
    await tab.locate("Start").waitFor();
  };
  await tab.start({ "You play": "both" });
  await tab.play("f5");
  await practise();
  await tab.page.reload();
  await tab.button("Back to my unfinished game");
  await tab.play("d6");
  await eventually(tab.mainLine, ["f5", "d6"]);
  await tab.resign();
  await practise();
  assert.equal(await tab.locate("Back to my unfinished game").count(), 0);
});

story("Play does not lead back to a game that has been discarded", {}, async ({ tab }) => {
  await tab.start({ "You play": "both" });
  await tab.play("f5");
  await tab.go("practise");
  await tab.button("Set one");
  await tab.page.locator("#task:visible").waitFor();
  await tab.go("games");
  await tab.page.locator("#saved .beside").click();
  await tab.reads("#discarded-count", "1 discarded game");
  await tab.go("play");
  await tab.locate("Start").waitFor();
  await tab.counts("#to-unfinished-game:visible", 0);
});
