// The coach's page that sets the lines and the puzzles that are due.

import { byId, fill, html, setAttributes, write } from "draw/dom.js";
import { language, sentences, t } from "draw/language.js";
import { lineText, title } from "draw/words.js";
import { download } from "../download.js";
import { Unanswered } from "../engine.js";
import { onFilesChosen } from "../forms.js";
import { newTarget } from "../game.js";
import { whyIllegal } from "../refusals.js";
import { recall, retain } from "../session.js";
import { attempt, MOVE_PAUSE, notify } from "../tasks.js";

const QUESTION_KEY = "question";
const AHEAD_KEY = "trains ahead";

/**
 * The position that the user is asked about.
 * @typedef {object} Question
 * @property {string} game The name of the game on the board that shows it.
 * @property {string[]} line The moves of that game that lead to it.
 * @property {string} [mistake] In a puzzle, this is the move that the user once played.
 * @property {string} [wrong] The latest wrong answer.
 * @property {string[]} [revealed] The right moves, if the user has asked to see them.
 * @property {boolean} [isOver]
 * @property {string} [praise] What is said about the answer before this one.
 */

/** @param {DueCounts} counts */
function dueText({ due_moves, due_puzzles, next_due, moves, puzzles }) {
  if (moves + puzzles === 0) return t("due-empty");
  if (due_moves + due_puzzles > 0) {
    const parts = {
      moves: t("due-moves", { count: due_moves }),
      puzzles: t("due-puzzles", { count: due_puzzles }),
    };
    return t("due-now", parts);
  }
  const style = /** @type {const} */ ({ dateStyle: "medium", timeStyle: "short" });
  const time = next_due && new Date(next_due).toLocaleString(language(), style);
  return sentences(t("due-nothing"), time ? t("due-next", { time }) : "");
}

/**
 * @param {import("../state.js").State} state
 * @param {import("../engine.js").Engine} engine
 * @param {import("./due.js").Due} due
 * @returns {import("../state.js").CoachPage}
 */
