// The page on phones and in a low window.

import assert from "node:assert/strict";
import { SCREENS, story } from "./story.js";
import { BLUNDER, EARLY_END, eventually } from "./support.js";

const ALWAYS_IN_VIEW = ["#board", "#clock-black", "#clock-white", "#back", "#forward"];
const PHONE = SCREENS["a phone"];

/** Those of the elements that are off the screen, cut off or covered, at any of their edges. */
function outOfView(tab, selectors) {
  const isHidden = (selector) => {
    const element = document.querySelector(selector);
    const { left, right, top, bottom, width, height } = element.getBoundingClientRect();
    const edges = [
      [left + 2, top + height / 2],
      [right - 2, top + height / 2],
      [left + width / 2, top + 2],
      [left + width / 2, bottom - 2],
    ];
    return !edges.every((point) => element.contains(document.elementFromPoint(...point)));
  };
  return tab.page.evaluate(`${JSON.stringify(selectors)}.filter(${isHidden})`);
}

/** The ids of the parts whose content is wider than they are. */
function tooWide(tab) {
  const wide = (all) => all.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.id);
  return tab.page.locator("html, body, #side, #content, #tabs button, .panel").evaluateAll(wide);
}

/** Puts a finger on each point in turn, and lifts it at the last. */
async function touch(tab, points, whileDown = async () => {}) {
  const devtools = await tab.page.context().newCDPSession(tab.page);
  const send = (type, touchPoints) =>
    devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
  await send("touchStart", [points[0]]);
  await whileDown();
  for (const point of points.slice(1)) await send("touchMove", [point]);
  await send("touchEnd", []);
}

async function middleOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

for (const [name, screen] of Object.entries(SCREENS)) {
  story(
    `on ${name}, the board, the clocks and the steps are always in view`,
    screen,
    async ({ tab, engine }) => {
      await tab.start({ Clock: "300+0", "Empty squares": "european" });
      await tab.reads("#play-state", "Your move.");
      await (screen.hasTouch ? tab.cell("f5").tap() : tab.cell("f5").click());
      await eventually(async () => (await tab.mainLine()).length, 2);
      for (const which of ["play", "analyse", "review", "explore", "practise", "coach", "games"]) {
        await tab.go(which);
        assert.deepEqual(
          [await outOfView(tab, ALWAYS_IN_VIEW), await tooWide(tab)],
          [[], []],
          which,
        );
      }
      // The site has no server that could go away.
      if (engine.host) return;
      await engine.kill();
      await tab.reads("#trouble", /gone away/);
      assert.deepEqual(await outOfView(tab, [...ALWAYS_IN_VIEW, "#trouble"]), []);
    },
  );
}

for (const name of ["a phone", "a phone on its side"]) {
  story(
    `on ${name}, a mistake, its explanation and the board are seen together`,
    { ...SCREENS[name], options: BLUNDER },
    async ({ tab }) => {
      await tab.reads("#review-state", /decided/);
      assert.deepEqual(await outOfView(tab, ["#mistakes button"]), []);
      await tab.page.locator("#mistakes button").tap();
      await tab.reads("#remark", /^Here White played/);
      assert.deepEqual(await outOfView(tab, ["#board", "#remark", "#mistakes button"]), []);
    },
  );
}

story(
  "a swipe that starts on the graph leaves the game where it is",
  { ...PHONE, options: [EARLY_END] },
  async ({ tab }) => {
    await tab.reads("#review-state", /decided/);
    await tab.page.locator("#graph").scrollIntoViewIfNeeded();
    const { x, y } = await middleOf(tab.page.locator("#graph"));
    await touch(
      tab,
      [0, 20, 40, 60].map((up) => ({ x, y: y - up })),
    );
    await tab.reads("#moves [aria-current]", /^21a5/);
  },
);

story("a slow press plays its square, unless the finger slides away", PHONE, async ({ tab }) => {
  await tab.go("analyse");
  const showsLine = () => tab.page.locator("#board .step").first().waitFor();
  const [d3, a1, f5] = await Promise.all(["d3", "a1", "f5"].map((it) => middleOf(tab.cell(it))));
  await touch(tab, [d3, a1], showsLine);
  await tab.counts("#board .step", 0);
  await touch(tab, [f5], showsLine);
  await eventually(tab.mainLine, ["f5"]);
});

story("a double tap that closes a dialog plays no move under it", PHONE, async ({ tab }) => {
  await tab.start({ "You play": "both" });
  await tab.button("Resign");
  const devtools = await tab.page.context().newCDPSession(tab.page);
  // The taps carry their own times, so they are a double tap however slow the machine is.
  const tap = async (point, timestamp) => {
    const send = (type, touchPoints) =>
      devtools.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp });
    await send("touchStart", [point]);
    await send("touchEnd", []);
  };
  const square = await middleOf(tab.cell("f5"));
  const button = await middleOf(tab.locate("Play on"));
  await tab.page
    .locator("#resign-dialog")
    .evaluate(
      (dialog, [x, y]) => Object.assign(dialog.style, { translate: `${x}px ${y}px` }) && 0,
      [square.x - button.x, square.y - button.y],
    );
  const start = Date.now() / 1000;
  await tap(square, start);
  await tab.counts("dialog[open]", 0);
  await tap(square, start + 0.1);
  await tap(await middleOf(tab.cell("d3")), start + 1);
  await eventually(tab.mainLine, ["d3"]);
});

for (const name of ["a phone", "a phone on its side"]) {
  story(`on ${name}, the tools are in a menu, and Export fits`, SCREENS[name], async ({ tab }) => {
    await tab.locate("More").tap();
    await tab.locate("Export").tap();
    await tab.reads("#export-dialog h2", "EXPORT");
    assert.deepEqual(await outOfView(tab, ["#download", "#picture"]), []);
  });
}

story(
  "in a laptop's window, Review has Promote and Comment",
  { options: ["1. f5 d6 (1... f6)"] },
  async ({ tab }) => {
    await tab.button("2. f6");
    await tab.reads("#remark", /variation/);
    assert.deepEqual(await outOfView(tab, ["#promote", "#comment", "#remark"]), []);
    await tab.button("Promote");
    await eventually(tab.mainLine, ["f5", "f6"]);
  },
);
