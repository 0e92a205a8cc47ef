// Runs a test in a browser that all tests of the process share.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { test } from "node:test";
import { Engine, launch, PATIENCE, Tab } from "./support.js";

/** What the browser logs for the connections that fail once a test has killed the engine. */
const ENGINE_GONE = /WebSocket|net::ERR_/;

/** The sizes that the page is designed for. */
export const SCREENS = {
  "a phone": { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true },
  "a phone on its side": { viewport: { width: 640, height: 360 }, hasTouch: true, isMobile: true },
  "a small phone": { viewport: { width: 320, height: 568 }, hasTouch: true, isMobile: true },
  "a laptop": { viewport: { width: 1366, height: 657 } },
};

/** Running all stories with a lag finds those that count on a quick answer. */
const LAG = Number(process.env.LAG ?? 0);

let browser;
let closing;

/**
 * Closes the browser unless another story starts within a second. Node's `after` will not do: if the
 * first tests are skipped, it runs before the later files are loaded, and the process never ends.
 */
function closeWhenIdle() {
  closing = setTimeout(() => {
    browser.close();
    browser = undefined;
  }, 1000);
}

/** Makes the page's time stand still, except when `Tab.wait` moves it on. */
function stopTheClock() {
  const start = Date.UTC(2030, 0);
  Date.now = () => start + Number(localStorage.passed ?? 0);
}

/** Makes each of the server's answers reach the page `lag` milliseconds late, as on a busy machine. */
function delayAnswers(lag) {
  Object.defineProperty(WebSocket.prototype, "onmessage", {
    set(receive) {
      this.addEventListener("message", (message) => setTimeout(() => receive(message), lag));
    },
  });
}

/** Collects the page's errors, and its requests to other hosts. */
function watchForFaults(context, engine) {
  const faults = [];
  context.on("weberror", (fault) => faults.push(fault.error().stack));
  context.on("console", (message) => {
    // An engine in the browser learns from a failed request for a blob that its search is to stop.
    const isStopSignal = message.location().url.startsWith("blob:");
    const isExpected = isStopSignal || (engine.wasKilled && ENGINE_GONE.test(message.text()));
    if (message.type() === "error" && !isExpected) faults.push(message.text());
  });
  context.on("request", (request) => {
    const isLocal = /^(http:\/\/127.0.0.1:|data:|blob:|file:)/.test(request.url());
    if (!isLocal) faults.push(request.url());
  });
  return faults;
}

/**
 * A test with an engine and a tab. It fails on any error in the page. The engine gets `options`
 * and `files`, and reviews at depth 2 unless the options say otherwise. The rest is for the browser.
 */
export function story(name, { options = [], files = {}, stillClock, lag = LAG, ...device }, tell) {
  test(name, { skip: Engine.skips?.(name) }, async () => {
    clearTimeout(closing);
    browser ??= await launch();
    const engine = new Engine();
    const usual = { ...SCREENS["a laptop"], reducedMotion: "reduce", locale: "en-US" };
    const context = await browser.newContext({ ...usual, ...device });
    context.setDefaultTimeout(PATIENCE);
    const faults = watchForFaults(context, engine);
    try {
      if (stillClock) await context.addInitScript(stopTheClock);
      if (lag) await context.addInitScript(delayAnswers, lag);
      for (const [file, content] of Object.entries(files)) engine.write(file, content);
      engine.options = ["--threads", "1", ...(options.includes("--depth") ? [] : ["--depth", "2"])];
      await engine.attach?.(context);
      await engine.start(...options);
      const openTab = () => Tab.open(context, engine.url);
      await tell({ tab: await openTab(), engine, context, openTab });
    } finally {
      await context.close().finally(closeWhenIdle);
      await engine.kill();
      rmSync(engine.folder, { recursive: true });
      assert.deepEqual(faults, []);
    }
  });
}
