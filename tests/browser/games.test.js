import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { story } from "./story.js";
import { A, BEFORE_PASS, eventually, GAMES } from "./support.js";

story(
  "a dropped file of many games gives a list to search",
  { options: ["--depth", "2"] },
  async ({ tab, engine }) => {
    engine.write("games.pgn", `${GAMES}\n[Black "Bad"]\n1. f5 f5\n`);
    const text = readFileSync(`${engine.folder}/games.pgn`);
    await tab.drop({ "games.pgn": Buffer.from(`\ufeff${text}`, "utf16le") });
    await tab.reads(
      "#in-file",
      /3 GAMES IN GAMES.PGN; 1 UNREADABLE\s+Close\s+line \d+, game 4: move 2/,
    );
    await tab.page.getByLabel("Search the games").fill("BERG ake");
    await tab.counts("#in-file .row", 1);
    await tab.page.locator("#in-file .row").click();
    await tab.reads("#name-black", "Åke <i>Berg</i>");
    await tab.reads("#opening", "Tiger");
  },
);

story(
  "a board without a side, or a list of numbers, opens once the user says what it means",
  { options: ["--depth", "1"] },
  async ({ tab }) => {
    await tab.paste(A.slice(0, 64));
    await tab.reads("#toast", /ambiguous/);
    await tab.choose("Side to move", "white");
    await tab.counts("#board .value.proof", 5);
    await tab.drop({ "history.txt": Buffer.from("[37, 43, 18, 19, 26]") });
    await tab.choose("A list of numbers", "indices");
    await tab.reads("#opening", "Tiger");
  },
);

/** The files of saved games, by their names. */
function savedFiles(games) {
  const entries = Object.entries(games).map(([name, fields]) => [
    `data/board/game-${name}.json`,
    JSON.stringify({ outflank_board: 1, ...fields }),
  ]);
  return Object.fromEntries(entries);
}

const WITH_PASS = [...BEFORE_PASS.match(/../g), "pass", "d6"];
const TWO_GAMES = savedFiles({
  a: { black: "Ada", moves: WITH_PASS },
  b: { black: "Bo", moves: ["d3", "e3", "f4", "c3"] },
});

story(
  "a double click discards one game, and the list of discarded ones restores it",
  { files: TWO_GAMES },
  async ({ tab, engine }) => {
    await tab.go("games");
    await tab.page.locator("#saved .beside").first().dblclick({ delay: 100 });
    await tab.reads("#discarded-count", "1 discarded game");
    await tab.page.locator("#toast button").click();
    await tab.counts("#saved .row", 2);
    await tab.button("Discard Ada – White");
    await tab.page.reload();
    await tab.page.locator("#discarded-count").click();
    await tab.button("Restore Ada – White");
    await tab.counts("#saved .row", 2);
    assert.deepEqual([engine.saved().length, engine.saved("discarded").length], [2, 0]);
  },
);

story(
  "a damaged saved file is one row of the list",
  { files: { ...TWO_GAMES, ...savedFiles({ c: { black: "Cy" } }) } },
  async ({ tab }) => {
    await tab.go("games");
    await tab.counts("#saved button.row", 2);
    await tab.reads("#saved p.row", /game-c.json: missing field “moves”/);
  },
);

story(
  "lists count no passes, and a search by moves finds them in a row",
  { files: TWO_GAMES },
  async ({ tab }) => {
    await tab.go("games");
    for (const search of [`${BEFORE_PASS}d6`, "d3 c3", "1. D3 C3 2. E6", "c1 pass d6"]) {
      await tab.page.getByLabel("Search the games").fill("nobody");
      await tab.counts("#saved .row", 0);
      await tab.page.getByLabel("Search the games").fill(search);
      await tab.reads("#saved", /^1 SAVED GAME\s+Ada – White\s+9 moves/);
    }
  },
);

story(
  "WTHOR's games get the names that are dropped with them",
  { files: { "a.pgn": GAMES } },
  async ({ tab, engine }) => {
    engine.run("convert", "a.pgn", "--to", "wthor", "--out", "club.wtb");
    const read = (name) => [name, readFileSync(`${engine.folder}/${name}`)];
    await tab.drop(Object.fromEntries(["club.wtb", "club.jou", "club.trn"].map(read)));
    await tab.reads("#in-file", /3 GAMES IN 3 FILES.*Cup.*Bo – Cy/s);
  },
);

story("a long list starts short, and can be closed", {}, async ({ tab }) => {
  await tab.paste("f5d6\n".repeat(200));
  await tab.counts("#in-file .row", 10);
  await tab.button("Show more (190 left)");
  await tab.counts("#in-file .row", 60);
  await tab.button("Close");
  await tab.counts("#in-file .row", 0);
});

story(
  "all games are saved as one file, which brings back those that are missing",
  { files: TWO_GAMES },
  async ({ tab, engine }) => {
    await tab.go("games");
    const backup = await tab.download("Save all games as a file");
    rmSync(`${engine.folder}/data/board/game-a.json`);
    await tab.drop({ "outflank-games.zip": backup });
    await tab.reads("#toast", "1 game was added. 1 was here already.");
    await tab.reads("#saved", /^2 SAVED GAMES/);
    assert.deepEqual(
      engine.saved().map((game) => game.black),
      ["Ada", "Bo"],
    );
  },
);

story("an address can carry a game, and a bad one says why", {}, async ({ tab, engine }) => {
  const link = (text) => `${engine.url}#game=${text}`;
  await tab.page.goto("about:blank");
  await tab.page.goto(link(encodeURIComponent('[Black "Åke #1"]\n1. f5 d6')));
  await tab.reads("#name-black", "Åke #1");
  await eventually(() => tab.page.url(), /opened-/);
  await tab.page.goto(link("f5f5%E0"));
  await tab.reads("#toast", /^In the text: /);
  await tab.page.goto(link("f5f6"));
  await tab.reads("#opening", "Diagonal");
  await tab.button("Export");
  await tab.counts("#copy-link[hidden]", 1);
});
