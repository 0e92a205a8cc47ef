// The coach: a season, a repertoire and their training. Also the human style and XOT starts.

import assert from "node:assert/strict";
import { SCREENS, story } from "./story.js";
import { B, eventually } from "./support.js";

const PHONE = { ...SCREENS["a phone"], stillClock: true };
const TWO_DAYS = 2 * 86_400;

/** Ada plays the parallel opening twice, once mirrored, and throws a won endgame away. */
const SEASON = [
  { black: "Bo", white: "Ada", date: "2024", moves: ["f5", "f4", "e3", "f6"] },
  { black: "<b>Cy", white: "Ada", date: "2023", moves: ["c4", "c5", "d6"] },
  { black: "Di", white: "Ada", date: "2025", start: B, moves: ["g7"] },
]
  .map((game) => JSON.stringify(game))
  .join("\n");
/** White's answer d6 to f5, in each of the four symmetries. */
const PERPENDICULAR = { f5: "d6", e6: "f4", c4: "e3", d3: "c5" };

const bytes = (text) => new TextEncoder().encode(text);
const squareOf = (tab, mark) =>
  tab.page.locator(`#board [aria-label*="${mark}"]`).getAttribute("data-square");
const row = (tab, text) => tab.page.locator("#panel-coach .row:visible", { hasText: text }).first();

async function coachPage(tab, name) {
  await tab.go("coach");
  await tab.button(name);
}

story(
  "a dropped season shows its recurring mistake, and a lost endgame becomes a puzzle",
  { ...PHONE, options: ["--depth", "6"] },
  async ({ tab }) => {
    await coachPage(tab, "My season");
    await tab.reads("#season-state", /no finished game/);
    await tab.drop({ "season.jsonl": bytes(SEASON) });
    await tab.reads("#season-state", /^3 games of Ada.* Discs given up a game: \d+/);
    await tab.reads("#season-charts", /2\. (f4|c5), where .. is better\s+2 games · Parallel/);
    assert.ok((await tab.page.locator("#content").boundingBox()).height > 500);
    await row(tab, "Parallel (2)").click();
    await tab.reads("#season-charts .unfolded", /<b>Cy · 2023/);

    await row(tab, "where h8 wins by 6").click();
    await tab.reads("#remark", /Here White played 1\. g7\?\?/);
    await tab.go("coach");
    await tab.button("Train 1 mistake as a puzzle");
    await tab.reads("#due-text", /0 moves of your repertoire and 1 puzzle/);
    await tab.button("Train");
    await tab.reads("#exercise-task", /White to move. You played/);
    await tab.cell(await squareOf(tab, "the mistake")).click();
    await tab.reads("#exercise-feedback", /is not the best move/);
    await tab.button("Show me");
    await tab.cell(await squareOf(tab, "the better move")).click();
    await tab.reads("#exercise-feedback", /^Yes, [ah][18]\. The best line/);
    await tab.button("Next exercise");
    await tab.reads("#due-text", /^Nothing is due. The next is due on/);
  },
);

story(
  "a repertoire is built, trained in any symmetry, and comes back when it is due",
  PHONE,
  async ({ tab, openTab }) => {
    await coachPage(tab, "Repertoire");
    await tab.button("White");
    await tab.play("f5d6");
    await tab.button("Add this line");
    await tab.reads("#repertoire-advice", /f5 d6 c3\s+\d+/);
    await tab.reads("#due-badge", "1");

    await tab.button("Training");
    await tab.button("Train");
    await tab.reads("#exercise-task", /White to move. What is your move/);
    const answer = PERPENDICULAR[await squareOf(tab, "last move")];
    await tab.page.locator(`#board .legal:not([data-square=${answer}])`).first().click();
    await tab.reads("#exercise-feedback", /is not in your repertoire/);
    await tab.cell(answer).click();
    await tab.reads("#exercise-task", "This exercise is done.");
    await tab.reads("#exercise-left", "0 due");

    await tab.wait(TWO_DAYS);
    const later = await openTab();
    await later.go("play");
    await later.reads("#reminder-text", "1 exercise is due.");
    await later.button("Train");
    await later.reads("#due-text", /1 move of your repertoire/);
  },
);

story(
  "a repertoire is imported, checked against the engine and my games, and exported",
  { options: ["--depth", "6"] },
  async ({ tab }) => {
    await coachPage(tab, "My season");
    await tab.reads("#season-state", /no finished game/);
    await tab.drop({ "season.jsonl": bytes(SEASON) });
    await tab.reads("#season-state", /^3 games/);
    await tab.button("Repertoire");
    await tab.button("White");
    await tab.drop({
      "lines.sgf": bytes("(;GM[2]SZ[8];B[fe](;W[df]C[my <i>main</i> line])(;W[fd];B[ec];W[db]))"),
    });
    await tab.reads("#repertoire-state", "This repertoire has 5 moves.");
    await tab.reads("#repertoire-advice", /2\. f4, where .. is better/);
    await tab.reads("#repertoire-advice", /4\. f6 in place of d2\s+Ada · 1 game/);

    await tab.play("f5");
    await tab.reads("#repertoire-moves", /d6\s+my <i>main<\/i> line/);
    await tab.button("Remove f4 and what follows");
    await tab.reads("#repertoire-state", "This repertoire has 2 moves.");
    await tab.button("Undo");
    await tab.reads("#repertoire-state", "This repertoire has 5 moves.");

    await tab.go("explore");
    await tab.play("f6");
    await tab.page.locator("#to-repertoire [value=white]").click();
    await tab.go("coach");
    await tab.reads("#repertoire-state", "This repertoire has 6 moves.");
    const exported = `${await tab.download("Export PGN")}`.replace(/\s+/g, " ");
    assert.match(exported, /f5 d6 \{ ?my <i>main<\/i> line ?\}.*f4 2\. e3 d2.*f6/);
  },
);

