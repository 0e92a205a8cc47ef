// The engine in Web Workers, in place of the server.
//
// One worker has no weights and never searches, so that a move on the board is answered at once.
// The others search, and the last of them also holds the archive and reads large files.

import { Unanswered } from "../app/engine.js";
import { decoded } from "./archive.js";
import { ArchiveRoom } from "./archive-room.js";
import { assets } from "./assets.js";
import {
  downloadHumanModel,
  downloadLargeFiles,
  downloadUnpacked,
  keptLargeFiles,
} from "./downloads.js";
import { compile } from "./loading.js";
import { Pool, Urgency } from "./pool.js";
import { settings } from "./settings.js";
import { sharedAnalysis } from "./shared-analysis.js";
import { sharedReview } from "./shared-review.js";
import { newStopSignal } from "./stop-signal.js";
import { WorkerHandle } from "./worker-handle.js";

/** @typedef {import("./messages.js").Knowledge} Knowledge */
/** @typedef {import("./pool.js").Options} Options */

/** Each has its own copy of the weights, and more of them would not fit into a phone. */
const SEARCHERS = 3;
const CORES = navigator.hardwareConcurrency || 2;
/** An analysis may be endless, so it leaves one worker to the others. */
const ANALYSIS_WORKERS = Math.min(CORES, SEARCHERS - 1);
const REVIEW_WORKERS = Math.min(CORES, SEARCHERS);

const SEARCHES = ["analyze", "evaluate", "move", "endgame", "review", "explore", "unsound"];
const ON_ARCHIVE = ["open_archive", "explore", "players", "archived", "games_of"];
const ON_LARGE_FILES = ["read", "backup", "recover", "season"];
const NEED_HUMAN_MODEL = ["exercise", "answer", "repertoire"];
/** A text of fewer characters than this is read too quickly to delay a move. */
const SHORT_TEXT = 50_000;
/** How long to wait before a download that has failed is tried again, in milliseconds. */
const RETRY = 10_000;

/** Resolves when it is time to try a download again. */
function timeToRetry() {
  return new Promise((resolve) => {
    setTimeout(resolve, RETRY);
    addEventListener("online", resolve, { once: true });
  });
}

export class BrowserEngine {
  isInBrowser = true;
  /** @type {number | null} */
  download = null;
  onDownload = () => {};
  failure = "";
  /** Is called once the page can play, when the connection is free for less urgent files. */
  onReady = () => {};
  /** Is called whenever a game has been saved. */
  onSave = () => {};

  /** @type {{ rules: Pool, searchers: Pool, room: ArchiveRoom, knowledge: Knowledge } | undefined} */
  #running;

  get isOnline() {
    return this.#running !== undefined;
  }

  get network() {
    return this.#running?.knowledge.network ?? "full";
  }

