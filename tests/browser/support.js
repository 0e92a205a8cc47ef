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
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import { siteEngine } from "./site-engine.js";

export const PROGRAM = resolve(
  process.env.OUTFLANK ?? join(import.meta.dirname, "../../target/debug/outflank"),
);
/** Only a hang takes this long. No test measures speed. */
export const PATIENCE = Number(process.env.PATIENCE ?? 180_000);
/** The values on the board that come from the book, whether they are firm or not. */
export const BOOK_VALUES = "#board .value:is(.book, .firm, .drawn)";

/** White to move: h1 -4, g4 -6, h3 -8, d7 -10, g1 -22. */
export const A = "OXXOO---OOXOOOXOOOOXOXO-XXOOOX-XXXOOOXXXXXXXOXXXXXX-OOOXXXXOOO-O O";
/** White to move: h8 +6, e8 +2, c2 0, g7 -4, f8 -18, b8 -24. */
export const B = "-OOOO-OX-O-OOOXXXXOXXXOXXOXOXOOXXXOXOXOOXXXXXXOOXXXXXX-X--OX---- O";
/** The options that open a game of one blunder in `B`, with a review deep enough to prove it. */
export const BLUNDER = [`${B} g7`, "--depth", "12"];
/** After this Black must pass, and White has b4 and d6. */
export const BEFORE_PASS = "d3c3e6d2d1e1b3c1";
/** Over at 1 disc to 24, with 39 empties. */
export const EARLY_END = "f5f4e3d6g4h4g5g6f6e6c7d2c3b8e1b2b4c1g7h8a5";

/** Three short games. One name has an accent and markup. */
export const GAMES = `[Event "Cup"]\n[Date "2020"]\n[Black "Åke <i>Berg</i>"]\n[White "Bo"]\n[Result "40-24"]\n1. f5 d6 2. c3 d3 3. c4 f4\n
[Date "2024"]\n[Black "Bo"]\n[White "Cy"]\n[Result "20-44"]\n1. c4 e3 2. f5 e6 3. f6\n
[Date "2024"]\n[Black "Cy"]\n[White "Bo"]\n[Result "32-32"]\n1. f5 f6\n`;

export function browserOptions() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  return { executablePath, args: ["--disable-gpu", "--disable-quic"] };
}

export const launch = () => chromium.launch(browserOptions());

class Server {
  folder = mkdtempSync(join(tmpdir(), "outflank-"));
  /** The options that each start has. */
  options = [];
  wasKilled = false;

  async start(...options) {
    const env = { ...process.env, OUTFLANK_DATA: join(this.folder, "data") };
    const stdio = ["ignore", "pipe", "ignore"];
    this.child = spawn(PROGRAM, ["gui", "--no-open", "--hash", "16", ...this.options, ...options], {
      cwd: this.folder,
      env,
      stdio,
    });
    const lines = createInterface(this.child.stdout);
    [this.url] = await Promise.race([once(lines, "line"), once(lines, "close")]);
    assert.ok(this.url, `the engine did not start with ${options.join(" ")}`);
  }

  async kill() {
    this.wasKilled = true;
    if (this.child.kill("SIGKILL")) await once(this.child, "exit");
  }

  write(name, content) {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  }

  run(...words) {
    return execFileSync(PROGRAM, words, { cwd: this.folder, encoding: "utf8", stdio: "pipe" });
  }

  /** The saved games, or with `"discarded"` the discarded ones. */
  saved(subfolder = "") {
    const folder = join(this.folder, "data/board", subfolder);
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

export const Engine = process.env.OUTFLANK_HOST === "site" ? siteEngine(Server) : Server;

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
  button = (name) => this.locate(name).click();
  choose = (label, value) => this.page.getByRole("combobox", { name: label }).selectOption(value);
  reads = (selector, expected) =>
    eventually(() => this.page.locator(selector).innerText(), expected);
  counts = (selector, expected) => eventually(() => this.page.locator(selector).count(), expected);
  locate = (name) => this.page.getByRole("button", { name, exact: true });
  comment = (text) => this.page.getByLabel("Comment on this move").fill(text);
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

  /** Types the squares of a transcript, and waits for the last one's disc. */
  async type(transcript) {
    await this.page.keyboard.type(transcript);
    await this.page.locator(`#board [data-square=${transcript.slice(-2)}] .last`).waitFor();
  }

  /** Starts a game, after choosing the given values in the form's lists. */
  async start(choices) {
    for (const [label, value] of Object.entries(choices)) await this.choose(label, value);
    await this.button("Start");
    await this.page.locator("#playing").waitFor();
  }

  async resign() {
    await this.button("Resign");
    await this.button("Yes, resign");
    await this.reads("#status", /by resignation/);
  }

  /** Waits until every edit that any tab has made is saved. */
  settle() {
    const unsaved = () => Object.keys(localStorage).filter((key) => key.startsWith("edits "));
    return eventually(() => this.page.evaluate(unsaved), []);
  }

  /** Lets time pass in a story that has a `stillClock`. */
  async wait(seconds) {
    await this.settle();
    await this.page.evaluate((seconds) => {
      localStorage.passed = Number(localStorage.passed ?? 0) + 1000 * seconds;
    }, seconds);
  }

  paste(text) {
    return this.page.evaluate((text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }, text);
  }

  /** Drops files, which are given as an object of names and bytes. */
  drop(files) {
    const listed = Object.entries(files).map(([name, bytes]) => [name, [...bytes]]);
    return this.page.evaluate((listed) => {
      const dataTransfer = new DataTransfer();
      for (const [name, bytes] of listed) {
        dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      }
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }, listed);
  }

  async download(name) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button(name)]);
    return readFileSync(await download.path());
  }
}