export function trainingPage(state, engine, due) {
  /** @type {Question | null} */
  let question = recall(QUESTION_KEY);
  /** Whether the user has asked for exercises that are not due yet. */
  let isAhead = Boolean(recall(AHEAD_KEY));
  /** Whether a right answer has been given, and the next question is not on the board yet. */
  let isAwaitingReply = false;

  const isOnBoard = () => `${state.node.moves()}` === `${question?.line}`;
  const showQuestion = () => state.send([], { line: question?.line });

  /** Puts the next exercise on the board, or ends the training if there is none. */
  async function pose() {
    const exercise = await engine.ask("exercise", { ahead: isAhead, at: Date.now() });
    question = null;
    if (exercise.kind === null) return state.refresh();
    const { position: start, moves = [], played: mistake } = exercise;
    const target = newTarget({ start, moves });
    await state.open(target, { tab: "coach" });
    question = { game: target.name, line: moves, mistake };
    state.refresh();
  }

  /**
   * @param {Question} asked
   * @param {string} [move] Without one, the user gives up.
   */
  async function answer(asked, move) {
    const isPuzzle = asked.mistake !== undefined;
    const verdict = await engine.ask("answer", {
      position: state.game.textOf(state.node),
      move,
      puzzle: isPuzzle,
      retry: Boolean(asked.wrong || asked.revealed),
      ahead: isAhead,
      at: Date.now(),
    });
    if (question !== asked) return;
    if (!move) asked.revealed = isPuzzle ? verdict.expected.slice(0, 1) : verdict.expected;
    else if (!verdict.right) asked.wrong = move;
    due.announce();
    if (!move || !verdict.right) return;

    const ofPuzzle = isPuzzle && t("puzzle-line", { line: lineText(verdict.expected) });
    const praise = sentences(t("answer-right", { move }), verdict.comment, ofPuzzle);
    const next = { game: asked.game, line: verdict.next ?? [], praise, isOver: !verdict.next };
    await showAnswerAndReply(move, next);
  }

  /**
   * @param {string} move
   * @param {Question} next
   */
  async function showAnswerAndReply(move, next) {
    question = next;
    isAwaitingReply = true;
    try {
      await state.tryMove(move);
      if (next.isOver) return;
      await new Promise((resolve) => setTimeout(resolve, MOVE_PAUSE));
      if (question === next) await showQuestion();
    } finally {
      isAwaitingReply = false;
      state.refresh();
    }
  }

  /** @param {Question} asked */
  function task({ isOver, mistake }) {
    const side = title(state.node.side);
    if (isOver) return t("exercise-over");
    if (!isOnBoard()) return t(isAwaitingReply ? "exercise-waiting" : "not-current");
    return mistake ? t("puzzle-task", { side, move: mistake }) : t("line-task", { side });
  }

  /** @param {Question} asked */
  function feedback({ revealed, wrong, mistake, praise }) {
    if (revealed) return t("answer-shown", { moves: revealed.join(" ") });
    if (wrong) return t(mistake ? "puzzle-wrong" : "line-wrong", { move: wrong });
    return praise ?? "";
  }

  /** @param {Question} asked */
  function drawQuestion(asked) {
    write(byId("exercise-task"), task(asked));
    const kind = asked.wrong && !asked.revealed ? "costly" : "praise";
    write(setAttributes(byId("exercise-feedback"), { class: kind }), feedback(asked));
    write(byId("exercise-left"), t("due-left", { count: due.total }));
    byId("exercise-next").hidden = !asked.isOver;
    const showsOtherPosition = !asked.isOver && !isAwaitingReply && !isOnBoard();
    byId("exercise-back").hidden = !showsOtherPosition;
    byId("exercise-reveal").hidden = asked.isOver || showsOtherPosition;
    setAttributes(byId("exercise-reveal"), { disabled: !isOnBoard() || Boolean(asked.revealed) });
  }

  /** @param {DueCounts} counts */
  function drawOffer(counts) {
    write(byId("due-text"), dueText(counts));
    const ahead = due.total === 0;
    const click = () => {
      isAhead = ahead;
      retain(AHEAD_KEY, ahead);
      attempt(pose);
    };
    const label = ahead ? t("train-ahead") : t("train");
    const disabled = counts.moves + counts.puzzles === 0;
    fill(byId("train-button"), [ahead, disabled], () => [
      html("button", { class: !ahead && "primary", click, disabled }, label),
    ]);
  }

  async function exportProgress() {
    const { text } = await engine.ask("export_progress");
    download(new Blob([text]), "outflank-progress.json");
  }

  /** @param {File[]} files */
  async function importProgress(files) {
    for (const file of files) {
      await engine.ask("import_progress", { text: await file.text() }).catch((cause) => {
        throw cause instanceof Unanswered ? cause : new Error(`${file.name}: ${cause.message}`);
      });
    }
    due.announce();
    notify(t("progress-imported"));
  }

  byId("exercise-next").onclick = () => attempt(pose);
  byId("exercise-back").onclick = () => attempt(showQuestion);
  byId("exercise-reveal").onclick = () => attempt(async () => question && answer(question));
  byId("exercise-stop").onclick = () => {
    question = null;
    state.refresh();
  };
  byId("export-progress").onclick = () => attempt(exportProgress);
  onFilesChosen(byId("import-progress"), byId("progress-file", HTMLInputElement), importProgress);

  return {
    update(isOpen) {
      if (question?.game !== state.game.name) question = null;
      retain(QUESTION_KEY, question);
      if (!isOpen) return;
      byId("exercise").hidden = !question;
      byId("training-offer").hidden = Boolean(question);
      if (question) drawQuestion(question);
      else if (due.counts) drawOffer(due.counts);
    },
    view() {
      if (!question) return {};
      if (question.isOver || !isOnBoard()) return { legal: [] };
      return { bad: question.wrong ?? question.mistake, good: question.revealed?.[0] };
    },
    refusal(square) {
      if (question?.isOver) return t("exercise-over");
      if (question && !isOnBoard()) return t("not-current");
      return whyIllegal(state.node.info, square);
    },
    choose: (square) => (question ? answer(question, square) : state.tryMove(square)),
    notation: () => "nothing",
    receive: importProgress,
  };
}
