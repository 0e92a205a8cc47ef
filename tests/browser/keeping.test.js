import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { story } from "./story.js";
import { eventually, Tab } from "./support.js";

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

story(
  "the page says that the engine has gone, and loses nothing until it is back",
  {},
  async ({ tab, engine }) => {
    await tab.go("analyse");
    await tab.play("f5d6");
    await eventually(() => engine.saved()[0]?.moves.length, 2);
    await engine.kill();
    await tab.reads("#trouble", /gone away/);
    await tab.comment("written meanwhile");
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
  await tab.comment("last words");
  await tab.page.close();
  await engine.start();
  await (await Tab.open(context, engine.url)).reads("#moves", /last words/);
});

story(
  "a failure to save is shown, and the moves are saved once that is possible",
  {},
  async ({ tab, engine }) => {
    engine.write("data/board", "a file in the folder's place");
    await tab.go("analyse");
    await tab.play("f5");
    await tab.reads("#trouble", /NOT saved/);
    await tab.play("d6");
    rmSync(join(engine.folder, "data/board"));
    await tab.play("c3");
    await tab.page.locator("#trouble").waitFor({ state: "hidden" });
    assert.deepEqual(engine.saved()[0].moves, ["f5", "d6", "c3"]);
  },
);

story("a closed tab stops its searches", { options: ["--no-book"] }, async ({ tab, engine }) => {
  await tab.go("analyse");
  await tab.reads("#effort", /Depth/);
  await eventually(() => engine.isBusy());
  await tab.page.close();
  await eventually(() => engine.isBusy(), false);
});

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

story(
  "a game whose main line was changed opens again with its notes",
  {},
  async ({ tab, engine }) => {
    await tab.paste("f5d6");
    await tab.reads("#opening", "Perpendicular");
    await tab.comment("first thoughts");
    await tab.button("Previous move");
    await tab.play("f6");
    await tab.button("Promote");
    await eventually(tab.mainLine, ["f5", "f6"]);
    await tab.paste("f5d6");
    await tab.reads("#moves .variation:has([aria-current])", "2d6first thoughts");
    assert.equal(engine.saved().length, 1);
  },
);

story(
  "a change that release 0.2.0 left in the browser is saved",
  {},
  async ({ tab, engine, openTab }) => {
    const draft = { name: "left", revision: null, game: { moves: ["f5", "f4"] }, state: {} };
    await tab.page.evaluate(
      (text) => localStorage.setItem("draft left", text),
      JSON.stringify(draft),
    );
    await eventually((await openTab()).mainLine, ["f5", "f4"]);
    assert.equal(engine.saved().length, 1);
  },
);

const VERSION_2 = readFileSync(new URL("../stored/v2-board.json", import.meta.url));

story(
  "a game saved in version 2 opens with its clocks, its notes and what it can take back",
  { files: { "data/board/game-stored.json": VERSION_2 }, stillClock: true },
  async ({ tab }) => {
    await tab.reads("#moves", /f5\s*2d6\s*solid\s*2f6/);
    await tab.reads("#match-score", "Game 2 of 2: 1-0 to Player 1, +10 on discs.");
    await tab.reads("#clock-white", "2:52");
    await tab.button("Go on");
    await tab.button("Take back");
    await tab.reads("#clock-white", "3:00");
    await tab.reads("#clock-black", "2:56");
  },
);

story("a game goes on when the browser tab's storage is full", {}, async ({ tab }) => {
  await tab.page.evaluate(() => {
    const { setItem } = Storage.prototype;
    Storage.prototype.setItem = function (key, text) {
      if (this === sessionStorage) throw new DOMException("It is full.", "QuotaExceededError");
      setItem.call(this, key, text);
    };
  });
  await tab.start({ "You play": "both" });
  await tab.play("f5d6");
  await eventually(tab.mainLine, ["f5", "d6"]);
});
