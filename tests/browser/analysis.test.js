import assert from "node:assert/strict";
import { story } from "./story.js";
import { A, BEFORE_PASS, BOOK_VALUES, eventually } from "./support.js";

story("every move has its value, and book, estimate and proof differ", {}, async ({ tab }) => {
  await tab.go("analyse");
  await tab.counts(BOOK_VALUES, 4);
  await tab.paste("f5f4e3d6g4h4g5g6");
  await tab.reads("#review-state", /decided|No /);
  await tab.go("analyse");
  await eventually(async () => (await tab.page.locator("#board .value.estimate").count()) > 2);
  await tab.reads("#effort", /Depth ([6-9]|\d\d)/);
  await tab.paste(A);
  await tab.counts("#board .value.proof", 5);
  const values = (await tab.labels("#board .legal")).map((it) => it.replace(", legal move,", ""));
  assert.deepEqual(values, [
    "g1 −22 proof",
    "h1 −4 proof",
    "h3 −8 proof",
    "g4 −6 proof",
    "d7 −10 proof",
  ]);
  await tab.reads("#evaluation", "+4");
  await tab.cell("h1").hover();
  await tab.counts("#board .step", 7);
  await tab.press(" ");
  await eventually(tab.mainLine, ["h1"]);
});

story("firm values and drawn lines of the book are marked", {}, async ({ tab }) => {
  await tab.go("analyse");
  await tab.play("f5");
  await tab.counts("#board .value.drawn", 2);
  const values = (await tab.labels("#board .legal")).map((it) => it.replace(", legal move,", ""));
  assert.deepEqual(values.slice(1), ["d6 = drawn line", "f6 = drawn line"]);
  await tab.play("d6");
  await eventually(async () => (await tab.labels("#board .legal")).join().includes("−2 firm"));
  await tab.go("explore");
  await eventually(async () => (await tab.page.locator("#continuations .drawn").count()) > 0);
});

story("variations are walked, annotated, promoted and pruned", {}, async ({ tab, engine }) => {
  await tab.go("analyse");
  await tab.play("f5d6c3");
  await tab.press("ArrowLeft");
  await tab.press("ArrowLeft");
  await tab.play("f6e6");
  await tab.comment("<img src=x> good");
  await tab.button("Good move");
  await tab.reads("#moves .variation", /f6.*e6!<img src=x> good/);
  await tab.button("Promote");
  await eventually(tab.mainLine, ["f5", "f6", "e6!"]);
  await tab.press("ArrowLeft");
  await tab.press("ArrowDown");
  await tab.reads("#opening", "Perpendicular");
  await tab.button("Delete");
  await tab.counts("#moves .variation", 0);
  await tab.button("Undo");
  await eventually(() => engine.saved()[0].variations?.[0].moves, ["d6", "c3"]);
  assert.deepEqual(engine.saved()[0].annotations, [
    { ply: 3, comment: "<img src=x> good", glyphs: [1] },
  ]);
});

story(
  "a position is set up by clicking, on a board that is turned and mirrored",
  {},
  async ({ tab, engine }) => {
    const corner = async () => {
      const { x, y } = await tab.cell("a1").boundingBox();
      const far = await tab.cell("h8").boundingBox();
      return `${y < far.y ? "top" : "bottom"} ${x < far.x ? "left" : "right"}`;
    };
    await tab.button("Turn the board");
    assert.equal(await corner(), "top right");
    await tab.button("Turn the board");
    await tab.button("Mirror the board");
    assert.equal(await corner(), "bottom left");
    await tab.go("analyse");
    await tab.button("Set up");
    await tab.button("Clear");
    for (const square of ["a1", "a1", "b1"]) await tab.cell(square).click();
    await tab.choose("To move", "white");
    await tab.button("Analyse it");
    await eventually(() => tab.labels("#board .legal"), ["c1, legal move, +64 proof"]);
    await eventually(() => engine.saved()[0]?.start, `OX${"-".repeat(62)} O`);
  },
);

story(
  "a deletion is undone after a reload, and a move that was played again is listed once",
  { options: ["1. f5 d6 2. c3 {Tiger}"] },
  async ({ tab }) => {
    await tab.go("analyse");
    await tab.press("ArrowLeft");
    await tab.locate("Delete").dblclick();
    await eventually(tab.mainLine, ["f5"]);
    await tab.play("d6");
    await tab.settle();
    await tab.page.reload();
    await eventually(tab.mainLine, ["f5", "d6"]);
    await tab.press("Control+z");
    await eventually(tab.mainLine, ["f5"]);
    await tab.press("Control+z");
    await tab.reads("#moves", "1f52d63c3Tiger");
    await tab.press("Control+Shift+z");
    await eventually(tab.mainLine, ["f5"]);
  },
);

story(
  "Undo takes back the latest edit, even if the engine has not answered that yet",
  { options: ["1. f5 d6"], lag: 500 },
  async ({ tab, engine }) => {
    await tab.go("analyse");
    await tab.play("c3");
    await tab.button("Good move");
    await tab.press("Control+z");
    await tab.page.locator("#redo:enabled").waitFor();
    assert.deepEqual(await tab.mainLine(), ["f5", "d6", "c3"]);
    assert.deepEqual(engine.saved()[0].moves, ["f5", "d6", "c3"]);
  },
);

story(
  "a position that is being set up survives, and hides the game from keys and Export",
  { options: ["f5d6"] },
  async ({ tab }) => {
    await tab.go("analyse");
    await tab.button("Set up");
    await tab.button("Clear");
    for (const square of ["a1", "b1", "b1"]) await tab.cell(square).click();
    await tab.go("analyse");
    await tab.press("Home");
    await tab.page.reload();
    await tab.reads("#count-white", "1");
    await tab.button("Export");
    await tab.choose("Format", "json");
    await eventually(
      () => tab.page.locator("#exported").inputValue(),
      /"start":"XO-{62} X","moves":\[\]/,
    );
    await tab.button("Close");
    await tab.button("Cancel");
    await tab.reads("#moves [aria-current]", "2d6");
  },
);

story("a double click on Analyse it plays no move", {}, async ({ tab, engine }) => {
  await tab.go("analyse");
  await tab.button("Set up");
  await tab.locate("Analyse it").click();
  await tab.counts("#lines .row", 4);
  await tab.page.locator("#lines .row").first().hover();
  await tab.page.mouse.down({ clickCount: 2 });
  await tab.page.mouse.up({ clickCount: 2 });
  await tab.settle();
  assert.deepEqual(engine.saved()[0].moves, []);
});

story(
  "notes go to the move that forces a pass, and the arrows leave a mark alone",
  {},
  async ({ tab, engine }) => {
    await tab.go("analyse");
    await tab.type(BEFORE_PASS);
    await tab.comment("no reply");
    await tab.button("Good move");
    for (const key of ["ArrowDown", "ArrowLeft"]) await tab.press(key);
    await tab.reads("#moves [aria-current]", "7b3");
    await tab.settle();
    assert.deepEqual(engine.saved()[0].annotations, [{ ply: 8, comment: "no reply", glyphs: [1] }]);
  },
);
