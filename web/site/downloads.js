// Fetches the engine's files, and keeps the large ones for later visits.

import { assets } from "./assets.js";
import { compile, release } from "./loading.js";

/** @typedef {import("./assets.js").Asset} Asset */

/** The site's folder. Sites in other folders of one host have caches of their own. */
export const HOME = new URL("../..", import.meta.url);
const CACHE = `outflank large files ${HOME}`;
const LARGE = [assets.full, assets.book];

/**
 * @param {Asset} asset
 * @param {(bytes: number) => void} [onPiece] Is told the size of each piece that arrives.
 */
async function download({ url, bytes }, onPiece) {
  const response = await fetch(url);
  if (!response.ok || !response.body) throw new Error(`${url}: status ${response.status}`);
  const reader = response.body.getReader();
  const pieces = [];
  for (let step = await reader.read(); !step.done; step = await reader.read()) {
    onPiece?.(step.value.length);
    pieces.push(new Blob([step.value]));
    release(step.value.buffer);
  }
  const content = new Blob(pieces);
  // A hotel's network may answer with a page of its own, which must not be kept.
  if (content.size !== bytes) throw new Error(`${url}: ${content.size} bytes, not ${bytes}`);
  return content;
}

/** @type {Promise<WebAssembly.Module> | undefined} */
let unpacker;

/**
 * @param {WebAssembly.Module} module
 * @param {Blob} packed
 * @returns {Promise<Blob | string>} The content, or the cause of a failure.
 */
async function unpackInWorker(module, packed) {
  const worker = new Worker(new URL("unpack-worker.js", import.meta.url), { type: "module" });
  const outcome = await new Promise((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = () => resolve("no worker could unpack it");
    worker.postMessage({ module, packed });
  });
  worker.terminate();
  return outcome;
}

/**
 * Fetches a file that is compressed with xz, and unpacks it.
 * @param {Asset} asset
 */
export async function downloadUnpacked(asset) {
  unpacker ??= download(assets.unpacker).then(compile);
  const [module, packed] = await Promise.all([unpacker, download(asset)]);
  let outcome = await unpackInWorker(module, packed);
  // In WebKit 2.50 on a busy machine, one run of the unpacker in several hundred goes wrong on a
  // good file. Such a run traps or reports damage, and a second one has always succeeded.
  if (typeof outcome === "string") outcome = await unpackInWorker(module, packed);
  if (typeof outcome === "string") throw new Error(`${asset.url}: ${outcome}`);
  return outcome;
}

/** @type {Promise<Blob> | undefined} */
let humanModel;

/** Fetches the model of human play once. The service worker keeps it for later visits. */
export function downloadHumanModel() {
  humanModel ??= download(assets.human).catch((cause) => {
    humanModel = undefined;
    throw cause;
  });
  return humanModel;
}

/**
 * A large file from an earlier visit. A private window, or a page without HTTPS, may have no cache.
 * @param {Asset} asset
 */
async function kept({ url }) {
  try {
    return await (await caches.match(url, { cacheName: CACHE }))?.blob();
  } catch {
    return undefined;
  }
}

/**
 * Keeps a large file, and drops those of other versions. If that fails, the next visit fetches it.
 * @param {Asset} asset
 * @param {Blob} content
 */
async function keep({ url }, content) {
  try {
    const cache = await caches.open(CACHE);
    for (const request of await cache.keys()) {
      if (!LARGE.some((asset) => asset.url.href === request.url)) await cache.delete(request);
    }
    await cache.put(url, new Response(content));
  } catch (cause) {
    console.warn(cause);
  }
}

/** The full weights and the book, if an earlier visit has left both. */
export async function keptLargeFiles() {
  const [weights, book] = await Promise.all(LARGE.map(kept));
  return weights && book && { weights, book };
}

/**
 * Fetches the full weights and the book, unless they are kept.
 * @param {(share: number) => void} progress
 */
export async function downloadLargeFiles(progress) {
  const total = LARGE.reduce((sum, asset) => sum + asset.bytes, 0);
  let arrived = 0;
  /** @param {number} bytes */
  const count = (bytes) => {
    arrived += bytes;
    progress(Math.min(1, arrived / total));
  };
  const files = [];
  for (const asset of LARGE) {
    const earlier = await kept(asset);
    const content = earlier ?? (await download(asset, count));
    if (earlier) count(earlier.size);
    else await keep(asset, content);
    files.push(content);
  }
  return { weights: files[0], book: files[1] };
}
