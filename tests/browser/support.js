// Starts `outflank gui` in a scratch folder, and opens it in Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

export const PROGRAM = resolve(
  process.env.OUTFLANK ?? join(import.meta.dirname, "../../target/debug/outflank"),
);
/** Only a hang takes this long. No test measures speed. */
const PATIENCE = 60_000;

/** White to move: h1 -4, g4 -6, h3 -8, d7 -10, g1 -22. */
export const A = "OXXOO---OOXOOOXOOOOXOXO-XXOOOX-XXXOOOXXXXXXXOXXXXXX-OOOXXXXOOO-O O";
/** White to move: h8 +6, e8 +2, c2 0, g7 -4, f8 -18, b8 -24. */
export const B = "-OOOO-OX-O-OOOXXXXOXXXOXXOXOXOOXXXOXOXOOXXXXXXOOXXXXXX-X--OX---- O";
/** After this Black must pass, and White has b4 and d6. */
export const BEFORE_PASS = "d3c3e6d2d1e1b3c1";
/** Over at 1 disc to 24, with 39 empties. */
export const EARLY_END = "f5f4e3d6g4h4g5g6f6e6c7d2c3b8e1b2b4c1g7h8a5";

export function launch() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export class Engine {
  folder = mkdtempSync(join(tmpdir(), "outflank-"));

  async start(...options) {
    const env = { ...process.env, OUTFLANK_DATA: join(this.folder, "data") };
    const stdio = ["ignore", "pipe", "ignore"];
    this.child = spawn(PROGRAM, ["gui", "--no-open", "--hash", "32", ...options], {
      cwd: this.folder,
      env,
      stdio,
    });
    [this.url] = await once(createInterface(this.child.stdout), "line");
  }

  async kill() {
    if (this.child.kill("SIGKILL")) await once(this.child, "exit");
  }

  write(name, content) {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  }

  run(...words) {
    return execFileSync(PROGRAM, words, { cwd: this.folder, encoding: "utf8" });
  }

  saved() {
    const folder = join(this.folder, "data/board");
    const names = existsSync(folder)
      ? readdirSync(folder).filter((it) => it.startsWith("game-"))
      : [];
    return names.sort().map((name) => JSON.parse(readFileSync(join(folder, name), "utf8")));
  }

  /** Whether any of its threads is running or waiting for a core. Only Linux tells. */
  isBusy() {
    const tasks = `/proc/${this.child.pid}/task`;
    const state = (task) => readFileSync(join(tasks, task, "stat"), "utf8").split(") ")[1][0];
    try {
      return readdirSync(tasks).some((task) => state(task) === "R");
    } catch {
      // A thread has just ended.
      return true;
    }
  }
}

/** Waits until `find` yields `expected`, or text that matches it. */
export async function eventually(find, expected = true) {
  const check = expected instanceof RegExp ? assert.match : assert.deepEqual;
  for (const end = Date.now() + PATIENCE; ; await new Promise((go) => setTimeout(go, 20))) {
    const found = await find();
    try {
      return check(found, expected);
    } catch (failure) {
      if (Date.now() > end) throw failure;
    }
  }
}

/** One tab, as its user sees it. */
export class Tab {
  constructor(page) {
    this.page = page;
  }

  static async open(context, url) {
    const tab = new Tab(await context.newPage());
    await tab.page.goto(url);
    await tab.reads("#status", /./);
    return tab;
  }

  cell = (square) => this.page.locator(`#board [data-square=${square}]`);
  button = (name) => this.page.getByRole("button", { name, exact: true }).click();
  choose = (label, value) => this.page.getByRole("combobox", { name: label }).selectOption(value);
  reads = (selector, expected) =>
    eventually(() => this.page.locator(selector).innerText(), expected);
  counts = (selector, expected) => eventually(() => this.page.locator(selector).count(), expected);
  press = (key) => this.page.keyboard.press(key);
  go = (name) => this.page.locator(`[data-tab=${name}]`).click();
  labels = (selector) =>
    this.page.locator(selector).evaluateAll((all) => all.map((it) => it.ariaLabel));
  mainLine = async () => (await this.labels("#moves > button")).map((it) => it.split(" ").pop());

  /** Clicks each square of a transcript, as soon as it is legal. */
  async play(transcript) {
    for (const square of transcript.match(/../g)) {
      await this.page.locator(`#board .legal[data-square=${square}]`).click();
      await eventually(async () =>
        /black|white/.test(await this.cell(square).getAttribute("aria-label")),
      );
    }
  }

  paste(text) {
    return this.page.evaluate((text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }, text);
  }

  drop(name, bytes) {
    return this.page.evaluate(
      ([name, bytes]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
      },
      [name, [...bytes]],
    );
  }

  async download(name) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button(name)]);
    return readFileSync(await download.path());
  }
}

/** What the browser logs once a test has killed the engine, for the socket or a late icon. */
const ENGINE_GONE = /WebSocket|net::ERR_CONNECTION_/;

let browser;

/** A test with an engine and a tab. It fails on any error in the page, or a request to another host. */
export function story(name, { options = [], files = {}, ...device }, tell) {
  test(name, async () => {
    browser ??= await launch();
    const [engine, faults] = [new Engine(), []];
    const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...device });
    context.setDefaultTimeout(PATIENCE);
    context.on("weberror", (fault) => faults.push(fault.error().stack));
    context.on(
      "console",
      (it) => it.type() === "error" && !ENGINE_GONE.test(it.text()) && faults.push(it.text()),
    );
    context.on(
      "request",
      (it) => /^(http:\/\/127.0.0.1:|data:|blob:|file:)/.test(it.url()) || faults.push(it.url()),
    );
    try {
      for (const [file, content] of Object.entries(files)) engine.write(file, content);
      await engine.start(...options);
      await tell({ tab: await Tab.open(context, engine.url), engine, context });
    } finally {
      await context.close();
      await engine.kill();
      rmSync(engine.folder, { recursive: true });
      assert.deepEqual(faults, []);
    }
  });
}

export const closeBrowserAtEnd = () => after(() => browser?.close());
