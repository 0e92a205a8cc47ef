// The tab that shows what the archive's games played here, or without an archive the book's moves.
// Moves that are made in it are only tried, and are not added to the game.

import { valuesOf } from "draw/board.js";
import { byId, html, write } from "draw/dom.js";
import { language, sentences, t } from "draw/language.js";
import { engineText, openingName } from "draw/translate.js";
import { moveText, opposite, signed, title } from "draw/words.js";
import { addLines } from "../coach/add-line.js";
import { Unanswered } from "../engine.js";
import { fieldsOf, onFilesChosen } from "../forms.js";
import { openRecord } from "../importer.js";
import { gameRow } from "../listing.js";
import { attempt, LatestTask } from "../tasks.js";
import { scoreBadge } from "../values.js";

/** @typedef {import("draw/board.js").Value} Value */

/** How many games are listed at a time. */
const PAGE = 30;
/** Below this percentage, a part of a bar is too narrow for its number. */
const NARROW = 14;
/** Matches a text in which a year has fewer than four digits. */
const SHORT_YEAR = /(?<!\p{Nd})\p{Nd}{1,3}(?!\p{Nd})/u;

/**
 * A bar of wins, draws and losses.
 * @param {Results} results
 * @param {string} whose The name of the side or the player whose results they are.
 * @param {[kind: string, games: number][]} parts The class and the size of each part.
 */
function bar({ wins, draws, losses, margin }, whose, parts) {
  const spans = parts.map(([kind, games]) => {
    const percent = (100 * games) / Math.max(1, wins + draws + losses);
    const span = html("span", { class: kind }, percent >= NARROW && `${Math.round(percent)}%`);
    span.style.width = `${percent}%`;
    return span;
  });
  const results = t("results", { name: whose, wins, draws, losses });
  const label =
    margin === null ? results : t("results-margin", { results, margin: signed(margin, false) });
  return html("span", { class: "split", role: "img", title: label, "aria-label": label }, ...spans);
}

/**
 * The bar of a move. It has the named player's results, or else Black's and White's.
 * @param {Continuation} next
 * @param {Exploration} found
 */
function resultsBar(next, { side, player }) {
  const own = next.player_results;
  if (player && own) {
    return bar(own, player, [
      ["won", own.wins],
      ["draw", own.draws],
      ["lost", own.losses],
    ]);
  }
  const wins = { [side]: next.wins, [opposite(side)]: next.losses };
  return bar(next, title(side), [
    ["black", wins.black],
    ["draw", next.draws],
    ["white", wins.white],
  ]);
}

/**
 * Each move's share of the games, for the board.
 * @param {Exploration} found
 * @returns {Value[]}
 */
function shares(found) {
  return found.moves.map(({ move, games }, rank) => {
    const percent = Math.round((100 * games) / found.games);
    return { move, text: `${percent || "<1"}%`, kind: "share", best: rank === 0 };
  });
}

/** @param {Exploration} found */
function summaryOf({ games: count, player, player_results: own, unreadable }) {
  const games = t("games", { count });
  const faults = unreadable > 0 && t("unreadable-records", { count: unreadable });
  if (!player) return sentences(t("explored", { games }), faults);
  if (!own || count === 0) return sentences(t("explored-player", { games, name: player }), faults);
  const { wins, draws, losses } = own;
  return sentences(t("explored-results", { games, name: player, wins, draws, losses }), faults);
}

/**
 * @param {import("../state.js").State} state
 * @param {import("../engine.js").Engine} engine
 * @param {import("../importer.js").Importer} importer
 * @param {import("../coach/due.js").Due} due
 * @returns {import("../state.js").Tab}
 */
