// What only the static site has: its downloads, its workers, its storage and its updates.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { chromium } from "playwright-core";
import { StaticHost } from "./site-host.js";
import { SCREENS } from "./story.js";
import {
  B,
  BOOK_VALUES,
  browserOptions,
  eventually,
  GAMES,
  PATIENCE,
  PROGRAM,
  Tab,
} from "./support.js";

const WHOLE_GAME =
  "f5f4e3d2c4f6g6c5d3h6c6b6h7d6e2f2h5g5e1c3b3f3e6f7c2a2a4c1g4f1" +
  "g1h3c7h4g7d8f8e7b8g8b4d7b1g2e8a1g3b7a6h1a7d1c8b2h2a8b5h8a3a5";
const LARGE_FILE = /^data\/(full|book)-/;

/** A test with a static host, and a browser on a phone that keeps its data when it restarts. */
function visit(name, tell) {
  test(name, async (t) => {
    const folder = mkdtempSync(join(tmpdir(), "outflank-"));
    const host = await StaticHost.start();
    const faults = [];
    let context;
    t.after(async () => {
      await context?.close();
      await host.stop();
      rmSync(folder, { recursive: true });
    });
    async function restart() {
      await context?.close();
      const options = { ...browserOptions(), ...SCREENS["a phone"], reducedMotion: "reduce" };
      context = await chromium.launchPersistentContext(join(folder, "profile"), options);
      context.setDefaultTimeout(PATIENCE);
      context.on("weberror", (fault) => faults.push(fault.error().stack));
      context.on("request", (request) => {
        const url = request.url();
        if (!url.startsWith(host.url) && !/^(blob|data):/.test(url)) faults.push(url);
      });
      return context;
    }
    await restart();
    const open = (fragment = "") => Tab.open(context, host.url + fragment);
    const native = (...words) => execFileSync(PROGRAM, words, { cwd: folder, encoding: "utf8" });
    await tell({ t, host, folder, open, restart, native, context });
    assert.deepEqual(faults, []);
  });
}

/** This runs in the page. The first `count` workers that unpack a file get only a part of it. */
function spoilUnpacking(count) {
  const { postMessage } = Worker.prototype;
  let spoilt = 0;
  Worker.prototype.postMessage = function (message) {
    const isSpoilt = message.packed && spoilt++ < count;
    postMessage.call(
      this,
      isSpoilt ? { ...message, packed: message.packed.slice(0, 99) } : message,
    );
  };
}

/** Lets the page's scripts reach the page's own engine as `engine`, once it has the full network. */
async function withEngine({ page }, host) {
  await page.evaluate(async (module) => {
    window.engine = (await import(module)).pageEngine();
  }, host.moduleUrl("app/engine.js"));
  await eventually(() => page.evaluate(() => engine.network), "full");
  return (action, fields) => page.evaluate((it) => engine.ask(...it), [action, fields]);
}

const isKeptOffline = ({ page }) => page.evaluate(() => !!navigator.serviceWorker.controller);

visit(
  "a first visit plays after 2.5 MB, then gets the full network, and works offline after a restart",
  async ({ t, host, open, restart }) => {
    let release;
    const released = new Promise((resolve) => {
      release = resolve;
    });
    const isLater = (name) => LARGE_FILE.test(name) || name === "service-worker.js";
    host.alter = async (name, content) => (isLater(name) ? released.then(() => content) : content);
    const tab = await open();
    await tab.start({ Level: "3" });
    await tab.play("f5");
    await eventually(async () => (await tab.mainLine()).length, 2);
    const bytes = host.sent.reduce((sum, file) => sum + file.bytes, 0);
    t.diagnostic(`${bytes} bytes until the computer's first move`);
    await tab.reads("#network", /small network/);
    await tab.go("analyse");
    await eventually(async () => (await tab.page.locator("#board .value").count()) > 0);
    await tab.counts(BOOK_VALUES, 0);

    await tab.page.evaluate(() => {
      const notice = document.getElementById("network");
      window.notices = [];
      const note = () => window.notices.push(notice.textContent);
      new MutationObserver(note).observe(notice, { childList: true, characterData: true });
    });
    release();
    await tab.page.locator("#network").waitFor({ state: "hidden" });
    assert.match((await tab.page.evaluate(() => window.notices)).join(), /100%/);
    await eventually(async () => (await tab.page.locator(BOOK_VALUES).count()) > 0);
    await eventually(() => isKeptOffline(tab));
    const session = await tab.page.context().newCDPSession(tab.page);
    const { installabilityErrors } = await session.send("Page.getInstallabilityErrors");
    assert.deepEqual(installabilityErrors, []);
    const moves = await tab.mainLine();
    await tab.settle();

    await host.stop();
    await restart();
    const later = await open();
    await eventually(later.mainLine, moves);
    assert.equal(await later.page.locator("#network").isHidden(), true);
    await later.paste(`${B} g7`);
    await later.reads("#review-state", "White's 1. g7?? decided the game.");
    assert.ok(bytes <= 2_500_000, `${bytes} bytes`);
  },
);

