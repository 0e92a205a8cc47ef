// The coach's page on which a repertoire is built, and that says what it lacks.

import { byId, fill, html, setAttributes, write } from "draw/dom.js";
import { t } from "draw/language.js";
import { storedName } from "draw/translate.js";
import { lineText, moveText, rounded } from "draw/words.js";
import { download } from "../download.js";
import { onFilesChosen } from "../forms.js";
import { newTarget } from "../game.js";
import { prefer, preferences } from "../preferences.js";
import { attempt, LatestTask, notify } from "../tasks.js";
import { addLines } from "./add-line.js";
import { linkRow, section } from "./rows.js";

/** Each list of advice has at most this many rows. */
const MOST_ROWS = 8;

/** @param {string[]} line */
const wholeLine = (line) => lineText(line, line.length);

/**
 * @param {import("../state.js").State} state
 * @param {import("../engine.js").Engine} engine
 * @param {import("../importer.js").Importer} importer
 * @param {import("./season.js").Season} season
 * @param {import("./due.js").Due} due
 * @returns {import("../state.js").CoachPage}
 */
export function repertoirePage(state, engine, importer, season, due) {
  const colorButtons = byId("repertoire-colors").querySelectorAll("button");
  const fetching = new LatestTask(engine);
  const checking = new LatestTask(engine);
  let color = preferences().repertoire;
  /**
   * The repertoire, and the line on the board that its `moves` are for.
   * @type {(Answers["repertoire"] & { position: string, color: Color, text: string }) | null}
   */
  let shown = null;
  /**
   * The unsound moves, and the repertoire that has been checked for them.
   * @type {{ text: string, moves: Answers["unsound"]["moves"] } | null}
   */
  let checked = null;

  const lineOnBoard = () => state.game.textOf(state.node);
  const isCurrent = () => shown?.position === lineOnBoard() && shown.color === color;

  /** @param {string[]} moves */
  async function showLine(moves) {
    await state.open(newTarget({ moves }), { tab: "coach" });
    for (const id of ["content", "panel-coach"]) byId(id).scrollTop = 0;
  }

  /** @param {string} move */
  async function remove(move) {
    const side = color;
    const position = `${lineOnBoard()} ${move}`;
    const { removed, before } = await engine.ask("remove_line", { color: side, position });
    due.announce();
    notify(t("lines-removed", { count: removed }), () => addLines(engine, due, side, [before]));
  }

  /** @param {Answers["repertoire"]["moves"][number]} own */
  function moveRow({ move, comment }) {
    const label = t("remove-move", { move: moveText(move) });
    const click = () => attempt(() => remove(move));
    const attributes = { class: "beside", title: label, "aria-label": label, click };
    const row = linkRow([html("b", {}, moveText(move))], comment, "", () => state.tryMove(move));
    return html("div", {}, row, html("button", attributes, "✕"));
  }

  /** @param {Answers["repertoire"]["gaps"][number]} gap */
  const gapRow = ({ line, percent }) =>
    linkRow([wholeLine(line)], "", `${percent}%`, () => showLine(line));

  /** @param {Answers["unsound"]["moves"][number]} judged */
  function unsoundRow({ line, number, move, best, loss }) {
    const text = t("recurring-move", { move: `${number}. ${move}`, best });
    const before = line.slice(0, -1);
    return linkRow([text], wholeLine(before), `−${rounded(loss)}`, () => showLine(before));
  }

  /** @param {Answers["season"]["departures"][number]} departure */
  function departureRow({ own, indices, ply, number, move, expected }) {
    const moves = { move: `${number}. ${move}`, expected: expected.join(" ") };
    const go = async () => {
      await season.open(indices.at(-1) ?? 1, ply, "coach");
      for (const id of ["content", "panel-coach"]) byId(id).scrollTop = 0;
    };
    const text = t(own ? "departure-own" : "departure-other", moves);
    const games = t("games", { count: indices.length });
    return linkRow([text], `${storedName(season.found?.player ?? "")} · ${games}`, "", go);
  }

  /** @param {NonNullable<typeof shown>} repertoire */
  function advice({ gaps, text }) {
    const unsound = checked?.text === text ? checked.moves : null;
    const departures = season.found?.departures.filter((it) => it.color === color) ?? [];
    return [
      section(t("gaps"), gaps.slice(0, MOST_ROWS).map(gapRow), t("season-none")),
      section(
        t("unsound"),
        unsound?.map(unsoundRow) ?? [],
        t(unsound ? "season-none" : "unsound-checking"),
      ),
      section(
        t("departures"),
        departures.slice(0, MOST_ROWS).map(departureRow),
        t(season.found ? "season-none" : "departures-need-games"),
      ),
    ];
  }

  /** @param {AbortSignal} signal */
  async function fetchRepertoire(signal) {
    const question = { color, position: lineOnBoard() };
    const found = await engine.ask("repertoire", question, signal);
    shown = { ...found, ...question, text: JSON.stringify(found.game) };
    state.refresh();
  }

  /** @param {string} format */
  async function exportLines(format) {
    if (!shown) return;
    const { text } = await engine.ask("write", { game: shown.game, format });
    download(new Blob([text ?? ""]), `repertoire-${shown.color}.${format}`);
  }

  /** @param {File[]} files */
  async function importLines(files) {
    const { games, errors } = await importer.gamesIn(files);
    // A file with a bad game adds nothing, so that no line is left out unnoticed.
    if (errors.length > 0) throw new Error(errors[0]);
    await addLines(engine, due, color, games);
  }

  for (const button of colorButtons) {
    button.onclick = () => {
      color = button.value === "white" ? "white" : "black";
      prefer({ repertoire: color });
      state.refresh();
    };
  }
  byId("add-line").onclick = () => attempt(() => addLines(engine, due, color, [lineOnBoard()]));
  byId("repertoire-start").onclick = () => attempt(() => showLine([]));
  byId("repertoire-pgn").onclick = () => attempt(() => exportLines("pgn"));
  byId("repertoire-sgf").onclick = () => attempt(() => exportLines("sgf"));
  onFilesChosen(byId("repertoire-import"), byId("repertoire-file", HTMLInputElement), importLines);

  return {
    update(isOpen) {
      const own = shown?.color === color ? shown : null;
      const hasLines = own !== null && own.size > 0;
      fetching.follow(isOpen && [color, lineOnBoard(), due.changes], fetchRepertoire);
      season.follow("repertoire", isOpen && hasLines);
      const isUnchecked = isOpen && hasLines && checked?.text !== own.text;
      checking.follow(isUnchecked && [own.text], async (signal) => {
        const { moves } = await engine.ask("unsound", { color, game: own?.game }, signal);
        checked = { text: own?.text ?? "", moves };
        state.refresh();
      });
      if (!isOpen) return;
      for (const button of colorButtons) {
        setAttributes(button, { "aria-pressed": `${button.value === color}` });
      }
      setAttributes(byId("add-line"), { disabled: !isCurrent() || own?.has_line });
      for (const id of ["repertoire-pgn", "repertoire-sgf"]) {
        setAttributes(byId(id), { disabled: !hasLines });
      }
      const size = hasLines ? t("repertoire-size", { count: own.size }) : t("repertoire-empty");
      write(byId("repertoire-state"), own ? size : "");
      byId("repertoire-moves").inert = !isCurrent();
      fill(byId("repertoire-moves"), [own], () => own?.moves.map(moveRow) ?? []);
      fill(byId("repertoire-advice"), [own, checked, season.found], () =>
        hasLines ? advice(own) : [],
      );
    },
    view() {
      const moves = isCurrent() ? (shown?.moves ?? []) : [];
      const kind = "share";
      return { values: moves.map(({ move }) => ({ move, text: "✓", kind, best: true })) };
    },
    choose: (square) => state.tryMove(square),
    notation: () => "nothing",
    receive: importLines,
  };
}
