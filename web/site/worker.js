// A worker with its own instance of the engine. The page gives it one order at a time.

import { keepArchive, keptArchive } from "./archive.js";
import { ArchiveFiles, Engine } from "./bindings.js";
import { appendAll, isProgress, loadFile, startModule, unpackedBytes } from "./loading.js";
import { withGames } from "./saved-games.js";
import { isGiven, poller } from "./stop-signal.js";

/** @typedef {import("./messages.js").Order} Order */

const NEEDS_ARCHIVE = ["explore", "players", "archived", "games_of"];

/** @param {import("./messages.js").Reply} message */
const reply = (message) => postMessage(message);

class Answerer {
  #engine;
  #canPoll;
  /** The network that the engine has the name and the book of, and the one that it has loaded. */
  #named = "";
  #loaded = "";
  #hasArchive = false;
  #hasHumanModel = false;

  /** @param {import("./messages.js").Setup} setup */
  constructor({ settings, probe }) {
    this.#engine = new Engine(JSON.stringify(settings));
    this.#canPoll = !isGiven(probe);
  }

  /** @param {Order} order */
  async answer(order) {
    if (order.archive) {
      const json = await this.#openArchive(order.archive);
      if (!JSON.parse(json).error) await keepArchive(order.archive);
      return json;
    }
    const needsArchive = NEEDS_ARCHIVE.includes(order.action) || "opens_like" in order.fields;
    if (needsArchive && !this.#hasArchive) await this.#openArchive(await keptArchive());
    if (order.humanModel && !this.#hasHumanModel) {
      this.#engine.useHumanModel(await unpackedBytes(order.humanModel));
      this.#hasHumanModel = true;
    }
    await this.#learn(order);
    reply({ kind: "started" });
    const { action, fields, part, stopSignal } = order;
    const isStopped = this.#canPoll ? poller(stopSignal) : () => false;
    const request = { action, ...fields };
    return withGames(order, (games) => this.#ask(request, games, isStopped, part));
  }

  /**
   * @param {object} request
   * @param {import("./saved-games.js").Games} games
   * @param {() => boolean} isStopped
   * @param {Order["part"]} [part]
   */
  #ask(request, games, isStopped, part) {
    let answer = "";
    /** @param {string} json */
    const send = (json) => {
      if (isProgress(json)) reply({ kind: "progress", json });
      else answer = json;
    };
    const host = { ...games, send, isStopped };
    this.#engine.ask(JSON.stringify(request), host, part && JSON.stringify(part));
    return answer;
  }

  /**
   * Takes up the order's book, and its weights if it needs them.
   * @param {Order} order
   */
  async #learn({ knowledge, searches }) {
    if (!knowledge) return;
    const { network, weights, book } = knowledge;
    if (this.#named !== network) {
      this.#engine.nameNetwork(network === "full" ? undefined : network);
      if (book) this.#engine.useBookFile(await loadFile(book));
      this.#named = network;
    }
    if (searches && this.#loaded !== network) {
      const loaded = (await loadFile(weights)).intoNetwork();
      this.#engine.useNetwork(loaded);
      loaded.free();
      this.#loaded = network;
    }
  }

  /** @param {import("./messages.js").ArchiveFile[]} files */
  async #openArchive(files) {
    const gathered = new ArchiveFiles();
    for (const { name, content } of files) {
      gathered.begin(name, content.size);
      await appendAll(content, gathered);
    }
    const json = this.#engine.openArchive(gathered);
    this.#hasArchive ||= !JSON.parse(json).error;
    return json;
  }
}

/** @type {Promise<Answerer>} */
let answerer;

self.onmessage = async ({ data }) => {
  try {
    if ("module" in data) {
      answerer = startModule(data.module).then(() => new Answerer(data));
      await answerer;
    } else {
      reply({ kind: "answer", json: await (await answerer).answer(data) });
    }
  } catch (cause) {
    reply({ kind: "failure", cause: cause instanceof Error ? cause.message : String(cause) });
  }
};
