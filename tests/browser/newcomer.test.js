// What someone who has never played is shown.

import assert from "node:assert/strict";
import { SCREENS, story } from "./story.js";
import { EARLY_END, eventually } from "./support.js";

/** Whether all of the lesson is in view, so that nothing has to be scrolled. */
const fits = (tab) =>
  tab.page.locator("#content").evaluate((it) => it.scrollHeight <= it.clientHeight + 1);

story("the lessons teach the rules on the board, and save nothing", {}, async ({ tab, engine }) => {
  const next = async (heading) => {
    await tab.button("Next");
    await tab.reads("#lesson-heading", heading);
  };
  await tab.page.locator("#welcome").getByText("How to play").click();
  await tab.reads("#lesson-heading", "1 of 7: Flanking");
  await tab.cell("a1").click();
  await tab.reads("#toast", /^a1 flips nothing/);
  await tab.play("d3");
  await tab.reads("#lesson-text", /has turned black/);

  await tab.cell("c3").click();
  await tab.reads("#toast", /^This step is done/);
  const [notice, button] = await Promise.all(
    ["#toast", "#lesson-next"].map((it) => tab.page.locator(it).boundingBox()),
  );
  assert.ok(notice.y >= button.y + button.height);
  await next("2 of 7: Eight directions");
  assert.equal(await tab.page.locator("#toast").innerText(), "");
  const around = () =>
    Promise.all(
      "c3 d3 e3 c4 e4 c5 d5 e5"
        .split(" ")
        .map(async (it) => (await tab.cell(it).getAttribute("aria-label")).slice(4)),
    );
  assert.deepEqual(await around(), Array(8).fill("white"));
  await tab.page.locator("#board .legal:not([data-square=d4])").first().click();
  await tab.reads("#toast", /try the ringed square/);
  await tab.play("d4");
  assert.deepEqual(await around(), Array(8).fill("black"));

  await next("3 of 7: Passing");
  await tab.play("c1");
  await tab.reads("#status", "White had no move and had to pass. Black to move.");
  await tab.play("d6");
  await tab.reads("#status", "White to move.");

  await next("4 of 7: The end");
  await tab.play("h1");
  await tab.reads("#status", "Black wins 36-26, by 12.");

  await next("5 of 7: Scoring");
  await tab.reads("#lesson-text", /to the winner: a win by 12/);
  await tab.reads("#lesson-tally", /^36\s+\+2 empty\s+26$/);
  await tab.button("Are split");
  await tab.reads("#lesson-text", /splits the empty squares: a win by 10/);
  await tab.reads("#lesson-tally", /^36\s+\+1 empty\s+26\s+\+1 empty$/);
  await tab.reads("#status", "Black wins 36-26, by 10.");

  await next("6 of 7: Corners");
  await tab.page.reload();
  await tab.play("a1");
  await next("7 of 7: Beside a corner");
  await tab.play("b2");
  await tab.reads("#lesson-text", /let White flank its way into the corner/);
  assert.equal(await tab.cell("a1").getAttribute("aria-label"), "a1, white, last move");

  await tab.button("Play a game");
  await tab.reads("#count-black", "2");
  await tab.counts("#new-game-form:not([hidden]), #welcome[hidden]", 2);
  assert.equal(engine.saved().length, 0);
});

for (const locale of ["en", "ja", "zh"]) {
  story(
    `each lesson fits a phone, in ${locale}`,
    { ...SCREENS["a phone"], locale },
    async ({ tab }) => {
      await tab.page.locator("#accept-lessons").tap();
      for (const [at, moves] of ["d3", "d4", "c1d6", "h1", "", "a1", "b2"].entries()) {
        await tab.reads("#lesson-heading", new RegExp(`^${at + 1}`));
        await tab.reads("#lesson-text", /./);
        assert.ok(await fits(tab), `lesson ${at + 1}`);
        if (moves) await tab.type(moves);
        await tab.counts("#lesson-next.primary", 1);
        assert.ok(await fits(tab), `the end of lesson ${at + 1}`);
        await tab.page.locator("#lesson-next").click();
      }
    },
  );
}

