import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { closeBrowserAtEnd, eventually, story, Tab } from "./support.js";

closeBrowserAtEnd();

story("a game and the place in it survive a reload", {}, async ({ tab }) => {
  await tab.go("analyse");
  await tab.play("f5d6");
  await tab.press("ArrowLeft");
  await tab.play("f6");
  await tab.page.reload();
  await tab.reads("#opening", "Diagonal");
  await tab.reads("#moves .variation", /f6/);
  await tab.reads("#tabs [aria-current]", "Analyse");
});

const VERSION_1 = readFileSync(new URL("../stored/v1-board.json", import.meta.url));

story(
  "a game saved in version 1 opens with its match, its clocks and its variation",
  { files: { "data/board/game-stored.json": VERSION_1 } },
  async ({ tab }) => {
    await eventually(tab.mainLine, ["f5", "d6"]);
    await tab.reads("#moves .variation", /f6/);
    await tab.reads("#match-score", /^Game 1 of 2/);
    await tab.reads("#clock-white", /^(29:59|30:00)/);
  },
);

story("a second tab opens the same game and follows it", {}, async ({ tab, engine, context }) => {
  await tab.go("analyse");
  await tab.play("f5");
  await eventually(() => engine.saved().length, 1);
  const second = await Tab.open(context, engine.url);
  await second.play("d6");
  await eventually(tab.mainLine, ["f5", "d6"]);
  await tab.play("c3");
  await eventually(second.mainLine, ["f5", "d6", "c3"]);
  assert.equal(engine.saved().length, 1);
});

story(
  "two browsers that change one game both keep theirs",
  {},
  async ({ tab, engine, context }) => {
    await tab.go("analyse");
    await tab.play("f5");
    await eventually(() => engine.saved().length, 1);
    const other = await context.browser().newContext();
    await (await Tab.open(other, engine.url)).play("d6");
    await eventually(() => engine.saved()[0].moves.length, 2);
    await other.close();
    await tab.play("f6");
    await tab.reads("#toast", /Both versions are kept/);
    assert.deepEqual(
      engine.saved().map((it) => it.moves.join("")),
      ["f5d6", "f5f6"],
    );
  },
);

story(
  "the page says that the engine has gone, and loses nothing until it is back",
  {},
  async ({ tab, engine }) => {
    await tab.go("analyse");
    await tab.play("f5d6");
    await eventually(() => engine.saved()[0]?.moves.length, 2);
    await engine.kill();
    await tab.reads("#trouble", /gone away/);
    await tab.page.getByLabel("Comment on this move").fill("written meanwhile");
    await engine.start();
    await tab.page.locator("#trouble").waitFor({ state: "hidden" });
    await eventually(() => engine.saved()[0].annotations?.[0].comment, "written meanwhile");
    await tab.play("c5");
    await eventually(() => engine.saved().map((it) => it.moves.join("")), ["f5d6c5"]);
    await eventually(async () => (await tab.page.locator("#board .value").count()) > 0);
  },
);

story("a change outlives its tab and the engine together", {}, async ({ tab, engine, context }) => {
  await tab.go("analyse");
  await tab.play("f5");
  await eventually(() => engine.saved().length, 1);
  await engine.kill();
  await tab.page.getByLabel("Comment on this move").fill("last words");
  await tab.page.close();
  await engine.start();
  await (await Tab.open(context, engine.url)).reads("#moves", /last words/);
});

story("saved games are named, listed, discarded and brought back", {}, async ({ tab, engine }) => {
  await tab.go("analyse");
  await tab.play("f5");
  await tab.go("games");
  await tab.button("Name this game");
  await tab.page.getByRole("textbox", { name: "Black" }).fill("<script>Ada");
  await tab.button("Done");
  await tab.button("Discard <script>Ada – White");
  await eventually(() => engine.saved().length, 0);
  await tab.button("Undo");
  await tab.page.locator("#saved .row").click();
  await eventually(tab.mainLine, ["f5"]);
  assert.match(engine.run("convert", "data/board", "--to", "pgn"), /Black "<script>Ada"/);
});

story("a failure to save is shown", {}, async ({ tab, engine }) => {
  engine.write("data/board", "a file in the folder's place");
  await tab.go("analyse");
  await tab.play("f5");
  await tab.reads("#trouble", /NOT saved/);
});

story("a closed tab stops its searches", { options: ["--no-book"] }, async ({ tab, engine }) => {
  await tab.go("analyse");
  await tab.reads("#effort", /Depth/);
  await eventually(() => engine.isBusy());
  await tab.page.close();
  await eventually(() => engine.isBusy(), false);
});

story(
  "Undo brings back every deletion that its notice has covered",
  { options: ["1. f5 d6 2. c3 (2. c5 f4) d3", "--depth", "1"] },
  async ({ tab }) => {
    await tab.button("3. c5");
    await tab.reads("#moves [aria-current]", "3c5");
    const before = await tab.page.locator("#moves button").count();
    for (const move of ["c5", "d6"]) {
      await tab.page.getByRole("button", { name: "Delete" }).press("Enter");
      await tab.reads("#toast", new RegExp(`Deleted ${move}`));
    }
    await tab.page.locator("#toast button").click();
    await tab.counts("#moves button", before);
  },
);

story(
  "a game that is opened twice is saved once, and its address leads back to it",
  { options: ["--depth", "1"] },
  async ({ tab, engine }) => {
    await tab.paste("f5d6");
    await eventually(() => tab.page.url(), /opened-.*d6$/);
    const address = tab.page.url();
    for (const [game, name] of [
      ["f5f6", "Diagonal"],
      ["f5d6", "Perpendicular"],
      ["f5f4", "Parallel"],
    ]) {
      await tab.paste(game);
      await tab.reads("#opening", name);
    }
    await eventually(() => engine.saved().length, 3);
    await eventually(() => tab.page.url(), /f4$/);
    await tab.page.goto(address);
    await tab.reads("#opening", "Perpendicular");
  },
);
