// Opens the games that are pasted, dropped, chosen, or named on the command line.

import { sentences, t } from "draw/language.js";
import { engineText } from "draw/translate.js";
import { restoreGame } from "./banner.js";
import { LONGEST_REQUEST, Unanswered } from "./engine.js";
import { attempt, notify, PageError } from "./tasks.js";

/** The most bytes of files in one request. Base64 makes them a third longer. */
const MOST_BYTES = 0.74 * LONGEST_REQUEST;

/** @typedef {{ name: string, base64: string }} EncodedFile */
/** @typedef {{ text: string } | { base64: string } | { files: EncodedFile[] }} Content */

/**
 * Shows a game from elsewhere, and saves it. Its name comes from its content, so opening it again
 * leads to the same saved game, with the notes that have been added.
 * @param {import("./state.js").State} state
 * @param {import("./engine.js").Engine} engine
 * @param {GameRecord} game
 * @param {number} ply How many of its moves to put on the board.
 * @param {string} tab
 */
export async function openRecord(state, engine, game, ply, tab) {
  const bytes = new TextEncoder().encode(JSON.stringify(game));
  const [hash] = new BigUint64Array(await crypto.subtle.digest("SHA-256", bytes));
  const name = `opened-${hash.toString(36)}`;
  const line = game.moves.slice(0, ply);
  await state.open({ name, game }, { tab, line, edits: [{ do: "keep" }] });
  if (state.game.name === name && state.game.isDiscarded) await restoreGame(state, engine, name);
}

/**
 * @param {File} file
 * @returns {Promise<string>}
 */
function base64Of(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,?/, ""));
    reader.onerror = () => reject(new PageError(t("file-unreadable", { name: file.name })));
    reader.readAsDataURL(file);
  });
}

/** @param {File} file */
const encoded = async (file) => ({ name: file.name, base64: await base64Of(file) });

export class Importer {
  /**
   * The games of the latest input that had several.
   * @type {(Games & { name: string }) | null}
   */
  listed = null;
  /**
   * The latest input, if it cannot be read until the user says what it means.
   * @type {{ content: Content, name: string } | null}
   */
  ambiguous = null;
  /** How many archives have been opened. */
  archives = 0;
  /**
   * Takes the files that are dropped on the coach's tab.
   * @type {(files: File[]) => Promise<unknown>}
   */
  toCoach = async () => {};

  /**
   * @param {import("./state.js").State} state
   * @param {import("./engine.js").Engine} engine
   */
  constructor(state, engine) {
    this.state = state;
    this.engine = engine;
  }

  /** Takes what is pasted or dropped anywhere on the page, apart from text in a field. */
  listen() {
    /** @param {Event} event */
    const isInField = ({ target }) =>
      target instanceof Element && target.matches("input, textarea");
    /** @param {DragEvent} event */
    const isForField = (event) => isInField(event) && !event.dataTransfer?.types.includes("Files");
    document.onpaste = (event) => {
      if (!isInField(event)) this.#receive(event.clipboardData);
    };
    document.ondragover = (event) => {
      if (isForField(event)) return;
      event.preventDefault();
      document.body.classList.add("dropping");
    };
    document.ondragleave = () => document.body.classList.remove("dropping");
    document.ondrop = (event) => {
      if (isForField(event)) return;
      event.preventDefault();
      document.body.classList.remove("dropping");
      this.#receive(event.dataTransfer);
    };
  }

