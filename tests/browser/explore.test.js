import assert from "node:assert/strict";
import { story } from "./story.js";
import { eventually, GAMES } from "./support.js";

story(
  "the archive is explored, filtered and opened as the board stands",
  { files: { "a.pgn": GAMES }, options: ["--archive", "a.pgn"] },
  async ({ tab }) => {
    await tab.go("explore");
    await tab.reads("#explored", "3 games.");
    await tab.page.locator("#continuations .row").click();
    await tab.reads("#continuations .row >> nth=0", /d6\s+Perpendicular\s+2/);
    assert.equal(
      (await tab.labels(".split"))[0],
      "White won 1, drew 0 and lost 1; mean margin +4.0",
    );
    await tab.page.getByRole("combobox", { name: "Player" }).fill("b");
    await tab.reads("#explored", /could be any of: Bo \(3\); Åke/);
    await tab.page.getByRole("combobox", { name: "Player" }).fill("cy");
    await tab.choose("Colour", "white");
    await tab.reads("#explored", "1 game of Cy, who won 1, drew 0 and lost 0.");
    assert.deepEqual(await tab.labels(".split"), [
      "Cy won 1, drew 0 and lost 0; mean margin +24.0",
    ]);
    await tab.page.locator("#archived .row").click();
    await eventually(tab.mainLine, ["f5", "d6", "c4", "d3", "c3"]);
    await tab.page.locator("#panel-explore").getByLabel("Years").fill("2019-2021");
    await tab.reads("#explored", "0 games of Cy.");
  },
);

story(
  "a chosen player's bars have their own results, whichever side is to move",
  { files: { "a.pgn": GAMES }, options: ["--archive", "a.pgn"] },
  async ({ tab }) => {
    await tab.go("explore");
    await tab.page.getByRole("combobox", { name: "Player" }).fill("bo");
    await tab.reads("#explored", "3 games of Bo, who won 0, drew 1 and lost 2.");
    assert.match(
      (await tab.labels(".split"))[0],
      /^Bo won 0, drew 1 and lost 2; mean margin −13.3/,
    );
    await tab.reads(".split .lost", "67%");
  },
);

story(
  "without an archive the explorer shows the book, and takes one that is dropped",
  {},
  async ({ tab }) => {
    await tab.go("explore");
    await tab.reads("#explored", /drop an archive here/);
    await tab.counts("#continuations .row", 4);
    await tab.drop({ "club.pgn": Buffer.from(GAMES) });
    await tab.reads("#explored", "3 games.");
    const other = { name: "one.txt", mimeType: "text/plain", buffer: Buffer.from("f5d6") };
    await tab.page.locator("#archive-file").setInputFiles(other);
    await tab.reads("#explored", "1 game.");
  },
);

const MANY_GAMES = Array.from({ length: 35 }, (_, at) => `[Black "P${at}"]\n1. f5 d6 2. c3\n`);
const LARGE_ARCHIVE = {
  files: { "a.pgn": MANY_GAMES.join("\n") },
  options: ["--archive", "a.pgn"],
};

story(
  "every game of the archive can be reached, and a colour needs a player",
  LARGE_ARCHIVE,
  async ({ tab }) => {
    await tab.go("explore");
    await tab.counts("#archived .row", 30);
    assert.equal(await tab.page.locator("#panel-explore").getByLabel("Colour").isDisabled(), true);
    await tab.button("Older");
    await tab.reads("#archived h2", "GAMES 31 TO 35 OF 35");
    await tab.page.locator("#archived .row").last().click();
    await tab.reads("#name-black", "P0");
  },
);

story(
  "exploring adds nothing to a game, and a double click plays one move",
  LARGE_ARCHIVE,
  async ({ tab, engine }) => {
    await tab.paste("f5");
    await tab.reads("#review-state", /No /);
    await tab.go("explore");
    await tab.page.locator("#continuations .row", { hasText: "d6" }).dblclick({ delay: 150 });
    await tab.reads("#continuations .row b", "c3");
    await tab.reads("#moves [aria-current]", "2d6");
    const [{ moves, variations }] = engine.saved();
    assert.deepEqual([moves, variations], [["f5"], undefined]);
  },
);

story("a tab works alone, on the state and the engine that it is given", {}, async ({ tab }) => {
  await tab.page.route("**/main.js", (route) =>
    route.fulfill({ contentType: "text/javascript", body: "" }),
  );
  await tab.page.reload();
  await tab.page.evaluate(async () => {
    const { exploreTab } = await import("./app/tabs/explore.js");
    await (await import("./app/texts.js")).loadTexts();
    const state = {
      about: {},
      node: { position: "any" },
      game: { textOf: () => "" },
      refresh() {},
    };
    const engine = { isOnline: true, ask: async () => ({ moves: [{ move: "a1", score: 2 }] }) };
    document.getElementById("panel-explore").hidden = false;
    exploreTab(state, engine, {}).update(true);
  });
  await tab.reads("#continuations", /^a1\s+\+2.0$/);
});