export function exploreTab(state, engine, importer, due) {
  const form = byId("filter", HTMLFormElement);
  const exploring = new LatestTask(engine);
  const suggesting = new LatestTask(engine);
  /** The position that the panel describes, and the values that the board shows there. */
  let shown = { position: "", values: /** @type {Value[]} */ ([]) };
  /** How many of the latest games the list skips, and for which position and filter. */
  let page = { skip: 0, question: "" };
  /** The years of the filter. While a year is half typed, the earlier ones stay in force. */
  let years = "";

  /**
   * @param {string} move
   * @param {import("draw/dom.js").Child[]} parts
   */
  function moveRow(move, ...parts) {
    const click = () => attempt(() => state.tryMove(move));
    return html("button", { class: "row", click }, html("b", {}, moveText(move)), ...parts);
  }

  /**
   * @param {string} summary
   * @param {HTMLElement[]} rows
   * @param {Value[]} values
   * @param {HTMLElement[]} games
   */
  function present(summary, rows = [], values = [], games = []) {
    write(byId("explored"), summary);
    byId("continuations").replaceChildren(...rows);
    byId("archived").replaceChildren(...games);
    shown = { position: state.node.position, values };
    state.refresh();
  }

  /** @param {AbortSignal} signal */
  async function showBook(signal) {
    const { moves } = await engine.ask("book", { position: state.node.position }, signal);
    const here = t(moves.length > 0 ? "book-moves" : "book-ends");
    const bookMoves = moves.map((it) => ({ ...it, book: true }));
    const rows = bookMoves.map((it) => moveRow(it.move, scoreBadge(it, false)));
    present(sentences(here, t("archive-advice")), rows, valuesOf(bookMoves, false));
  }

  /** @param {number} index */
  async function openGame(index) {
    const { game, ply } = await engine.ask("archived", { index, position: state.node.position });
    await openRecord(state, engine, game, ply ?? 0, "explore");
  }

  /**
   * One page of the games, under the buttons that turn the pages.
   * @param {Exploration} found
   */
  function gameList({ games, list }) {
    if (list.length === 0) return [];
    const { skip } = page;
    /** @type {(label: string, newSkip: number) => HTMLElement} */
    const turner = (label, newSkip) => {
      const click = () => {
        page.skip = newSkip;
        state.refresh();
      };
      return html("button", { click, disabled: newSkip < 0 || newSkip >= games }, label);
    };
    const range = t("games-range", { first: skip + 1, last: skip + list.length, count: games });
    const turners =
      games > PAGE ? [turner(t("newer"), skip - PAGE), turner(t("older"), skip + PAGE)] : [];
    return [
      html("div", { class: "list-heading" }, html("h2", {}, range), ...turners),
      ...list.map((game) => gameRow(game, () => openGame(game.index))),
    ];
  }

  /**
   * @param {object} question
   * @param {AbortSignal} signal
   */
  async function showArchive(question, signal) {
    try {
      const fields = { ...question, list: PAGE, skip: page.skip };
      const found = await engine.ask("explore", fields, signal);
      const rows = found.moves.map((next) =>
        moveRow(
          next.move,
          html("span", { class: "rest soft" }, openingName(next.opening)),
          html("span", { class: "games" }, next.games.toLocaleString(language())),
          resultsBar(next, found),
          next.score !== null && scoreBadge({ ...next, score: next.score }, found.exact),
        ),
      );
      present(summaryOf(found), rows, shares(found), gameList(found));
    } catch (cause) {
      if (!(cause instanceof Error) || cause instanceof Unanswered) throw cause;
      present(engineText(cause.message));
    }
  }

  /**
   * @param {string} name
   * @param {AbortSignal} signal
   */
  async function suggestPlayers(name, signal) {
    const { players } = await engine.ask("players", { name }, signal);
    const options = players.map((it) =>
      html("option", { value: it.name }, t("games", { count: it.games })),
    );
    byId("players").replaceChildren(...options);
  }

  /** The fields of a request for the position on the board, under the filter. */
  function currentQuestion() {
    const player = fieldsOf(form).player.trim() || undefined;
    // Every game has both colours, so a colour means something only for a named player.
    form.querySelector("[name=color]")?.toggleAttribute("disabled", !player);
    const { color } = fieldsOf(form);
    const position = state.game.textOf(state.node);
    return { position, player, color: color || undefined, years: years || undefined };
  }

  onFilesChosen(byId("choose-archive"), byId("archive-file", HTMLInputElement), (files) =>
    importer.openArchive(files),
  );
  for (const button of byId("to-repertoire").querySelectorAll("button")) {
    const color = button.value === "white" ? "white" : "black";
    const add = () => addLines(engine, due, color, [state.game.textOf(state.node)]);
    button.onclick = () => attempt(add);
  }
  form.oninput = form.onchange = ({ type }) => {
    const typed = fieldsOf(form).years.trim();
    if (type === "change" || !SHORT_YEAR.test(typed)) years = typed;
    state.refresh();
  };
  form.onsubmit = (event) => event.preventDefault();

  return {
    update(isOpen) {
      const question = currentQuestion();
      const { player } = question;
      const text = JSON.stringify(question);
      if (page.question !== text) page = { skip: 0, question: text };
      exploring.follow(isOpen && [text, page.skip, importer.archives, language()], (signal) =>
        state.about.archive ? showArchive(question, signal) : showBook(signal),
      );
      suggesting.follow(isOpen && Boolean(player) && [player], (signal) =>
        suggestPlayers(player ?? "", signal),
      );
      if (!shown.position) write(byId("explored"), t("looking"));
      form.hidden = !state.about.archive;
      byId("to-repertoire").hidden = state.node.ply === 0;
      const isStale = shown.position !== state.node.position;
      for (const id of ["continuations", "archived"]) byId(id).inert = isStale;
    },
    view: () => (shown.position === state.node.position ? { values: shown.values } : {}),
    choose: (square) => state.tryMove(square),
    notation: () => "moves",
  };
}
