// The coach's page that shows where one player's discs go, and which mistakes recur.

import { byId, fill, html, setAttributes, write } from "draw/dom.js";
import { sentences, t } from "draw/language.js";
import { openingName, storedName } from "draw/translate.js";
import { rounded, signed } from "draw/words.js";
import { fieldsOf, onFilesChosen, onSubmit, setFields } from "../forms.js";
import { attempt, LatestTask } from "../tasks.js";
import { barParts, legend, linkRow, section, stone } from "./rows.js";

/** @typedef {Answers["season"]} Found */

/** A list shows this many rows until the user asks for the rest. */
const FIRST_ROWS = 8;

/** @param {PhaseLosses[]} rows */
const largestOf = (rows) => Math.max(...rows.map(({ loss }) => loss));

/** @param {SeasonGame} game */
function gameText({ opponent, date, margin }) {
  const result = margin === null ? "" : signed(margin, true);
  return [storedName(opponent), result, date].filter(Boolean).join(" · ");
}

/**
 * @param {import("../state.js").State} state
 * @param {import("../engine.js").Engine} engine
 * @param {import("./season.js").Season} season
 * @param {import("./due.js").Due} due
 * @param {(page: string) => void} openPage
 * @returns {import("../state.js").CoachPage}
 */
export function seasonPage(state, engine, season, due, openPage) {
  const form = byId("season-form", HTMLFormElement);
  const suggesting = new LatestTask(engine);
  /** The names of the lists that are shown whole, and of the rows whose games are shown. */
  let opened = new Set();
  /** @type {import("./season.js").Season["choice"] | null} */
  let shownChoice = null;
  /** How far down the page was when one of its games was opened. */
  let scrolled = 0;
  const scrollers = [byId("content"), byId("panel-coach")];

  /** @param {string} name */
  function toggle(name) {
    opened = new Set(opened);
    if (!opened.delete(name)) opened.add(name);
    state.refresh();
  }

  /** @type {(index: number, ply: number | null) => Promise<void>} */
  async function openGame(index, ply) {
    const top = Math.max(...scrollers.map((it) => it.scrollTop));
    await season.open(index, ply, "review");
    scrolled = top;
    byId("content").scrollTop = 0;
  }

  /**
   * @template Item
   * @param {string} name
   * @param {Item[]} items
   * @param {(item: Item) => HTMLElement | HTMLElement[]} row
   */
  function firstRows(name, items, row) {
    const rest = opened.has(name) ? 0 : Math.max(0, items.length - FIRST_ROWS);
    const more = html(
      "button",
      { class: "more", click: () => toggle(name) },
      t("show-more", { count: rest }),
    );
    return [...items.slice(0, items.length - rest).flatMap(row), ...(rest > 0 ? [more] : [])];
  }

  /** @type {(game: SeasonGame, largest: number) => HTMLElement} */
  function gameBar(game, largest) {
    const click = () => attempt(() => openGame(game.index, game.costliest));
    const parts = barParts([stone(game.color), gameText(game)], game, largest);
    return html("button", { class: "row charted", click }, ...parts);
  }

  /**
   * A chart of groups, each of which unfolds into its games.
   * @param {string} name
   * @param {Found} found
   * @param {SeasonGroup[]} groups
   */
  function groupBars(name, found, groups) {
    return firstRows(name, groups, (group) => {
      const key = `${name} ${group.color} ${group.name}`;
      const label = [
        group.color && stone(group.color),
        `${openingName(group.name)} (${group.games})`,
      ];
      const attributes = { class: "row charted", "aria-expanded": `${opened.has(key)}` };
      const parts = barParts(label, group, largestOf(groups));
      const games = opened.has(key) ? group.indices.map((index) => found.by_game[index - 1]) : [];
      const bars = games.map((game) => gameBar(game, largestOf(games)));
      const row = html("button", { ...attributes, click: () => toggle(key) }, ...parts);
      return bars.length > 0 ? [row, html("div", { class: "unfolded" }, ...bars)] : row;
    });
  }

  /** @type {(found: Found, mistake: Found["recurring"][number]) => HTMLElement} */
  function recurringRow({ by_game }, { loss, spots }) {
    const [{ index, ply, number, move, best }] = spots;
    const { color, opening } = by_game[index - 1];
    const text = t("recurring-move", { move: `${number}. ${move}`, best });
    const detail = [t("games", { count: spots.length }), openingName(opening)].filter(Boolean);
    const figure = `−${rounded(loss)}`;
    return linkRow([stone(color), text], detail.join(" · "), figure, () => openGame(index, ply));
  }

  /** @type {(found: Found, spot: SeasonSpot) => HTMLElement} */
  function endgameRow({ by_game }, { index, ply, number, move, score, best, best_score }) {
    const game = by_game[index - 1];
    const text = t("thrown-move", { move: `${number}. ${move}`, best, margin: best_score });
    const go = () => openGame(index, ply);
    return linkRow([stone(game.color), text], gameText(game), signed(score, true), go);
  }

  /** @param {Found} found */
  function puzzleButton({ new_puzzles: puzzles }) {
    const click = () =>
      attempt(async () => {
        await engine.ask("add_puzzles", { puzzles, at: Date.now() });
        due.announce();
        openPage("training");
      });
    const label = t("add-puzzles", { count: puzzles.length });
    return puzzles.length > 0 && html("button", { class: "primary", click }, label);
  }

  /** @param {Found} found */
  function charts(found) {
    const reviewed = found.by_game.filter(({ index }) => !found.waiting.includes(index));
    const latestFirst = reviewed.toReversed();
    const openings = found.by_opening.toSorted((a, b) => b.games - a.games);
    const recurring = firstRows("recurring", found.recurring, (it) => recurringRow(found, it));
    const thrown = firstRows("thrown", found.thrown_endgames, (it) => endgameRow(found, it));
    const games = firstRows("games", latestFirst, (game) => gameBar(game, largestOf(reviewed)));
    const periods = groupBars("periods", found, found.by_period.toReversed());
    return [
      legend(found),
      puzzleButton(found),
      section(t("season-recurring"), recurring, t("season-none")),
      section(t("season-thrown"), thrown, t("season-none")),
      section(t("season-periods"), periods, t("season-none")),
      section(t("season-openings"), groupBars("openings", found, openings), t("season-none")),
      section(t("season-games"), games, t("season-none")),
    ];
  }

  function status() {
    const { found, fault } = season;
    if (fault) return fault;
    if (season.needsPlayer) return t("season-name-player");
    if (!found) return t("looking");
    const count = found.by_game.length;
    const name = storedName(found.player);
    if (found.waiting.length > 0) return t("season-reviewing", { name, done: found.games, count });
    const { wins, draws, losses } = found;
    const results = t("explored-results", {
      games: t("games", { count }),
      name,
      wins,
      draws,
      losses,
    });
    return sentences(results, count > 0 && t("season-loss", { loss: Math.round(found.loss) }));
  }

  /** @type {(name: string, signal: AbortSignal) => Promise<void>} */
  async function suggestPlayers(name, signal) {
    const { players } = await engine.ask("players", { name }, signal);
    const options = players.map((it) => html("option", { value: it.name }));
    byId("season-players").replaceChildren(...options);
  }

  async function submit() {
    const { source, player, years } = fieldsOf(form);
    season.choose({ source, player: player.trim(), years: years.trim() });
  }

  onSubmit(form, submit);
  form.oninput = () => state.refresh();
  byId("season-source").onchange = () => {
    // A filter that fitted the earlier games is cleared, but one that has just been typed stays.
    const { player, years } = fieldsOf(form);
    const isShown = player.trim() === season.choice.player && years.trim() === season.choice.years;
    if (isShown && !season.fault) setFields(form, { player: "", years: "" });
    attempt(submit);
  };
  const receive = (/** @type {File[]} */ files) => season.takeFiles(files);
  onFilesChosen(byId("season-choose"), byId("season-file", HTMLInputElement), receive);

  return {
    update(isOpen) {
      season.follow("charts", isOpen);
      if (!isOpen) return;
      if (shownChoice !== season.choice) setFields(form, season.choice);
      shownChoice = season.choice;
      for (const option of byId("season-source").querySelectorAll("option")) {
        setAttributes(option, { disabled: !season.has(option.value) });
      }
      const { source, player } = fieldsOf(form);
      const wantsNames = source === "archive" && player !== "";
      suggesting.follow(wantsNames && [player], (signal) => suggestPlayers(player, signal));
      write(byId("season-state"), status());
      const { found } = season;
      const hasCharts = found && found.games > 0 && !season.fault;
      fill(byId("season-charts"), [found, opened, hasCharts], () =>
        hasCharts ? charts(found) : [],
      );
      if (scrolled > 0) {
        const top = scrolled;
        requestAnimationFrame(() => scrollers.map((it) => it.scrollTo({ top })));
      }
      scrolled = 0;
    },
    choose: (square) => state.tryMove(square),
    notation: () => "nothing",
    receive,
  };
}
