// What was played stays as it was played.

import assert from "node:assert/strict";
import { story } from "./story.js";
import { EARLY_END, eventually } from "./support.js";

const TWO_PEOPLE = { "You play": "both" };

/** Waits until the saved game's clocks run or stand. A tab starts them only once it has the lock. */
function clocksRun(engine, expected) {
  const since = () => engine.saved()[0]?.state.board.play.clocks.running_since;
  return eventually(() => typeof since() === "number", expected);
}

story(
  "browsing a finished game changes neither its moves nor its result",
  {},
  async ({ tab, engine }) => {
    await tab.start(TWO_PEOPLE);
    await tab.type(EARLY_END);
    await tab.reads("#play-state", "Player 2 wins.");
    const [{ moves, result }] = engine.saved();
    for (const key of ["u", "Home", "ArrowRight"]) await tab.press(key);
    await tab.cell("d6").click();
    await tab.go("analyse");
    await tab.play("d6");
    await tab.reads("#moves .variation", "2d6");
    assert.equal(await tab.locate("Promote").isDisabled(), true);
    await tab.go("play");
    await tab.reads("#play-state", "Player 2 wins.");
    assert.deepEqual(
      engine.saved().map((game) => [game.moves, game.result]),
      [[moves, result]],
    );
  },
);

story("moves that are tried in Analyse do not become the game", {}, async ({ tab, engine }) => {
  await tab.start(TWO_PEOPLE);
  await tab.play("f5");
  await tab.go("analyse");
  await tab.play("d6c3");
  await tab.go("play");
  await tab.play("f6");
  await eventually(() => engine.saved()[0].moves, ["f5", "f6"]);
  await tab.reads("#moves .variation", "2d63c3");
});

story(
  "taking back restores the clocks, and a fallen flag is final",
  { stillClock: true },
  async ({ tab, engine }) => {
    await tab.start({ ...TWO_PEOPLE, Clock: "180+2" });
    await clocksRun(engine, true);
    await tab.wait(6);
    await tab.play("f5");
    await tab.reads("#clock-black", "2:56");
    for (let round = 0; round < 3; round++) {
      await tab.play("d6");
      await tab.reads("#clock-white", "3:02");
      await tab.press("u");
      await tab.reads("#clock-white", "3:00");
    }
    await tab.wait(180);
    await tab.reads("#status", "Black wins on time.");
    await tab.press("u");
    await tab.page.reload();
    await tab.reads("#clock-white", "0.0");
    await tab.reads("#clock-black", "2:56");
    const [{ moves, result, ending }] = engine.saved();
    assert.deepEqual([moves, result, ending], [["f5"], 64, "time"]);
  },
);

story(
  "a reload gives no time back, and the clocks stand still outside Play",
  { stillClock: true },
  async ({ tab, engine }) => {
    await tab.start({ ...TWO_PEOPLE, Clock: "300+0", "Start from": "random" });
    await clocksRun(engine, true);
    await tab.reads("#play-state", /to move/);
    assert.ok((await tab.mainLine()).length >= 4);
    assert.equal(await tab.locate("Take back").isDisabled(), true);
    await tab.wait(20);
    await tab.page.reload();
    await tab.reads("#play-state", /to move/);
    await tab.reads(".to-move .clock", "4:40");
    await clocksRun(engine, true);
    await tab.go("games");
    await clocksRun(engine, false);
    await tab.wait(1000);
    await tab.go("play");
    await clocksRun(engine, true);
    await tab.wait(10);
    await tab.reads(".to-move .clock", "4:30");
  },
);

story(
  "moves that are taken back are gone, and played ones cannot be deleted",
  {},
  async ({ tab, engine }) => {
    await tab.start(TWO_PEOPLE);
    await tab.play("f5d6c3");
    await tab.button("Take back");
    await tab.button("Export");
    await eventually(() => tab.page.locator("#exported").inputValue(), /\n1\. f5 d6 \*/);
    await tab.button("Close");
    await tab.resign();
    await tab.go("analyse");
    assert.equal(await tab.locate("Delete").isDisabled(), true);
    await tab.go("games");
    await tab.reads("#saved .row", /2 moves.*−64/s);
    assert.equal(engine.saved()[0].ending, "resignation");
  },
);

story("a match has each game once, and its names go on", { lag: 500 }, async ({ tab, engine }) => {
  await tab.start({ ...TWO_PEOPLE, Match: "2" });
  await tab.resign();
  await tab.go("games");
  await tab.button("Name this game");
  await tab.page.getByRole("textbox", { name: "Black" }).fill("Ada");
  await tab.button("Done");
  await tab.go("play");
  await tab.button("Next game");
  await tab.reads("#name-white", "Ada");
  await tab.play("f5");
  await tab.go("games");
  await tab.page.locator("#saved .row", { hasText: "Game 1 of 2" }).click();
  await tab.reads("#name-black", "Ada");
  await tab.go("play");
  await tab.button("Next game");
  await eventually(tab.mainLine, ["f5"]);
  await tab.reads("#match-score", "Game 2 of 2: 1-0 to Player 2, +64 on discs.");
  assert.equal(engine.saved().length, 2);
});

story(
  "the form for a new game is obeyed, and the old game is left alone",
  {},
  async ({ tab, engine }) => {
    await tab.choose("You play", "white");
    await tab.cell("f5").click();
    await tab.reads("#toast", /Press Start/);
    assert.equal(engine.saved().length, 0);

    await tab.choose("Clock", "custom");
    await tab.page.getByLabel("Minutes each").fill("-1");
    await tab.start({ ...TWO_PEOPLE, Clock: "" });
    await tab.play("f5");
    await tab.button("New game");
    await tab.cell("d6").click();
    await tab.button("Cancel");
    await tab.play("f6");
    await eventually(() => engine.saved().map((game) => game.moves), [["f5", "f6"]]);
  },
);

story("resigning asks first", {}, async ({ tab, engine }) => {
  await tab.start(TWO_PEOPLE);
  await tab.locate("Resign").dblclick();
  await tab.button("Play on");
  await tab.play("f5");
  assert.equal(engine.saved()[0].result, null);
  await tab.button("Resign");
  await tab.locate("Yes, resign").dblclick();
  await tab.reads("#status", "Black wins by resignation.");
  await tab.reads("#tabs [aria-current]", "Play");
});
