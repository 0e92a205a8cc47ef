import assert from "node:assert/strict";
import { story } from "./story.js";
import { BEFORE_PASS, EARLY_END, eventually } from "./support.js";

story(
  "a whole game is played against the computer, and its record agrees",
  {},
  async ({ tab, engine }) => {
    await tab.choose("You play", "white");
    await tab.choose("Level", "1");
    await tab.button("Start");
    await tab.reads("#name-black", "Outflank level 1");
    const state = () => tab.page.locator("#play-state").innerText();
    while (!/win|draw/.test(await state())) {
      await tab.page.locator("#board .legal, #to-review:not([hidden])").first().waitFor();
      const [label] = await tab.labels("#board .legal");
      if (label) await tab.play(label.slice(0, 2));
    }
    await eventually(() => engine.saved()[0]?.finished);
    const [{ result, moves }] = engine.saved();
    assert.deepEqual(await tab.mainLine(), moves);
    assert.equal(await state(), ["You win.", "A draw.", "Outflank wins."][Math.sign(result) + 1]);
  },
);

story("a pass is made and plain to see, with the counts and the last move", {}, async ({ tab }) => {
  await tab.start({ "You play": "both" });
  await tab.type(BEFORE_PASS);
  await tab.reads("#status", "Black had no move and had to pass. White to move.");
  assert.deepEqual(await tab.labels("#board .legal"), ["b4, legal move", "d6, legal move"]);
  assert.equal(await tab.cell("c1").getAttribute("aria-label"), "c1, white, last move");
  await tab.reads("#count-black", "8");
  await tab.reads(".to-move b", "4");
  await tab.play("d6");
  assert.deepEqual((await tab.labels("#moves button")).slice(-3), ["8. c1", "pass", "9. d6"]);
});

story("a match changes colours, and discs decide a tie under its scoring", {}, async ({ tab }) => {
  await tab.start({ "You play": "both", Match: "2", "Empty squares": "european" });
  await tab.type(EARLY_END);
  await tab.reads("#status", "White wins 24-1, by 23.");
  await tab.reads("#match-score", "Game 1 of 2: 1-0 to Player 2, +23 on discs.");
  await tab.button("Next game");
  await tab.reads("#name-black", "Player 2");
  await tab.type(EARLY_END);
  await tab.reads("#match-score", "The match is drawn: 1-1, and level on discs.");
});

async function watchMove(tab) {
  await tab.go("analyse");
  await tab.type("f5f6e6f4e3");
  await tab.page.evaluate(() => {
    Object.assign(window, { delays: {}, sounds: 0 });
    const { animate } = Element.prototype;
    Element.prototype.animate = function (frames, timing) {
      window.delays[this.closest("[data-square]").dataset.square] = timing.delay ?? 0;
      return animate.call(this, frames, timing);
    };
    OscillatorNode.prototype.start = () => window.sounds++;
    OscillatorNode.prototype.stop = () => {};
  });
}

story(
  "discs turn in a wave, with a sound only if it is asked for",
  { reducedMotion: "no-preference" },
  async ({ tab }) => {
    await watchMove(tab);
    await tab.play("c5");
    const { delays, sounds } = await tab.page.evaluate(() => ({
      delays: window.delays,
      sounds: window.sounds,
    }));
    assert.ok(
      delays.c5 === 0 && delays.d5 > 0 && delays.e5 > delays.d5 && sounds === 0,
      JSON.stringify(delays),
    );
    await tab.button("Sound");
    await tab.play("c4");
    assert.equal(await tab.page.evaluate(() => window.sounds), 2);
  },
);

story(
  "nothing moves for those who ask for less motion",
  { reducedMotion: "reduce" },
  async ({ tab }) => {
    await watchMove(tab);
    await tab.play("c5");
    assert.deepEqual(await tab.page.evaluate(() => window.delays), {});
  },
);

story(
  "a move on the empty board starts a game, and hints come with a legend",
  {},
  async ({ tab }) => {
    await tab.cell("a1").click();
    await tab.play("f5");
    await eventually(async () => (await tab.mainLine()).length, 2);
    await tab.counts("#board .value", 0);
    await tab.button("Hints");
    await eventually(async () => (await tab.page.locator("#board .value").count()) > 1);
    await tab.reads("#hint-legend", /margin in discs.*estimate\s*book\s*firm\s*= draw\s*proof/s);
  },
);

/** After Black's f8, White must play c1. Black then has to pass, and moves again after White. */
const PERSON_PASSES = `OX--------X------X${"-".repeat(44)}OX X`;

story("the person's own pass stays on screen until they have moved again", {}, async ({ tab }) => {
  await tab.paste(PERSON_PASSES);
  await tab.reads("#count-black", "4");
  await tab.go("play");
  await tab.start({ "Start from": "here" });
  await tab.play("f8");
  await eventually(async () => (await tab.mainLine()).length, 4);
  await tab.reads("#status", "Black had no move and had to pass. Black to move.");
});

story(
  "a move made while the game is starting belongs to that game",
  {},
  async ({ tab, engine }) => {
    await tab.page.evaluate(() => {
      document.getElementById("new-game-form").requestSubmit();
      for (const key of "f5")
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    });
    await eventually(async () => (await tab.mainLine()).length, 2);
    await tab.settle();
    assert.equal(engine.saved().length, 1);
  },
);