  /** @param {() => void} onChange */
  connect(onChange) {
    onChange();
    this.#start().then(
      () => {
        onChange();
        this.onReady();
        if (this.network === "small") this.#upgrade(onChange);
      },
      (cause) => {
        this.failure = cause.message;
        onChange();
      },
    );
  }

  /** Ends all workers for good, which cancels their transactions in the database. */
  close() {
    this.#running?.rules.close();
    this.#running?.searchers.close();
  }

  async #start() {
    const [module, knowledge] = await Promise.all([
      downloadUnpacked(assets.engine).then(compile),
      firstKnowledge(),
    ]);
    const { book: _, ...engineSettings } = settings;
    const setup = { module, settings: engineSettings, probe: newStopSignal() };
    const pool = (/** @type {number} */ length) =>
      new Pool(Array.from({ length }, () => new WorkerHandle(setup)));
    const rules = pool(1);
    await rules.run({ action: "about", fields: {} }, knowledge, {});
    const searchers = pool(SEARCHERS);
    this.#running = { rules, searchers, room: await ArchiveRoom.open(searchers), knowledge };
  }

  /**
   * Fetches the full network and the book, however many tries that takes.
   * @param {() => void} onChange
   */
  async #upgrade(onChange) {
    /** @param {number | null} share */
    const show = (share) => {
      const percent = share === null ? null : Math.floor(100 * share) / 100;
      if (percent === this.download) return;
      this.download = percent;
      this.onDownload();
    };
    while (this.#running?.knowledge.network === "small") {
      try {
        this.#running.knowledge = fullKnowledge(await downloadLargeFiles(show));
        show(null);
      } catch (cause) {
        console.warn(cause);
        show(null);
        await timeToRetry();
      }
    }
    onChange();
  }

  /** @type {import("../app/engine.js").Engine["ask"]} */
  async ask(action, fields = {}, signal, progress) {
    if (!this.#running) throw new Unanswered();
    const { network } = this;
    /** @type {(found: any) => any} */
    const labelled = (found) => (SEARCHES.includes(action) ? { ...found, network } : found);
    const options = {
      signal,
      progress: progress && ((/** @type {object} */ step) => progress(labelled(step))),
    };
    const answer = await this.#route(action, { ...fields, progress: progress && true }, options);
    if (action === "about") answer.archive = this.#running.room.hasArchive;
    if (answer.saved || answer.added) this.onSave();
    return labelled(answer);
  }

  /**
   * @param {string} action
   * @param {Record<string, unknown>} fields
   * @param {Options} options
   */
  async #route(action, fields, options) {
    if (!this.#running) throw new Unanswered();
    // All parts of a request use the same network, even if the full one arrives meanwhile.
    const { rules, searchers, room, knowledge } = this.#running;
    const { signal, progress } = options;
    /** @type {import("./messages.js").Job} */
    const job =
      action === "open_archive" && Array.isArray(fields.files)
        ? { action, fields: {}, archive: fields.files.map(decoded) }
        : { action, fields, searches: SEARCHES.includes(action) };
    if (NEED_HUMAN_MODEL.includes(action) || fields.human)
      job.humanModel = await downloadHumanModel();

    if (action === "review") {
      const { keep, ...unkept } = fields;
      /** @type {import("./shared-review.js").Workers} */
      const workers = {
        count: REVIEW_WORKERS,
        runStep: (known, step) => {
          const part = { ...job, fields: unkept, part: { known, step } };
          return searchers.run(part, knowledge, { signal, urgency: Urgency.REVIEW });
        },
        collect: (known, progress) =>
          rules.run({ action, fields: unkept, part: { known } }, knowledge, { signal, progress }),
        collectKept: keep
          ? (known) => rules.run({ action, fields, part: { known } }, knowledge, { signal })
          : null,
      };
      return sharedReview(workers, progress);
    }

    if (action === "analyze") {
      const urgency = Urgency.ANALYSIS;
      const isOfAllMoves = fields.moves === "all" && !fields.among && !fields.wld;
      const question = { action: "position", fields: { position: fields.position } };
      const { legal = [] } = isOfAllMoves ? await rules.run(question, knowledge, { signal }) : {};
      if (legal.length < 2) return searchers.run(job, knowledge, { ...options, urgency });
      /** @type {Parameters<typeof sharedAnalysis>[2]} */
      const analyze = (among, progress) => {
        const share = { ...job, fields: { ...fields, among } };
        return searchers.run(share, knowledge, { signal, progress, urgency });
      };
      return sharedAnalysis(legal, ANALYSIS_WORKERS, analyze, progress);
    }

    const onLast = () => searchers.run(job, knowledge, { ...options, needsLast: true });
    if (ON_ARCHIVE.includes(action) || fields.opens_like) return room.use(job, onLast);
    if (action === "unsound")
      return searchers.run(job, knowledge, { signal, urgency: Urgency.REVIEW });
    const isShort = typeof fields.text === "string" && fields.text.length < SHORT_TEXT;
    if (ON_LARGE_FILES.includes(action) && !isShort) return onLast();
    return (job.searches ? searchers : rules).run(job, knowledge, options);
  }
}

/**
 * @param {{ weights: Blob, book: Blob }} files
 * @returns {Knowledge}
 */
function fullKnowledge({ weights, book }) {
  return {
    network: "full",
    weights: { file: weights, length: assets.full.unpackedBytes },
    book: settings.book === false ? undefined : { file: book, length: assets.book.unpackedBytes },
  };
}

/** @returns {Promise<Knowledge>} */
async function firstKnowledge() {
  const files = await keptLargeFiles();
  if (files) return fullKnowledge(files);
  const file = await downloadUnpacked(assets.small);
  return { network: "small", weights: { file, length: assets.small.unpackedBytes } };
}
