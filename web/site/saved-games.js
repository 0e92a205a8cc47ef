// Lets the engine, which cannot wait, work on the games in the database. Kept reviews and the
// coach's progress are stored like games, in folders of their own.
//
// The games that a request can touch are read first. The engine then changes them in memory, and
// the changes are written within the same transaction.

import { inTransaction, resultOf } from "./database.js";

/** @typedef {{ folder: string, name: string, modified: number, bytes: Uint8Array }} Stored */

const FOLDERS = ["saved", "discarded"];
/** The actions that work on the game that they name, on all games, and on the coach's progress. */
const ON_ONE_GAME = ["edit", "save", "load", "discard", "restore"];
const ON_ALL_GAMES = ["saved", "backup", "recover", "season"];
const READING_PROGRESS = ["due", "exercise", "export_progress", "repertoire"];
const CHANGING_PROGRESS = ["answer", "add_puzzles", "import_progress", "add_lines", "remove_line"];
const ONLY_READING = ["load", "saved", "backup", "season", ...READING_PROGRESS];

/** Some games in memory, with the methods that the engine calls. */
export class Games {
  /** @type {Map<string, Stored>} */
  #games;
  #fault;
  #latest = 0;
  /**
   * What has to be done to the database.
   * @type {((store: IDBObjectStore) => unknown)[]}
   */
  changes = [];

  /**
   * @param {Stored[]} games
   * @param {string} [fault] Makes every change fail for this cause.
   */
  constructor(games, fault) {
    this.#games = new Map(games.map((game) => [`${game.folder}/${game.name}`, game]));
    this.#fault = fault;
  }

  /** @param {string} folder */
  list = (folder) => {
    const games = [...this.#games.values()].filter((game) => game.folder === folder);
    return JSON.stringify(games.map(({ name, modified }) => [name, modified]));
  };

  /** @type {(folder: string, name: string) => boolean} */
  contains = (folder, name) => this.#games.has(`${folder}/${name}`);

  /** @type {(folder: string, name: string) => Uint8Array | undefined} */
  read = (folder, name) => this.#games.get(`${folder}/${name}`)?.bytes;

  /** @type {(folder: string, name: string, bytes: Uint8Array) => string | undefined} */
  write = (folder, name, bytes) => {
    // Games that are written together keep their order in the list.
    this.#latest = Math.max(Date.now(), this.#latest + 1);
    // The bytes are a view of all the module's memory, which must not be stored with them.
    return this.#fault ?? this.#put({ folder, name, modified: this.#latest, bytes: bytes.slice() });
  };

  /** @type {import("./bindings.js").PageHost["rename"]} */
  rename = (folder, name, newFolder, newName) => {
    const game = this.#games.get(`${folder}/${name}`);
    if (this.#fault || !game) return this.#fault ?? `there is no saved game named ${name}`;
    this.#games.delete(`${folder}/${name}`);
    this.changes.push((store) => store.delete([folder, name]));
    return this.#put({ ...game, folder: newFolder, name: newName });
  };

  /**
   * @param {Stored} game
   * @returns {undefined}
   */
  #put(game) {
    this.#games.set(`${game.folder}/${game.name}`, game);
    this.changes.push((store) => store.put(game));
  }
}

/** @param {string} folder */
const keysOf = (folder) => IDBKeyRange.bound([folder], [folder, []]);

/**
 * The ranges of the keys that a job can touch. Null stands for all keys.
 * @param {import("./messages.js").Job} job
 * @returns {(IDBKeyRange | null)[]}
 */
function rangesOf({ action, fields }) {
  if (ON_ALL_GAMES.includes(action)) return [null];
  if ([...READING_PROGRESS, ...CHANGING_PROGRESS].includes(action)) return [keysOf("coach")];
  if (action === "review" && "keep" in fields && fields.keep) return [keysOf("reviews")];
  if (!ON_ONE_GAME.includes(action)) return [];
  const name = "name" in fields ? String(fields.name) : "";
  return FOLDERS.map((folder) => IDBKeyRange.only([folder, name]));
}

/**
 * Returns the answer to a job once its changes are stored.
 * @param {import("./messages.js").Job} job
 * @param {(games: Games) => string} answer Runs the engine.
 */
export async function withGames(job, answer) {
  const { action } = job;
  const ranges = rangesOf(job);
  if (ranges.length === 0) return answer(new Games([]));
  /** @type {Stored[]} */
  let found = [];
  try {
    const mode = ONLY_READING.includes(action) ? "readonly" : "readwrite";
    return await inTransaction("games", mode, async (store) => {
      found = (await Promise.all(ranges.map((range) => resultOf(store.getAll(range))))).flat();
      const games = new Games(found);
      const json = answer(games);
      for (const change of games.changes) change(store);
      return json;
    });
  } catch (cause) {
    if (cause instanceof WebAssembly.RuntimeError || !(cause instanceof Error)) throw cause;
    const fault = `the browser's storage has failed: ${cause.message || cause.name}`;
    // A file that the user takes away must never look complete when it is not.
    if (action === "backup" || action === "export_progress")
      return JSON.stringify({ error: fault });
    // The engine answers again, now as it does when a disk is full.
    return answer(new Games(found, fault));
  }
}
