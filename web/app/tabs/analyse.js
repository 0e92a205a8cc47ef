// The tab in which every move shows its value, which deepens until it is proven.

import { byId, html, setAttributes, write } from "draw/dom.js";
import { language, t } from "draw/language.js";
import { lineText, moveText, signed, title, winnerOf } from "draw/words.js";
import { newTarget } from "../game.js";
import { attempt } from "../tasks.js";
import { scoreBadge, Values } from "../values.js";

/** A lead of this many discs fills three quarters of the gauge. */
const GAUGE_SCALE = 12;
/** A smaller lead than this is shown as zero, and called level. */
const LEAST_LEAD = 0.05;

/** @type {Intl.NumberFormatOptions} */
const COMPACT = { notation: "compact", maximumFractionDigits: 1 };

/**
 * How far a search has got, in words.
 * @param {Analysis} found
 */
function effortText({ exact, confidence, depth, nodes, moves = [] }) {
  if (!exact && moves.every((it) => it.book)) return t("effort-book");
  const reach =
    confidence === null ? t("effort-depth", { depth }) : t("effort-selective", { confidence });
  const effort = exact ? t("effort-proven") : reach;
  if (nodes === 0) return effort;
  return t("effort-nodes", { effort, nodes: nodes.toLocaleString(language(), COMPACT) });
}

/** @param {number} lead Black's lead. */
function leaderText(lead) {
  if (Math.abs(lead) < LEAST_LEAD) return t("is-level");
  return t("is-ahead", { side: title(winnerOf(lead)) });
}

/**
 * @param {import("../state.js").State} state
 * @param {import("../engine.js").Engine} engine
 * @returns {import("../state.js").Tab}
 */
export function analyseTab(state, engine) {
  const values = new Values(state, engine, { solve: true });
  /**
   * The row of each move. Rows are kept while their values change, so that they can be clicked.
   * @type {Map<string, HTMLElement>}
   */
  const rows = new Map();
  let isThinking = true;

  /** @param {string} move */
  function rowOf(move) {
    const listeners = {
      click: () => attempt(() => state.addMove(move)),
      mouseenter: () => state.point(move),
      mouseleave: () => state.point(""),
      focus: () => state.point(move),
      blur: () => state.point(""),
    };
    const parts = [html("b"), html("span"), html("span", { class: "rest soft" })];
    const row = rows.get(move) ?? html("button", { class: "row", ...listeners }, ...parts);
    rows.set(move, row);
    return row;
  }

  /** @param {Analysis | undefined} found */
  function drawLines(found) {
    const wanted = (found?.moves ?? []).map(({ move, pv, ...scored }) => {
      const row = rowOf(move);
      const [name, value, line] = row.children;
      write(name, moveText(move));
      const badge = scoreBadge(scored, found?.exact ?? false);
      write(
        setAttributes(value, { class: badge.className, title: badge.title }),
        badge.textContent,
      );
      write(line, lineText(pv.slice(1), pv.length));
      return row;
    });
    const { children } = byId("lines");
    const isSame =
      wanted.length === children.length && wanted.every((it, at) => it === children[at]);
    if (!isSame) byId("lines").replaceChildren(...wanted);
  }

  /** @param {Analysis | undefined} found */
  function drawHeadline(found) {
    const { side, result } = state.node.info;
    const lead = result ?? (found && (side === "black" ? found.score : -found.score));
    write(
      byId("evaluation"),
      lead === undefined ? "" : signed(Math.abs(lead), found?.exact ?? true),
    );
    if (found) write(byId("effort"), `${leaderText(lead ?? 0)}\n${effortText(found)}`);
    else if (result !== null) write(byId("effort"), `${leaderText(result)}\n${t("game-is-over")}`);
    else write(byId("effort"), isThinking ? "" : t("engine-off"));
    // While a new search has no value yet, the gauge stays where it is.
    if (lead !== undefined || !isThinking) {
      const share = 0.5 + Math.atan((lead ?? 0) / GAUGE_SCALE) / Math.PI;
      byId("gauge-black").style.width = `${100 * share}%`;
    }
  }

  function playBest() {
    const best = isThinking && values.current?.move;
    if (best) attempt(() => state.addMove(best));
  }

  byId("thinking").onclick = () => {
    isThinking = !isThinking;
    state.refresh();
  };
  byId("new-board").onclick = () => attempt(() => state.open(newTarget(), { tab: "analyse" }));
  byId("set-up").onclick = () => {
    state.setup = { board: state.node.info.board, side: state.node.side };
    state.refresh();
  };

  return {
    update(isOpen) {
      values.follow(isOpen && isThinking);
      if (!isOpen) return;
      const found = isThinking ? values.current : undefined;
      setAttributes(byId("thinking"), { "aria-pressed": `${isThinking}` });
      drawHeadline(found);
      drawLines(found);
    },
    view: () => (isThinking ? values.view() : {}),
    choose: (square) => state.addMove(square),
    notation: () => "moves and tools",
    keys: { " ": playBest },
  };
}
