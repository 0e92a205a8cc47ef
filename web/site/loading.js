// Turns the compressed files of a build into a running engine. The npm package uses this too.

import instantiate, { ArrivingFile, start } from "./bindings.js";

/** Large files are handed to the module in pieces of this many bytes. */
const PIECE = 1 << 18;

/** @param {Blob} file */
async function isGzip(file) {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  return first === 0x1f && second === 0x8b;
}

/** @param {Blob} file It may be compressed with gzip. */
export async function unpackedBytes(file) {
  const isPacked = await isGzip(file);
  const content = isPacked ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file;
  return new Uint8Array(await new Response(content).arrayBuffer());
}

/** @param {Blob} packed */
export async function compile(packed) {
  return WebAssembly.compile(await unpackedBytes(packed));
}

/**
 * Starts this thread's instance of the module, with a random seed.
 * @param {WebAssembly.Module} module
 */
export async function startModule(module) {
  await instantiate({ module_or_path: module });
  start(crypto.getRandomValues(new BigUint64Array(1))[0]);
}

/**
 * Frees a piece of a file now, where a garbage collector would let them all pile up.
 * @param {ArrayBufferLike} piece
 */
export function release(piece) {
  if ("transfer" in piece && typeof piece.transfer === "function") piece.transfer(0);
}

/**
 * @param {Blob} file
 * @param {{ append(piece: Uint8Array): void }} target
 */
export async function appendAll(file, target) {
  for (let at = 0; at < file.size; at += PIECE) {
    const piece = await file.slice(at, at + PIECE).arrayBuffer();
    target.append(new Uint8Array(piece));
    release(piece);
  }
}

/**
 * Reads a file piece by piece, straight into the module's memory.
 * @param {import("./messages.js").SizedFile} sized The file may be compressed with gzip.
 */
export async function loadFile({ file, length }) {
  const arriving = new ArrivingFile(length, await isGzip(file));
  await appendAll(file, arriving);
  return arriving;
}

/**
 * Whether a message of the engine is a step, and not the final answer, of a request without an id.
 * @param {string} message
 */
export function isProgress(message) {
  return message.startsWith('{"id":null,"progress":true');
}
