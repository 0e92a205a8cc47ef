// Text that is typed key by key and dragged, as people do it.

import assert from "node:assert/strict";
import { story } from "./story.js";
import { eventually, GAMES } from "./support.js";

const savedComment = (engine) => engine.saved()[0]?.annotations?.[0].comment;

/** Plays f5, and types a comment on it. Returns the box, which keeps the focus. */
async function commentOnMove(tab, engine, text) {
  await tab.go("analyse");
  await tab.play("f5");
  const box = tab.page.locator("#comment");
  await box.pressSequentially(text);
  await eventually(() => savedComment(engine), text);
  return box;
}

story("a comment that is typed key by key stays as typed", {}, async ({ tab, engine }) => {
  await tab.go("analyse");
  await tab.play("f5");
  const box = tab.page.locator("#comment");
  await box.focus();
  let typed = "";
  for (const key of " Try f6.\n\nOr ") {
    await tab.page.keyboard.type(key);
    typed += key;
    await eventually(() => savedComment(engine), typed);
  }
  await tab.page.reload();
  await eventually(() => box.inputValue(), typed);
});

story("text that is dragged within a comment opens no game", {}, async ({ tab, engine }) => {
  const box = await commentOnMove(tab, engine, "f5d6 is good ");
  await box.evaluate((box) => box.setSelectionRange(0, 4));
  const { x, y, width } = await box.boundingBox();
  await tab.page.mouse.move(x + 20, y + 16);
  await tab.page.mouse.down();
  await tab.page.mouse.move(x + width - 30, y + 16, { steps: 8 });
  await tab.page.mouse.up();
  await eventually(() => savedComment(engine), /^ ?is good f5d6$/);
  assert.deepEqual(await tab.mainLine(), ["f5"]);
});

story("the caret stays in place when another tab changes the comment", {}, async (given) => {
  const { tab, engine, openTab } = given;
  const box = await commentOnMove(tab, engine, "a c");
  await tab.press("ArrowLeft");
  const second = await openTab();
  await second.go("analyse");
  await eventually(() => second.page.locator("#comment").inputValue(), "a c");
  for (const text of ["a c d", "first a c d"]) {
    await second.comment(text);
    await eventually(() => box.inputValue(), text);
  }
  await tab.page.keyboard.type("b ");
  await eventually(() => savedComment(engine), "first a b c d");
});

story("Ctrl+Z changes only what can be seen, a step at a time", {}, async ({ tab, engine }) => {
  const box = await commentOnMove(tab, engine, "kept");
  await tab.press("Escape");
  await tab.type("d6");
  await box.dispatchEvent("input");
  await tab.go("games");
  await tab.press("Control+z");
  await tab.go("analyse");
  await tab.settle();
  assert.deepEqual(await tab.mainLine(), ["f5", "d6"]);
  await tab.press("Control+z");
  await eventually(tab.mainLine, ["f5"]);
  assert.equal(savedComment(engine), "kept");
});

story("a search for moves finds its games while a square is half typed", {}, async ({ tab }) => {
  await tab.drop({ "games.pgn": Buffer.from(GAMES) });
  await tab.counts("#in-file .row", 3);
  await tab.page.getByLabel("Search the games").pressSequentially("f5 d6 c");
  await tab.settle();
  assert.ok((await tab.page.locator("#in-file .row").count()) > 0);
});

story(
  "a year that is half typed is no error until it is entered",
  { files: { "a.pgn": GAMES }, options: ["--archive", "a.pgn"] },
  async ({ tab }) => {
    await tab.go("explore");
    const field = tab.page.locator("#filter [name=years]");
    await field.pressSequentially("2020");
    await tab.reads("#explored", "1 game.");
    await field.pressSequentially("-20");
    // Trying a move makes the page ask again, so its answer comes after those for the keys.
    await tab.page.locator("#continuations .row").dispatchEvent("click");
    await tab.reads("#continuations .row >> nth=0", /^d6/);
    await field.press("Enter");
    await tab.reads("#explored", /^“years”: expected years such as/);
  },
);
