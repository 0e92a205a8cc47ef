// Runs before the page's own script, and gives it the engine in Web Workers.

import { supplyEngine } from "../app/engine.js";
import { version } from "./assets.js";
import { BrowserEngine } from "./browser-engine.js";
import { HOME } from "./downloads.js";

// The service worker keeps the files of a version for as long as any tab holds this lock.
navigator.locks?.request(`outflank page ${HOME} ${version}`, { mode: "shared" }, () => {
  return new Promise(() => {});
});

const engine = new BrowserEngine();
engine.onReady = () => {
  const script = new URL("service-worker.js", HOME);
  navigator.serviceWorker?.register(script).catch((cause) => console.warn(cause));
};
// Some browsers ask the user, so this waits until there is a game to keep.
engine.onSave = () => {
  engine.onSave = () => {};
  navigator.storage?.persist?.().catch((cause) => console.warn(cause));
};
// Safari freezes a page that is left, to show it again on "Back". A worker that was frozen within a
// transaction would keep every other page of the site out of the database.
addEventListener("pagehide", ({ persisted }) => persisted && engine.close());
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
supplyEngine(engine);