story(
  "the lessons pause a game, and lead back to it",
  { stillClock: true },
  async ({ tab, engine }) => {
    await tab.button("No, thanks");
    await tab.page.reload();
    await tab.counts("#welcome[hidden]", 1);
    await tab.start({ "You play": "both", Clock: "300+0" });
    await tab.play("f5");
    await tab.button("How to play");
    await tab.reads("#lesson-heading", /^1 of/);
    await tab.play("d3");
    await tab.wait(1000);
    await tab.go("play");
    await tab.play("d6");
    await tab.reads("#clock-white", "5:00");
    assert.deepEqual(
      engine.saved().map((game) => game.moves),
      [["f5", "d6"]],
    );
  },
);

story("a position that is being set up outlasts the lessons", {}, async ({ tab }) => {
  await tab.go("analyse");
  await tab.button("Set up");
  await tab.cell("a1").click();
  await tab.button("How to play");
  await tab.reads("#count-black", "2");
  await tab.reads("#lesson-heading", /^1 of/);
  await tab.go("analyse");
  await tab.reads("#count-black", "3");
});

story("a tap that plays nothing says why", {}, async ({ tab, openTab }) => {
  const refuses = async (which, square, reason) => {
    await which.cell(square).click();
    await which.reads("#toast", reason);
  };
  await tab.start({ "You play": "both" });
  await refuses(tab, "d4", "d4 is already taken.");
  await refuses(tab, "c3", /^c3 flips nothing\. A move must trap/);
  await tab.play("f5");
  await tab.reads("#toast", "");
  await tab.press("Home");
  await refuses(tab, "d3", "This is not the current position.");
  const second = await openTab();
  await second.reads("#play-state", /another tab/);
  await refuses(second, "d6", "This game is being played in another tab.");
  await tab.resign();
  await refuses(tab, "d6", "The game is over.");
  await tab.paste(`XO${"-".repeat(62)} O`);
  await tab.reads("#status", /must pass/);
  await refuses(tab, "c1", "White has no move and must pass.");
});

story(
  "a tap on the computer's turn is told to wait",
  { options: ["--no-book"] },
  async ({ tab }) => {
    // The computer's move is held back, however fast the machine is.
    await tab.page.evaluate(() => {
      const { setTimeout } = window;
      window.setTimeout = (work, delay) => setTimeout(work, delay === 450 ? 1e9 : delay);
    });
    await tab.start({ "You play": "white" });
    await tab.cell("d3").click();
    await tab.reads("#toast", "Wait: it is Outflank's turn.");
  },
);

/** Plays a game to its end, and returns each tally that was shown with how many discs were lit. */
async function closingCount(tab) {
  await tab.start({ "You play": "both" });
  await tab.type(EARLY_END.slice(0, -2));
  await tab.page.evaluate(() => {
    const tally = document.getElementById("play-tally");
    window.counts = [];
    const note = () => {
      const numbers = [...tally.querySelectorAll("b")].map((it) => it.textContent);
      const lit = document.querySelectorAll("#board .disc:not([display], [opacity])");
      window.counts.push(`${numbers.join("-")}: ${lit.length}`);
    };
    new MutationObserver(note).observe(tally, { childList: true });
  });
  await tab.type(EARLY_END.slice(-2));
  await tab.reads("#play-tally", /^1\s+24\s+\+39 empty$/);
  return tab.page.evaluate(() => window.counts);
}

story(
  "the discs are counted out at the end, once",
  { reducedMotion: "no-preference" },
  async ({ tab }) => {
    const pairs = Array.from({ length: 24 }, (_, at) => `1-${at + 1}: ${at + 2}`);
    const counts = await closingCount(tab);
    assert.deepEqual(counts, ["0-0: 25", ...pairs, "1-24: 25"]);
    for (const key of ["ArrowLeft", "End"]) await tab.press(key);
    await tab.reads("#status", /White wins/);
    await eventually(() => tab.page.evaluate(() => window.counts), counts);
  },
);

story("with less motion the count is there at once", {}, async ({ tab }) => {
  assert.deepEqual(await closingCount(tab), ["1-24: 25"]);
});
