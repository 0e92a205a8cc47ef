// The tools that comment on a move, mark it, promote it and delete it, with Undo and Redo.

import { byId, html, setAttributes } from "draw/dom.js";
import { localize, t } from "draw/language.js";
import { GLYPHS, moveText } from "draw/words.js";
import { attempt, notify } from "./tasks.js";

/** The messages that say what each of the `GLYPHS` means. */
const MEANINGS = [
  "",
  "mark-good",
  "mark-mistake",
  "mark-brilliant",
  "mark-blunder",
  "mark-interesting",
  "mark-dubious",
];

/**
 * Whether promoting a node would change anything.
 * @param {import("./game.js").Game} game
 * @param {import("./game.js").Node} node
 */
function canPromote(game, node) {
  return node.path().some((step) => {
    const rivals = step.parent?.children.filter((it) => !(game.isFixed && it.isMain)) ?? [];
    return rivals.indexOf(step) > 0 || (step.info.trial && !game.isFixed);
  });
}

/**
 * Replaces the text of a box. Somebody may be typing there while another tab changes the comment,
 * so the caret stays with the words around it.
 * @param {HTMLTextAreaElement} box
 * @param {string} text
 */
function replaceText(box, text) {
  const { value, selectionEnd } = box;
  const isStartSame = text.startsWith(value.slice(0, selectionEnd));
  const caret = Math.max(0, selectionEnd + (isStartSame ? 0 : text.length - value.length));
  box.value = text;
  if (document.activeElement === box) box.setSelectionRange(caret, caret);
}

/**
 * @param {import("./state.js").State} state
 * @param {import("./engine.js").Engine} engine
 */
export function moveTools(state, engine) {
  const comment = byId("comment", HTMLTextAreaElement);
  /** The text of the comment box before the latest keystroke. */
  let shownComment = "";

  /** The node that notes go to. It is a pass only if that has notes already. */
  function notedNode() {
    const { node } = state;
    return node.info.comment || node.info.glyph ? node : node.beforePass();
  }

  /** @param {Edit} edit */
  const make = (edit) => attempt(() => state.edit(edit));
  const undo = () => attempt(() => state.undoOrRedo("undo"));
  const redo = () => attempt(() => state.undoOrRedo("redo"));

  const marks = GLYPHS.slice(1).map((text, index) => {
    const glyph = index + 1;
    const click = () => {
      const node = notedNode();
      make({ do: "mark", line: node.moves(), glyph: node.info.glyph === glyph ? null : glyph });
    };
    return {
      glyph,
      button: localize(html("button", { click, "data-icon": MEANINGS[glyph] }, text)),
    };
  });
  byId("marks").append(...marks.map(({ button }) => button));

  comment.oninput = () => {
    if (comment.value === shownComment) return;
    make({ do: "comment", line: notedNode().moves(), was: shownComment, text: comment.value });
    shownComment = comment.value;
  };
  comment.onkeydown = ({ key, isComposing }) => {
    if (key === "Escape" && !isComposing) comment.blur();
  };
  byId("promote").onclick = () => make({ do: "promote", line: state.node.moves() });
  byId("delete").onclick = () => {
    const node = state.node.beforePass();
    make({ do: "delete", line: node.moves() });
    notify(t("deleted", { move: moveText(node.move) }));
  };
  byId("undo").onclick = undo;
  byId("redo").onclick = redo;

  function draw() {
    const { game, node, history } = state;
    const noted = notedNode();
    shownComment = state.commentOn(noted);
    if (comment.value !== shownComment) replaceText(comment, shownComment);
    /** @type {(button: Element, isPossible: unknown) => void} */
    const enable = (button, isPossible) =>
      setAttributes(button, { disabled: !isPossible || !engine.isOnline });
    for (const { glyph, button } of marks) {
      enable(button, node.parent);
      setAttributes(button, { "aria-pressed": `${noted.info.glyph === glyph}` });
    }
    const wasPlayed = game.isFixed && node.beforePass().isMain;
    enable(byId("delete"), node.parent && !wasPlayed && !node.info.trial);
    enable(byId("promote"), canPromote(game, node));
    enable(byId("undo"), history.has("undo", game.name));
    enable(byId("redo"), history.has("redo", game.name));
  }

  return { draw, keys: { "ctrl+z": undo, "ctrl+shift+z": redo, "ctrl+y": redo } };
}
