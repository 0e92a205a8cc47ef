// Several tabs and browsers on one game.

import assert from "node:assert/strict";
import { story } from "./story.js";
import { BLUNDER, eventually, Tab } from "./support.js";

const comments = (engine) => engine.saved().map((game) => game.annotations?.[0].comment);

story(
  "a second tab shows the true clocks, and takes a game over with them",
  { stillClock: true },
  async ({ tab, engine, context, openTab }) => {
    await tab.start({ "You play": "both", Clock: "300+0" });
    await tab.play("f5");
    const second = await openTab();
    await second.reads("#play-state", "This game is being played in another tab.");
    await tab.wait(20);
    await second.reads("#clock-white", "4:40");

    // A duplicated tab starts with a copy of the session's storage, as one that the page opens does.
    const opening = context.waitForEvent("page");
    await tab.page.evaluate(() => void open(location.href));
    const duplicate = new Tab(await opening);
    await duplicate.reads("#play-state", "This game is being played in another tab.");
    await duplicate.cell("f4").click();

    await second.button("Play here");
    await tab.reads("#play-state", "This game is being played in another tab.");
    await second.play("d6");
    await eventually(duplicate.mainLine, ["f5", "d6"]);
    await tab.reads("#clock-white", "4:40");
    await second.wait(5);
    await second.page.goto("about:blank");
    await tab.reads("#play-state", "The game is paused.");
    await tab.reads("#clock-black", "4:55");
    assert.equal(engine.saved().length, 1);
  },
);

story(
  "a closing tab's time is charged even if its last edit arrives late",
  { stillClock: true },
  async ({ tab, openTab }) => {
    // This tab does nothing when it closes. The test stores its edit for it afterwards.
    await tab.page.addInitScript(() => {
      addEventListener("pagehide", (event) => event.stopImmediatePropagation());
    });
    await tab.page.reload();
    await tab.reads("#status", /./);
    await tab.start({ "You play": "both", Clock: "300+0" });
    await tab.play("f5");
    const second = await openTab();
    await second.reads("#play-state", "This game is being played in another tab.");
    await tab.wait(5);
    const { target } = await tab.page.evaluate(() => JSON.parse(sessionStorage.view));
    await tab.page.goto("about:blank");
    await second.reads("#play-state", "The game is paused.");
    await second.reads("#clock-white", "5:00");
    const third = await openTab();
    await third.page.evaluate((target) => {
      const edit = { do: "pause", serial: 1, at: Date.now() };
      localStorage["edits late"] = JSON.stringify([{ target, edit }]);
    }, target);
    await second.reads("#clock-white", "4:55");
  },
);

story(
  "naming a game changes only what was typed, and can be cancelled",
  { options: ["f5d6"] },
  async ({ tab, engine, openTab }) => {
    const second = await openTab();
    const name = async (which, field, text) => {
      await which.go("games");
      await which.button("Name this game");
      await which.page.getByRole("textbox", { name: field }).fill(text);
    };
    await name(tab, "Black", "<script>Ada");
    await name(second, "White", "Bo");
    await second.button("Done");
    await tab.reads("#name-white", "Bo");
    await tab.button("Done");
    await second.reads("#name-black", "<script>Ada");
    await name(tab, "Event", "escaped");
    await tab.press("Escape");
    await name(tab, "Date", "cancelled");
    await tab.button("Cancel");
    await tab.settle();
    const [{ black, white, event, date }] = engine.saved();
    assert.deepEqual([black, white, event, date], ["<script>Ada", "Bo", "", ""]);
    assert.match(engine.run("convert", "data/board", "--to", "pgn"), /Black "<script>Ada"/);
  },
);

story(
  "with the engine away, two tabs each keep their comment",
  { options: ["f5d6"] },
  async ({ tab, engine, openTab }) => {
    const second = await openTab();
    await tab.reads("#review-state", /No /);
    await engine.kill();
    await tab.comment("from the first");
    await second.comment("from the second");
    await second.page.close();
    await engine.start();
    await eventually(() => comments(engine), ["from the first\nfrom the second"]);
  },
);

story(
  "two browsers that change one game merge their changes",
  { options: ["f5"] },
  async ({ tab, engine, context }) => {
    const other = await context.browser().newContext();
    await (await Tab.open(other, engine.url)).play("d6");
    await other.close();
    await tab.play("f6");
    await tab.reads("#moves", /d6\s*2f6/);
    assert.equal(engine.saved().length, 1);
  },
);

story(
  "a discard reaches the other tab, whose edits do not bring the game back",
  { options: ["f5d6"] },
  async ({ tab, engine, openTab }) => {
    const second = await openTab();
    await tab.go("games");
    await tab.button("Discard Black – White");
    await second.reads("#discarded-notice", /has been discarded/);
    await second.comment("still wanted");
    await second.settle();
    await second.page.reload();
    await second.reads("#discarded-notice", /has been discarded/);
    await second.reads("#toast", "");
    assert.equal(engine.saved().length, 0);
    await second.button("Restore");
    await tab.counts("#saved .row", 1);
    assert.deepEqual(comments(engine), ["still wanted"]);
  },
);

story(
  "undoing a deletion after another tab's edit keeps one game with both",
  { options: ["f5d6"] },
  async ({ tab, engine, openTab }) => {
    const second = await openTab();
    await tab.button("Delete");
    await eventually(second.mainLine, ["f5"]);
    await second.comment("seen");
    await tab.reads("#moves", /seen/);
    await tab.press("Control+z");
    await eventually(second.mainLine, ["f5", "d6"]);
    assert.deepEqual(comments(engine), ["seen"]);
  },
);

story(
  "another tab's edit leaves a drill where it is",
  { options: BLUNDER },
  async ({ tab, openTab }) => {
    const second = await openTab();
    await tab.go("practise");
    await tab.button("White: 1 mistake");
    await tab.cell("e8").click();
    await second.go("games");
    await second.button("Name this game");
    await second.page.getByRole("textbox", { name: "White" }).fill("Bo");
    await second.button("Done");
    await tab.reads("#name-white", "Bo");
    await tab.reads("#feedback", "e8 gives up 4. Try again.");
  },
);

story("the sound in one tab leaves the theme from another", {}, async ({ tab, openTab }) => {
  const second = await openTab();
  await tab.button("Light or dark");
  await second.counts("html[data-theme=dark]", 1);
  await second.button("Sound");
  await tab.page.reload();
  await tab.counts("html[data-theme=dark] #sound[aria-pressed=true]", 1);
});
