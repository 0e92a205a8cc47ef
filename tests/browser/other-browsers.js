// The main paths in Firefox and WebKit. They need a display, which `xvfb-run` provides.
//
// With SCREENSHOTS in the environment, pictures of the steps are written to that folder.

import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BOOK_VALUES, EARLY_END, Engine, eventually } from "./support.js";
import { BROWSERS, Driver } from "./webdriver.js";

const SCREENS = {
  laptop: { size: { width: 1366, height: 657 }, pointer: "mouse" },
  phone: { size: { width: 360, height: 640 }, pointer: "touch" },
};

/** Opens the board, and collects the errors that it has from then on. */
async function open(driver, address) {
  await driver.send("url", { url: address });
  await driver.reads("#status", /./);
  await driver.run(() => {
    window.faults = [];
    addEventListener("error", ({ message }) => window.faults.push(message));
    addEventListener("unhandledrejection", ({ reason }) => window.faults.push(`${reason}`));
  });
}

async function mainPaths(driver, engine, { pointer }, screenshot) {
  const press = (selector) => driver.press(selector, pointer);
  const play = async (square) => {
    await press(`#board .legal[data-square=${square}]`);
    await driver.has(`[data-square=${square}] .disc:not([display])`);
  };
  const choose = (name, value) =>
    driver.run(
      (name, value) => {
        document.querySelector(`#new-game-form [name=${name}]`).value = value;
      },
      name,
      value,
    );
  const expectNoFaults = async () => {
    assert.deepEqual(await driver.run(() => window.faults), []);
    assert.equal(await driver.text("#toast"), "");
  };

  await open(driver, engine.url);
  await choose("clock", "1800+0");
  await press("#new-game-form [type=submit]");
  await play("f5");
  await eventually(() => engine.saved()[0].moves.length, 2);
  await press("#take-back");
  await driver.reads("#count-black", "2");
  await screenshot("play");

  await press("#new-game");
  await choose("seats", "both");
  await press("#new-game-form [type=submit]");
  await driver.reads("#play-state", "Player 1 to move.");
  for (const square of EARLY_END.match(/../g)) await play(square);
  await driver.reads("#status", "White wins 24-1, by 62.");
  await press("#to-review");
  await press("#review-state button");
  await driver.reads("#remark", /^Here Black played/);
  await screenshot("review");

  await press("#comment");
  await driver.type("here");
  await eventually(() => engine.saved()[1].annotations?.[0].comment, "here");
  await expectNoFaults();
  await driver.send("refresh", {});
  await driver.reads("#moves .comment", "here");

  await open(driver, engine.url);
  await engine.kill();
  await driver.reads("#trouble", /gone away/);
  await engine.start();
  await driver.reads("#trouble", "");
  await press("[data-tab=analyse]");
  await press("#first");
  await driver.has(BOOK_VALUES);
  await screenshot("analyse");
  await press("[data-tab=games]");
  await driver.reads("#saved h2", "2 saved games");

  const pressTool = async (selector) => {
    if (await driver.run(() => document.getElementById("menu").offsetWidth > 0))
      await press("#menu");
    await press(selector);
  };
  await pressTool("#appearance");
  await press("#styles [value=wood]");
  await driver.run(() => {
    const list = Object.assign(document.getElementById("language"), { value: "ja" });
    list.dispatchEvent(new Event("change"));
  });
  await press("#appearance-dialog [type=submit]");
  await pressTool("#how-to-play");
  await driver.reads("#lesson-heading", /はさんで返す/);
  await play("d3");
  await driver.reads("#status", "白の番です。");
  await driver.has(`[data-square=d4] .disc > circle[fill$="X)"]`);
  await screenshot("lesson");
  await expectNoFaults();

  engine.run("review", EARLY_END, "--depth", "2", "--html", "review.html");
  assert.match(readFileSync(join(engine.folder, "review.html"), "utf8"), /^<!doctype html>/);
  await driver.send("url", { url: `file://${join(engine.folder, "review.html")}` });
  await driver.reads("#decision", /decided the game/);
  await screenshot("page");
}

for (const [browser, howToStart] of Object.entries(BROWSERS)) {
  for (const [name, screen] of Object.entries(SCREENS)) {
    test(`the main paths work in ${browser} on a ${name}`, async () => {
      const engine = new Engine();
      engine.options = ["--threads", "1", "--depth", "2"];
      const driver = await Driver.start(howToStart);
      const screenshot = async (step) => {
        if (!process.env.SCREENSHOTS) return;
        const path = join(process.env.SCREENSHOTS, `${browser}-${name}-${step}.png`);
        writeFileSync(path, await driver.send("screenshot"), "base64");
      };
      try {
        await engine.start();
        await driver.resize(screen.size);
        await mainPaths(driver, engine, screen, screenshot);
      } finally {
        await driver.stop();
        await engine.kill();
        rmSync(engine.folder, { recursive: true });
      }
    });
  }
}