/** Copies the site as if it had been built again, with another title. */
function nextVersion(host, folder) {
  const old = host.version;
  const version = "0123456789abcdef";
  cpSync(host.folder, folder, { recursive: true });
  renameSync(join(folder, old), join(folder, version));
  const copies = ["index.html", `${version}/index.html`];
  for (const name of [...copies, "service-worker.js", `${version}/site/assets.js`]) {
    const text = readFileSync(join(folder, name), "utf8").replaceAll(old, version);
    // The policy holds the hash of the import map, which has changed.
    const page = text.replace(/<meta http-equiv.*>/, '<meta name="next">');
    writeFileSync(join(folder, name), page);
  }
  return folder;
}

visit(
  "an update takes over only when it is whole, keeps the games, and leaves an open tab its version",
  async ({ host, folder, open }) => {
    const old = await open();
    await old.start({ "You play": "both" });
    await old.play("f5d6");
    const ask = await withEngine(old, host);
    await eventually(() => isKeptOffline(old));
    const oldVersion = host.version;
    /** Looks for an update, and returns the state in which the new service worker ends. */
    const update = () =>
      old.page.evaluate(async () => {
        const { installing } = await (await navigator.serviceWorker.ready).update();
        while (installing && !["redundant", "activated"].includes(installing.state)) {
          await new Promise((resolve) => installing.addEventListener("statechange", resolve));
        }
        return installing?.state;
      });
    const isNext = async (tab) => (await tab.page.locator("meta[name=next]").count()) === 1;

    host.folder = nextVersion(host, join(folder, "next"));
    host.alter = (name, content) => (name.endsWith("/pool.js") ? null : content);
    await eventually(update, "redundant");
    const during = await open();
    assert.equal(await isNext(during), false);
    await during.page.close();

    host.alter = (_, content) => content;
    await eventually(async () => {
      await update();
      const tab = await open();
      await eventually(tab.mainLine, ["f5", "d6"]);
      return isNext(tab).finally(() => tab.page.close());
    });
    // The old tab starts its first search only now, when the host no longer has its files.
    assert.equal((await ask("analyze", { position: B, solve: true })).score, 6);
    const scripts = old.page.workers().map((worker) => worker.url());
    assert.ok(scripts.length > 1 && scripts.every((url) => url.includes(oldVersion)), scripts);
    assert.equal(host.sent.filter(({ name }) => LARGE_FILE.test(name)).length, 2);
  },
);

/** The memory of the browser's largest page, without the browser's own program. Only Linux tells. */
async function pageMemory(context) {
  const session = await context.browser().newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const sizes = processInfo
    .filter((it) => it.type === "renderer")
    .map(({ id }) => {
      const status = readFileSync(`/proc/${id}/status`, "utf8");
      const bytes = (key) => 1024 * Number(status.match(`${key}:\\s*(\\d+)`)[1]);
      return bytes("VmHWM") - bytes("RssFile");
    });
  return Math.max(...sizes);
}

