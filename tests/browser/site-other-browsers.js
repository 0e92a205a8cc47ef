// What the site asks of a browser, in Firefox and WebKit. They need a display.

import assert from "node:assert/strict";
import { test } from "node:test";
import { StaticHost } from "./site-host.js";
import { B, eventually, PATIENCE } from "./support.js";
import { BROWSERS, Driver } from "./webdriver.js";

/** This runs in the page. It stops an endless search, and then keeps every worker busy. */
async function stopAndSolve(position) {
  const { engine } = window;
  while (engine.network !== "full") await new Promise((go) => setTimeout(go, 50));
  let ended = 0;
  const { terminate } = Worker.prototype;
  Worker.prototype.terminate = function () {
    ended++;
    terminate.call(this);
  };
  const controller = new AbortController();
  const stopWhenDeep = ({ depth }) => depth >= 14 && controller.abort();
  const fields = { position: "f5d6c3", moves: "all", solve: true };
  await engine.ask("analyze", fields, controller.signal, stopWhenDeep).catch(() => {});
  const answers = [1, 2, 3].map(() => engine.ask("analyze", { position, solve: true }));
  const scores = (await Promise.all(answers)).map((answer) => answer.score);
  await navigator.serviceWorker.ready;
  return { scores, ended };
}

/** This runs in the page. It keeps a worker reading the saved games for as long as the page lives. */
function keepReading() {
  const read = () => window.engine.ask("saved").then(read);
  // With two requests under way, the worker is never idle between an answer and the next request.
  read();
  read();
}

/** Opens the site with a game, which it saves. */
async function visit(t, browser) {
  const host = await StaticHost.start();
  t.after(() => host.stop());
  // A script of Firefox's driver would get its own copy of any module that it imports.
  host.alter = (name, content) =>
    name.endsWith("/site/start.js") ? `${content}window.engine = engine;` : content;
  const driver = await Driver.start(browser);
  t.after(() => driver.stop());
  await driver.send("timeouts", { script: PATIENCE });
  await driver.send("url", { url: `${host.url}#game=f5d6` });
  await driver.reads("#opening", "Perpendicular");
  return { host, driver };
}

for (const [name, browser] of Object.entries(BROWSERS)) {
  test(`in ${name}, a page that is left while it reads the saved games blocks no other`, async (t) => {
    const { host, driver } = await visit(t, browser);
    // The worker is between two transactions in about one try of three.
    for (let tries = 0; tries < 4; tries++) {
      await driver.run(keepReading);
      await driver.send("url", { url: "about:blank" });
      await driver.send("url", { url: host.url });
      await driver.reads("#opening", "Perpendicular");
    }

    await driver.send("back", {});
    await driver.send("back", {});
    const countGames = () =>
      window.engine?.isOnline
        ? window.engine.ask("saved").then(({ games }) => games.length)
        : document.getElementById("trouble").textContent;
    // The driver's script is lost if the page reloads under it.
    await eventually(() => driver.run(countGames).catch(String), 1);
    await driver.reads("#opening", "Perpendicular");
  });

  test(`in ${name}, a search stops without losing its worker, and the site works offline`, async (t) => {
    const { host, driver } = await visit(t, browser);
    const outcome = await driver.run(stopAndSolve, B);
    assert.deepEqual(outcome, { scores: [6, 6, 6], ended: 0 });
    await eventually(() => driver.run(() => navigator.serviceWorker.controller !== null));

    await host.stop();
    await driver.send("url", { url: "about:blank" });
    await driver.send("url", { url: host.url });
    await driver.reads("#opening", "Perpendicular");
    assert.equal(await driver.run(() => document.getElementById("network").hidden), true);
  });
}
