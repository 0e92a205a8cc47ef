// The form for a new game.

import { byId, html, setAttributes, write } from "draw/dom.js";
import { localize, t } from "draw/language.js";
import { fieldsOf, offerRange, onFilesChosen, setFields } from "../forms.js";
import { newTarget } from "../game.js";
import { prefer, preferences } from "../preferences.js";
import { drawOpening, keepOpenings, listedOpenings } from "../xot.js";

/** This level gives a casual player an even game. */
const DEFAULT_LEVEL = 3;
/** @type {Record<number, string>} */
const LEVEL_NAMES = {
  0: "level-random",
  1: "level-beginner",
  3: "level-casual",
  5: "level-club",
  7: "level-expert",
  10: "level-full",
};

/** In the list of levels, the human style's values are this word and the discs given up a game. */
const HUMAN = "human ";
/** @type {[discs: number, message: string][]} */
const HUMAN_NAMES = [
  [100, "human-newcomer"],
  [75, "human-improver"],
  [50, "human-club"],
  [35, "human-strong"],
  [20, "human-master"],
];

/** @param {[discs: number, message: string]} strength */
function humanOption([discs, message]) {
  const label = { "data-text": message, "data-variables": JSON.stringify({ discs }) };
  return localize(html("option", { value: HUMAN + discs, ...label }));
}

/** Today's date, as in 2027-01-31, which is how Swedish writes it. */
export const today = () => new Date().toLocaleDateString("sv");

export class NewGameForm {
  element = byId("new-game-form", HTMLFormElement);

  /**
   * @param {import("../state.js").State} state
   * @param {import("../importer.js").Importer} importer
   */
  constructor(state, importer) {
    const { levels, level, human, opens_like, scoring } = state.about;
    this.state = state;
    offerRange(this.element, "level", levels, LEVEL_NAMES);
    const strengths = new Map(HUMAN_NAMES);
    if (human !== null && !strengths.has(human)) strengths.set(human, "human-other");
    this.element.querySelector("[name=level]")?.append(...[...strengths].map(humanOption));
    setFields(this.element, { level: DEFAULT_LEVEL, scoring, ...preferences().newGame });
    // The strength that was stored may have come from an earlier command line.
    if (!fieldsOf(this.element).level) setFields(this.element, { level: DEFAULT_LEVEL });
    if (level !== null) setFields(this.element, { level });
    if (human !== null) setFields(this.element, { level: HUMAN + human });
    if (opens_like !== null) setFields(this.element, { opens_like });
    onFilesChosen(byId("choose-xot"), byId("xot-file", HTMLInputElement), async (files) => {
      keepOpenings(await importer.gamesIn(files));
      state.refresh();
    });
    this.element.onchange = () => {
      this.#showFittingFields();
      state.refresh();
    };
    this.#showFittingFields();
  }

  /** A field that does not apply is disabled, so that a bad value in it cannot block the form. */
  #showFittingFields() {
    const { clock, seats } = fieldsOf(this.element);
    for (const label of this.element.querySelectorAll(".custom")) {
      setAttributes(label, { hidden: clock !== "custom" });
      label.querySelector("input")?.toggleAttribute("disabled", clock !== "custom");
    }
    this.element.querySelector("[name=level]")?.toggleAttribute("disabled", seats === "both");
  }

  /** Shows the fields that depend on the archive and on the user's list of openings. */
  draw() {
    const { seats, start } = fieldsOf(this.element);
    byId("opens-like").hidden = !this.state.about.archive || seats === "both";
    byId("xot-list").hidden = start !== "listed";
    if (start !== "listed") return;
    write(byId("xot-count"), t("xot-count", { count: listedOpenings().length }));
  }

  /** Whether the game would start from the position on the board, with a person to move. */
  startsWithMoveOnBoard() {
    const { seats, start } = fieldsOf(this.element);
    const { game, node } = this.state;
    const isBlankBoard = !game.isSaved && !game.endgame && node === game.root;
    const startsHere = start === "here" || (start === "standard" && isBlankBoard);
    return startsHere && (seats === "both" || seats === node.side);
  }

  /**
   * The game that the form asks for. Its choices are remembered for the next time.
   * @returns {{ target: Target, setup: Setup }}
   */
  choices() {
    const fields = fieldsOf(this.element);
    const { game, node } = this.state;
    const startsHere = fields.start === "here";
    prefer({ newGame: { ...fields, start: startsHere ? "standard" : fields.start } });
    const customClock = `${60 * Number(fields.minutes)}+${Number(fields.increment)}`;
    const games = Number(fields.games);
    const isListed = fields.start === "listed";
    const elsewhere = isListed ? { moves: drawOpening() } : {};
    const opening = startsHere ? { start: game.record.start, moves: node.moves() } : elsewhere;
    const isAlone = fields.seats !== "both";
    const isHuman = isAlone && fields.level.startsWith(HUMAN);
    return {
      target: newTarget({ ...opening, date: today() }),
      setup: {
        color: fields.seats === "white" ? "white" : "black",
        level: isAlone && !isHuman ? Number(fields.level) : null,
        human: isHuman ? Number(fields.level.slice(HUMAN.length)) : null,
        opens_like: (isAlone && this.state.about.archive && fields.opens_like.trim()) || null,
        clock: fields.clock === "custom" ? customClock : fields.clock || null,
        scoring: fields.scoring,
        games: games > 1 ? games : null,
        random: fields.start === "random" || isListed,
        listed: isListed,
      },
    };
  }
}