visit(
  "several workers give the desktop's values and review, a deep search stops, and memory is bounded",
  async ({ t, host, folder, open, native, context }) => {
    const tab = await open();
    const ask = await withEngine(tab, host);
    await tab.page.evaluate(() => {
      window.controller = new AbortController();
      const fields = { position: "f5d6c3", moves: "all", solve: true };
      const note = (step) => Object.assign(window, { step });
      window.deep = engine.ask("analyze", fields, controller.signal, note).catch(() => "stopped");
    });
    await eventually(() => tab.page.evaluate(() => window.step?.depth >= 12));
    assert.deepEqual(await tab.page.evaluate(() => step.moves.map((it) => it.move).sort()), [
      "d3",
      "f3",
      "f4",
      "g5",
    ]);

    // All this is answered while that search goes on, and it never ends by itself.
    await tab.start({ Level: "10", "You play": "white" });
    await eventually(async () => (await tab.mainLine()).length, 1);
    const expected = JSON.parse(native("review", WHOLE_GAME, "--depth", "6", "--json"));
    const review = await ask("review", { game: WHOLE_GAME, depth: 6 });
    const marked = (key, value) => (key === "choices" ? value?.map((it) => it.score) : value);
    assert.equal(JSON.stringify(review.moves, marked), JSON.stringify(expected.moves, marked));
    const workers = tab.page.workers();
    assert.equal(workers.length, 4);
    await tab.page.evaluate(() => controller.abort());
    assert.equal(await tab.page.evaluate(() => deep), "stopped");
    // A worker can run this only once its search has ended.
    assert.deepEqual(await Promise.all(workers.map((it) => it.evaluate(() => 1))), [1, 1, 1, 1]);
    const values = await ask("analyze", { position: B, moves: "all", solve: true });
    assert.deepEqual(
      [values.exact, values.move, values.moves.map((it) => it.score)],
      [true, "h8", [6, 2, 0, -4, -18, -24]],
    );
    const withoutArchive = await pageMemory(context);

    // A large archive replaces the workers, and a search that is under way still ends.
    await tab.page.evaluate(() => {
      window.late = engine.ask("analyze", { position: "f5d6c3", move_time: 2 });
    });
    writeFileSync(join(folder, "large.txt"), `${WHOLE_GAME}\n`.repeat(4000));
    await tab.go("explore");
    const archive = process.env.OUTFLANK_ARCHIVE ?? join(folder, "large.txt");
    await tab.page.setInputFiles("#archive-file", archive);
    await tab.reads("#explored", /^[\d,]+ games?\./);
    assert.ok(await tab.page.evaluate(async () => (await late).depth > 0));
    await eventually(() => tab.page.workers().length, 2);
    const withArchive = await pageMemory(context);
    t.diagnostic(`at most ${withoutArchive} bytes, and ${withArchive} with the archive`);
    // The recorded peak is sometimes reset between the two readings, so both are checked.
    const peak = Math.max(withoutArchive, withArchive);
    assert.ok(peak < 300e6, `${peak} bytes`);
  },
);

visit(
  "games come by link, leave as one file, outlast a full storage, and differ from visit to visit",
  async ({ host, folder, open, native, context }) => {
    await context.addInitScript(() => {
      if (!navigator.storage) return;
      navigator.storage.persist = async () => Object.assign(window, { wasAsked: true });
    });
    const tab = await open(`#game=${encodeURIComponent("1. f5 {good} d6")}`);
    await eventually(tab.mainLine, ["f5", "d6"]);
    await eventually(() => tab.page.evaluate(() => window.wasAsked));
    await context.grantPermissions(["clipboard-read", "clipboard-write"]);
    await tab.page.locator("#export").dispatchEvent("click");
    await tab.page.locator("#copy-link").click();
    const copied = () => tab.page.evaluate(() => navigator.clipboard.readText());
    await eventually(copied, new RegExp(`^${host.url}#game=.*f5.*d6$`));
    await tab.press("Escape");
    const ask = await withEngine(tab, host);

    await tab.go("analyse");
    const [rules] = tab.page.workers().filter((it) => it.url().endsWith("/worker.js"));
    await rules.evaluate(() => {
      self.put = IDBObjectStore.prototype.put;
      IDBObjectStore.prototype.put = () => {
        throw new DOMException("It is full.", "QuotaExceededError");
      };
    });
    await tab.play("c3");
    await tab.reads("#trouble", /NOT saved.*It is full/);
    await rules.evaluate(() => {
      IDBObjectStore.prototype.put = self.put;
    });
    await tab.play("d3");
    await tab.page.locator("#trouble").waitFor({ state: "hidden" });

    await tab.go("games");
    const backup = await tab.download("Save all games as a file");
    writeFileSync(join(folder, "games.zip"), backup);
    assert.match(native("convert", "games.zip", "--to", "pgn"), /f5 \{good\}.*d6 2\. c3 d3/s);
    await ask("discard", { name: (await ask("saved")).games[0].name });
    await tab.drop({ "outflank-games.zip": backup });
    await tab.reads("#toast", /1 game was added/);

    await tab.go("explore");
    await tab.drop({ "archive.pgn": Buffer.from(GAMES) });
    await tab.reads("#explored", /^\d games?\./);
    const draw = (ask) => Promise.all([1, 2, 3].map(async () => (await ask("opening")).moves));
    const first = await draw(ask);
    await tab.page.close();
    const again = await withEngine(await open(), host);
    assert.notDeepEqual(await draw(again), first);
    assert.equal((await again("about")).archive, true);
    assert.equal((await again("explore", { depth: 1 })).games, 3);
  },
);

visit("a file that fails to unpack once is unpacked again", async ({ context, open }) => {
  await context.addInitScript(spoilUnpacking, 1);
  const tab = await open("#game=f5d6");
  await tab.reads("#opening", "Perpendicular");
});

visit("a file that never unpacks is named on the page", async ({ context, host }) => {
  await context.addInitScript(spoilUnpacking, Number.MAX_SAFE_INTEGER);
  const tab = new Tab(await context.newPage());
  await tab.page.goto(host.url);
  await tab.reads("#trouble", /data\/\S+\.bin: it is damaged/);
});
