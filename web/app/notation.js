// The list of moves, with its variations and comments.

import { byId, fill, html, setAttributes } from "draw/dom.js";
import { GLYPHS, moveText } from "draw/words.js";

/** @typedef {import("./game.js").Node} Node */

/**
 * Returns the function that draws the list.
 * @param {import("./state.js").State} state
 */
export function notation(state) {
  const list = byId("moves");
  /** @type {Map<Node, HTMLElement>} */
  const buttons = new Map();
  /** @type {HTMLElement | undefined} */
  let current;

  /** @param {Node} node */
  function moveButton(node) {
    const judged = node.isMain ? state.game.judgements?.[node.ply - 1] : undefined;
    const mark = GLYPHS[node.info.glyph ?? 0] || judged?.mark || "";
    const isPass = node.move === "pass";
    const text = moveText(node.move) + mark;
    const attributes = {
      class: (mark.startsWith("?") && "costly") || (node.info.trial && "trial"),
      "aria-label": `${isPass ? "" : `${node.number}. `}${text}`,
      tabindex: -1,
      click: () => state.go(node),
    };
    const number = !isPass && html("small", {}, `${node.number}`);
    const button = html("button", attributes, number, text);
    buttons.set(node, button);
    return button;
  }

  /** @param {Node} first */
  const variation = (first) => html("div", { class: "variation" }, ...line(first));

  /**
   * A line from its first node, with the alternatives to each move after that move.
   * @param {Node} first
   * @returns {import("draw/dom.js").Child[]}
   */
  function line(first) {
    return first.line().flatMap((node) => {
      const alternatives = node === first ? [] : (node.parent?.children.slice(1) ?? []);
      const afterTheGame = node.isGameEnd ? node.children : [];
      return [
        node.move && moveButton(node),
        node.info.comment && html("span", { class: "comment" }, node.info.comment),
        ...[...alternatives, ...afterTheGame].map(variation),
      ];
    });
  }

  return () => {
    fill(list, [state.game], () => {
      buttons.clear();
      return line(state.game.root);
    });
    const button = buttons.get(state.node.beforePass());
    if (current === button) return;
    if (current) setAttributes(current, { "aria-current": false, tabindex: -1 });
    if (button) setAttributes(button, { "aria-current": "step", tabindex: 0 });
    current = button;
    // Only the list scrolls. `scrollIntoView` would also scroll a phone's panel out of sight.
    requestAnimationFrame(() => {
      list.scrollTop = (current?.offsetTop ?? 0) - list.clientHeight / 2;
    });
  };
}
