// The npm package: the site's engine on the caller's thread. `types.d.ts` describes it.

import { assets } from "../site/assets.js";
import { Engine } from "../site/bindings.js";
import { compile, isProgress, loadFile, startModule, unpackedBytes } from "../site/loading.js";

/** @typedef {import("../site/assets.js").Asset} Asset */

/** `btoa` takes text, which is made from this many bytes at a time. */
const PIECE = 0x2000;
/** The package keeps no games, and offers no action that would ask for any. */
const NO_GAMES = {
  list: () => "[]",
  contains: () => false,
  read: () => undefined,
  write: () => "this host saves no games",
  rename: () => "this host saves no games",
};

/** @param {Asset} asset */
async function contentOf({ url }) {
  if (url.protocol === "file:") {
    // The name is in a variable, so that no bundler for the browser looks for the module.
    const name = "node:fs/promises";
    const { readFile } = await import(/* @vite-ignore */ /* webpackIgnore: true */ name);
    return new Blob([await readFile(url)]);
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url}: status ${response.status}`);
  return response.blob();
}

/** @type {Map<Asset, Promise<any>>} */
const loaded = new Map();

/**
 * Loads an asset the first time that it is wanted, or again after a failure.
 * @template T
 * @param {Asset} asset
 * @param {(content: Blob) => Promise<T>} use
 * @returns {Promise<T>}
 */
function once(asset, use) {
  const loading = loaded.get(asset) ?? contentOf(asset).then(use);
  loaded.set(asset, loading);
  loading.catch(() => loaded.delete(asset));
  return loading;
}

/** @param {Uint8Array} bytes */
function base64Of(bytes) {
  let text = "";
  for (let at = 0; at < bytes.length; at += PIECE) {
    text += String.fromCharCode(...bytes.subarray(at, at + PIECE));
  }
  return btoa(text);
}

/** Whether a request is under way. The module cannot answer another from within a callback. */
let isAnswering = false;

/**
 * @param {Engine} engine
 * @param {string} action
 * @param {Record<string, unknown> & import("./types.js").Watching<any>} question
 */
function ask(engine, action, { onProgress, shouldStop, ...fields }) {
  if (isAnswering) throw new Error("an engine cannot be used from within a callback");
  let json = "";
  // An exception must not pass through the module, so it stops the work and is thrown afterwards.
  /** @type {unknown[]} */
  const thrown = [];
  /** @param {() => unknown} callback */
  const fails = (callback) => {
    try {
      return thrown.length > 0 || callback() === true;
    } catch (cause) {
      thrown.push(cause);
      return true;
    }
  };
  const host = {
    ...NO_GAMES,
    isStopped: () => fails(() => Boolean(shouldStop?.())),
    send(/** @type {string} */ message) {
      if (isProgress(message)) fails(() => onProgress?.(withoutEnvelope(message)));
      else json = message;
    },
  };
  const request = JSON.stringify({ ...fields, id: null, action, progress: onProgress && true });
  isAnswering = true;
  try {
    engine.ask(request, host);
  } finally {
    isAnswering = false;
  }
  if (thrown.length > 0) throw thrown[0];
  const answer = withoutEnvelope(json);
  if (answer.error) throw new Error(answer.error);
  return answer;
}

/** @param {string} json */
function withoutEnvelope(json) {
  const { id: _id, progress: _progress, ...fields } = JSON.parse(json);
  return fields;
}

/** @type {typeof import("./types.js").load} */
export async function load({ network = "full", book = network === "full", ...settings } = {}) {
  if (network !== "full" && network !== "small") {
    throw new Error("`network`: expected full or small");
  }
  await once(assets.engine, async (content) => startModule(await compile(content)));
  const weights = assets[network];
  const length = weights.unpackedBytes;
  const [loadedNetwork, bookBytes] = await Promise.all([
    once(weights, async (file) => (await loadFile({ file, length })).intoNetwork()),
    book ? once(assets.book, unpackedBytes) : undefined,
  ]);
  const engine = new Engine(JSON.stringify({ ...settings, hash: settings.hash ?? 32 }));
  engine.useNetwork(loadedNetwork);
  if (bookBytes) engine.useBook(bookBytes);

  return {
    solve: (position, question) => ask(engine, "analyze", { ...question, position, solve: true }),
    search: (position, question) => ask(engine, "analyze", { ...question, position }),
    evaluate: (position) => ask(engine, "evaluate", { position }).score,
    choose: (position, limits) => ask(engine, "move", { ...limits, position }).move,
    review(game, options) {
      const review = ask(engine, "review", { ...options, game });
      return review.stopped ? null : review;
    },
    position: (position, options) => ask(engine, "position", { ...options, position }),
    play(position, move) {
      const { board, side } = ask(engine, "position", { position: `${position} ${move}` });
      return `${board} ${side === "black" ? "X" : "O"}`;
    },
    read(content, options) {
      const source =
        typeof content === "string" ? { text: content } : { base64: base64Of(content) };
      return ask(engine, "read", { ...options, ...source });
    },
    write(game, format) {
      const { text, warnings } = ask(engine, "write", { game, format });
      if (text === null) throw new Error(`\`format\`: ${format} is not a format of text`);
      return { text, warnings };
    },
    close: () => engine.free(),
  };
}