  /** @param {DataTransfer | null} transfer */
  #receive(transfer) {
    const files = [...(transfer?.files ?? [])];
    const text = transfer?.getData("text") ?? "";
    const { tab } = this.state;
    if (files.length > 0 && tab === "explore") attempt(() => this.openArchive(files));
    else if (files.length > 0 && tab === "coach") attempt(() => this.toCoach(files));
    else if (files.length > 0) attempt(() => this.openFiles(files));
    else if (text.trim()) attempt(() => this.openText(text));
  }

  /** @param {GameRecord} game */
  openGame(game) {
    const { length } = game.moves;
    return openRecord(this.state, this.engine, game, length, length > 0 ? "review" : "analyse");
  }

  /**
   * One game opens at once, and several make a list.
   * @param {Games} found
   * @param {string} name
   */
  async openGames(found, name) {
    if (found.games.length === 1 && found.unreadable === 0) return this.openGame(found.games[0]);
    this.listed = { ...found, name };
    this.state.openTab("games");
  }

  /** @param {string} text */
  openText(text) {
    return this.read({ text }, t("source-text"));
  }

  /**
   * What messages call these files. It fails if they are too large to send.
   * @param {File[]} chosen
   */
  #checkedName(chosen) {
    const name = chosen.length === 1 ? chosen[0].name : t("source-files", { count: chosen.length });
    if (chosen.reduce((bytes, file) => bytes + file.size, 0) > MOST_BYTES) {
      throw new PageError(
        t(this.engine.isInBrowser ? "file-too-large-here" : "file-too-large", { name }),
      );
    }
    return name;
  }

  /**
   * Several files are read together, so that WTHOR's games find their files of names.
   * @param {File[]} chosen
   */
  async openFiles(chosen) {
    const name = this.#checkedName(chosen);
    const files = await Promise.all(chosen.map(encoded));
    const [{ base64 }] = files;
    const isOneZip = files.length === 1 && name.toLowerCase().endsWith(".zip");
    if (isOneZip && (await this.#recover(base64))) return;
    try {
      await this.read(files.length === 1 ? { base64 } : { files }, name);
    } catch (cause) {
      const hasTooManyGames =
        cause instanceof Error && /open it as an archive/.test(`${cause.cause}`);
      if (!hasTooManyGames) throw cause;
      await this.#useArchive(files);
      this.state.openTab("explore");
    }
  }

  /**
   * Reads files, and opens none of their games.
   * @param {File[]} chosen
   */
  async gamesIn(chosen) {
    this.#checkedName(chosen);
    const files = await Promise.all(chosen.map(encoded));
    return this.engine.ask("read", files.length === 1 ? { base64: files[0].base64 } : { files });
  }

  /**
   * Adds the games of a file of all saved games, and tells whether it is such a file.
   * @param {string} base64
   */
  async #recover(base64) {
    const { added, known } = await this.engine.ask("recover", { base64 });
    if (added === null) return false;
    this.state.announce("");
    this.state.openTab("games");
    const duplicates = known > 0 && t("recovered-known", { count: known });
    notify(sentences(t("recovered-added", { count: added }), duplicates));
    return true;
  }

  /**
   * Makes files the archive, and shows it in the Explore tab.
   * @param {File[]} chosen
   */
  async openArchive(chosen) {
    await this.loadArchive(chosen);
    this.state.openTab("explore");
  }

  /** @param {File[]} chosen */
  async loadArchive(chosen) {
    this.#checkedName(chosen);
    // An engine in the browser reads the files itself, which takes far less memory than Base64.
    const asItIs = (/** @type {File} */ file) => ({ name: file.name, content: file });
    const files = this.engine.isInBrowser
      ? chosen.map(asItIs)
      : await Promise.all(chosen.map(encoded));
    await this.#useArchive(files);
  }

  /** @param {(EncodedFile | { name: string, content: File })[]} files */
  async #useArchive(files) {
    await this.engine.ask("open_archive", { files });
    this.state.about = await this.engine.ask("about");
    this.archives++;
  }

  /**
   * @param {Content} content
   * @param {string} name What messages call it.
   * @param {{ color?: string, format?: string }} meaning What the user has said about it.
   */
  async read(content, name, meaning = {}) {
    this.ambiguous = null;
    try {
      await this.openGames(await this.engine.ask("read", { ...content, ...meaning }), name);
    } catch (cause) {
      if (!(cause instanceof Error) || cause instanceof Unanswered) throw cause;
      // The engine advises options of the command line, for which the Games tab has two lists.
      const isAmbiguous = /--side|--from/.test(cause.message);
      if (isAmbiguous) {
        this.ambiguous = { content, name };
        this.state.openTab("games");
      }
      const why = isAmbiguous ? t("ambiguous") : engineText(cause.message);
      throw new PageError(t("fault-in", { name, cause: why }), { cause });
    }
  }
}
