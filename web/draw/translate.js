// Translates what the engine says, and the names that it gives to openings and players.
//
// The engine speaks English to all its clients, and saved games must read the same in every
// program. So such a text is matched against the English messages, and the message that fits is
// formatted in the page's language. A text that none fits, such as a user's own, stays as it is.

import { englishMessages, language, t } from "draw/language.js";

/** What a variable matches: an excerpt of the input, or one word. */
const VALUE = "`[^`]*`|\\S+";
/** This variable holds several words, which have a message of their own. */
const PHRASE = "loss";
/** The colons and semicolons between the clauses of a message. Those in an excerpt do not count. */
const SEPARATOR = /([:;]) (?=(?:[^`]*`[^`]*`)*[^`]*$)/;

/** @type {Map<string, { name: string, shape: RegExp }[]>} */
const shapes = new Map();

/** @param {import("draw/fluent.js").Pattern} pattern */
function shapeOf(pattern) {
  const parts = pattern.map((part, at) => {
    if (at % 2 === 0) return part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    return `(?<${part}>${part === PHRASE ? ".+" : VALUE})`;
  });
  return new RegExp(`^${parts.join("")}$`);
}

/**
 * The name and the variables of the message that has this English text.
 * @param {string} prefix Only the messages whose names start so are tried.
 * @param {string} text
 */
function find(prefix, text) {
  if (!shapes.has(prefix)) {
    const group = [...englishMessages()].filter(([name]) => name.startsWith(prefix));
    shapes.set(
      prefix,
      group.map(([name, { pattern }]) => ({ name, shape: shapeOf(pattern) })),
    );
  }
  const found = shapes.get(prefix)?.find(({ shape }) => shape.test(text));
  return found && { name: found.name, variables: found.shape.exec(text)?.groups ?? {} };
}

/** @param {string | null} name */
export function openingName(name) {
  const found = name && find("opening-", name);
  return found ? t(found.name) : (name ?? "");
}

/**
 * A player's name or an event. Only those that the board has made up are translated.
 * @param {string} text
 */
export function storedName(text) {
  const found = find("stored-", text);
  const hasOnlyNumbers = found && Object.values(found.variables).every((it) => /^\d+$/.test(it));
  return hasOnlyNumbers ? t(found.name, found.variables) : text;
}

/**
 * @param {string} text
 * @returns {string}
 */
function clause(text) {
  const found = find("said-", text);
  if (!found) return text;
  const variables = Object.entries(found.variables).map(([name, value]) => [name, clause(value)]);
  return t(found.name, Object.fromEntries(variables));
}

/** @param {string} message */
function translated(message) {
  const [head, ...rest] = message.split(SEPARATOR);
  let first = clause(head);
  for (let at = 0; at < rest.length; at += 2) {
    const [separator, original] = rest.slice(at);
    const second = clause(original);
    const isNextInList = separator === ";" && second === original;
    if (isNextInList) first += `; ${second}`;
    else first = t(separator === ":" ? "clauses-colon" : "clauses-semicolon", { first, second });
  }
  return first;
}

/**
 * An error or a warning of the engine's, such as `move 2 (f5): f5 is already taken`. The engine puts
 * an excerpt between backticks, and the page shows it in its language's quotation marks.
 * @param {string} message
 */
export function engineText(message) {
  const words = language() === "en" ? message : translated(message);
  return words.replace(/`([^`]*)`/g, (_, text) => t("quoted", { text }));
}