story("progress is saved as a file, and added on another device", {}, async ({ tab }) => {
  await coachPage(tab, "Training");
  await tab.reads("#due-text", /nothing to train yet/);
  const progress = JSON.parse(await tab.download("Save my progress"));
  await tab.drop({ "wrong.json": bytes("f5d6") });
  await tab.reads("#toast", "wrong.json: it is not a file of progress");
  progress.white = [{ line: "f5 d6 c3 d3" }];
  await tab.drop({ "progress.json": bytes(JSON.stringify(progress)) });
  await tab.reads("#due-text", /2 moves of your repertoire/);
  await tab.page.reload();
  await tab.reads("#due-badge", "2");
});

story(
  "the human style opens like a player of the archive, whose season can be shown",
  { ...PHONE, options: ["--archive", "games.jsonl"], files: { "games.jsonl": SEASON } },
  async ({ tab }) => {
    const name = tab.page.getByLabel("Opens like");
    await name.fill("Eve");
    await tab.button("Start");
    await tab.reads("#toast", /no player in the archive is called/);
    await name.fill("ada");
    await tab.start({ Level: "human 75" });
    await tab.reads("#name-white", "Outflank human 75");
    await tab.play("f5");
    await eventually(tab.mainLine, ["f5", "f4"]);
    await tab.play("g3");
    await eventually(async () => (await tab.mainLine()).length, 4);

    await coachPage(tab, "My season");
    await tab.page.locator("#season-form [name=player]").pressSequentially("bo");
    await tab.choose("Games from", "archive");
    await tab.reads("#season-state", /^1 game of Bo/);
  },
);

story("an XOT start comes from my list, and is left out of the review", {}, async ({ tab }) => {
  const opening = "f5d6c4d3c2b3b4b5";
  await tab.choose("Start from", "listed");
  await tab.button("Start");
  await tab.reads("#toast", "Choose a file of openings first.");
  const file = { name: "xot.txt", mimeType: "text/plain", buffer: Buffer.from(opening) };
  await tab.page.locator("#xot-file").setInputFiles(file);
  await tab.reads("#xot-count", "1 opening");
  await tab.start({ "You play": "both" });
  await tab.play("a4");
  await tab.resign();
  await tab.go("review");
  await tab.reads("#remark", /^Black played 9\. a4/);
  await tab.counts("#losses tr", 3);
  await tab.press("ArrowLeft");
  await tab.press("ArrowLeft");
  await tab.reads("#remark", "");
  assert.equal((await tab.mainLine()).join("").replace(/\?/g, ""), `${opening}a4`);

  await coachPage(tab, "My season");
  await tab.reads("#season-state", /^1 game of Player 1.* Discs given up/);
});

/** Starts to train a line in which White has two moves to find, and finds the first. */
async function answerFirstOfTwo(tab) {
  await coachPage(tab, "Repertoire");
  await tab.button("White");
  await tab.play("f5d6c3d3");
  await tab.button("Add this line");
  await tab.reads("#due-badge", "2");
  await tab.button("Training");
  await tab.button("Train");
  await tab.reads("#exercise-task", /What is your move/);
  await tab.play(PERPENDICULAR[await squareOf(tab, "last move")]);
  await tab.reads("#exercise-feedback", /^Yes/);
  await tab.reads("#exercise-task", /What is your move/);
}

async function finishExercise(tab) {
  await tab.button("Show me");
  await tab.cell(await squareOf(tab, "the better move")).click();
  await tab.reads("#exercise-task", "This exercise is done.");
}

story("an exercise comes back after other moves were analysed", {}, async ({ tab }) => {
  await answerFirstOfTwo(tab);
  await tab.go("analyse");
  await tab.press("Home");
  await tab.counts("#board .legal", 4);
  await tab.press("ArrowRight");
  await tab.counts("#board .legal", 3);
  const other = tab.page.locator("#board .legal:is([data-square=f6], [data-square=c3])");
  await tab.play(await other.getAttribute("data-square"));
  await tab.go("coach");
  await tab.reads("#exercise-task", "This is not the current position.");
  await tab.button("Back to the exercise");
  await finishExercise(tab);
});

story("an exercise goes on after a reload", {}, async ({ tab }) => {
  await answerFirstOfTwo(tab);
  await tab.page.reload();
  await finishExercise(tab);
});
