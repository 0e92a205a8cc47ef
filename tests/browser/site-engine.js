// Puts the static site in the place of `outflank gui`, so that the board's tests run on both.

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { StaticHost } from "./site-host.js";

/** The tests that stop the server, look at its process or its options, or change its files. */
const NEED_THE_SERVER = new RegExp(
  [
    "engine has gone|engine away|engine together|failure to save|closed tab|only the secret",
    "two browsers|a tab works alone|is not made again|random use",
    "saved as one file|an address can carry",
  ].join("|"),
);
/** Each test has to load the engine afresh, so only these run unless `OUTFLANK_ALL` is set. */
const USUAL = new RegExp(
  [
    "a whole game is played|a match changes colours|hints come with|taking back restores",
    "every move has its value|variations are walked|a pasted game is reviewed|graph fills in",
    "the archive is explored|WTHOR's games|a game is exported|a mistake is replayed",
    "an endgame is saved|survive a reload|saved in version 2|discards one game|a discard reaches",
    "a dropped season|a repertoire is built|the human style",
  ].join("|"),
);

const OPTIONS = {
  threads: { type: "string" },
  depth: { type: "string" },
  level: { type: "string" },
  scoring: { type: "string" },
  archive: { type: "string" },
  "no-book": { type: "boolean" },
};

/** This runs in the page. It holds back each answer until the test has a copy of the games. */
function mirrorGames() {
  const { set } = Object.getOwnPropertyDescriptor(Worker.prototype, "onmessage");
  const mirror = async () => {
    const { inTransaction, resultOf } = await import(`${window.siteFolder}database.js`);
    const all = await inTransaction("games", "readonly", (store) => resultOf(store.getAll()));
    const games = all.filter(({ folder }) => folder === "saved" || folder === "discarded");
    const text = (game) => new TextDecoder().decode(game.bytes);
    await window.keepGames(games.map((game) => [game.folder, game.name, text(game)]));
  };
  Object.defineProperty(Worker.prototype, "onmessage", {
    set(receive) {
      let earlier = Promise.resolve();
      set.call(this, (event) => {
        const isOnGames = /^\{"id":null,"(name|folder|added)"/.test(event.data.json);
        earlier = earlier.then(isOnGames && mirror).then(() => receive?.(event));
      });
    },
  });
}

/** This runs in the page. It leaves the browser as an earlier visit would have. */
async function prepareBrowser({ games, archive }) {
  const { inTransaction } = await import(`${window.siteFolder}database.js`);
  const { downloadLargeFiles } = await import(`${window.siteFolder}downloads.js`);
  await downloadLargeFiles(() => {});
  await inTransaction("games", "readwrite", async (store) => {
    for (const [name, text] of games) {
      store.put({ folder: "saved", name, modified: 1, bytes: new TextEncoder().encode(text) });
    }
  });
  const { decoded, keepArchive } = await import(`${window.siteFolder}archive.js`);
  if (archive) await keepArchive([decoded(archive)]);
}

/** Returns the class for the site. `Server` is the one for `outflank gui`. */
export function siteEngine(Server) {
  return class extends Server {
    static skips = (name) =>
      NEED_THE_SERVER.test(name) || !(process.env.OUTFLANK_ALL || USUAL.test(name));

    async attach(context) {
      this.context = context;
      this.host = await StaticHost.start();
      await context.exposeFunction("keepGames", (games) => this.#keep(games));
      await context.addInitScript(`window.siteFolder = "${this.host.moduleUrl("site/")}"`);
      await context.addInitScript(mirrorGames);
    }

    async start(...options) {
      // A game comes first, and may start with the hyphen of an empty square.
      const input = options.splice(0, /^--[a-z]/.test(options[0] ?? "--none") ? 0 : 1);
      const { values } = parseArgs({ args: [...this.options, ...options], options: OPTIONS });
      const settings = JSON.stringify({
        hash: 8,
        depth: values.depth && Number(values.depth),
        level: values.level && Number(values.level),
        scoring: values.scoring,
        book: !values["no-book"],
      });
      this.host.alter = (name, content) =>
        name.endsWith("/settings.js") ? `export const settings = ${settings};` : content;

      const read = (name, encoding) => readFileSync(join(this.folder, name), encoding);
      const board = join(this.folder, "data/board");
      const games = (existsSync(board) ? readdirSync(board) : []).map((file) => [
        file.slice("game-".length, -".json".length),
        read(`data/board/${file}`, "utf8"),
      ]);
      const name = values.archive;
      const archive = name && { name, base64: read(name, "base64") };
      const page = await this.context.newPage();
      await page.goto(this.host.moduleUrl("icon.svg"));
      await page.evaluate(prepareBrowser, { games, archive });
      await page.close();
      const link = input.map((game) => `#game=${encodeURIComponent(game)}`);
      this.url = this.host.url + link.join("");
    }

    async kill() {
      await this.host?.stop();
    }

    /** Writes the browser's games where the server would have them. */
    #keep(games) {
      const board = join(this.folder, "data/board");
      rmSync(board, { recursive: true, force: true });
      mkdirSync(board, { recursive: true });
      for (const [folder, name, text] of games) {
        this.write(`data/board/${folder === "saved" ? "" : "discarded/"}game-${name}.json`, text);
      }
    }
  };
}
