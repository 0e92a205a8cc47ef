// Reading and filling forms.

import { html } from "draw/dom.js";
import { localize } from "draw/language.js";
import { attempt, dismissNotice } from "./tasks.js";

/** @param {HTMLFormElement} form */
export const fieldsOf = (form) =>
  Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)]));

/**
 * @param {HTMLFormElement} form
 * @param {Record<string, unknown>} values
 */
export function setFields(form, values) {
  for (const [name, value] of Object.entries(values)) {
    const field = form.elements.namedItem(name);
    if (field && "value" in field) field.value = String(value);
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {(fields: Record<string, string>) => Promise<unknown>} work
 */
export function onSubmit(form, work) {
  form.onsubmit = (event) => {
    event.preventDefault();
    dismissNotice();
    attempt(() => work(fieldsOf(form)));
  };
}

/**
 * Gives a list in a form an option for each whole number in `range`.
 * @param {HTMLFormElement} form
 * @param {string} name
 * @param {[number, number]} range
 * @param {Record<number, string>} labels The names of the messages for some numbers, which get the
 *   number in the variable `name`.
 */
export function offerRange(form, name, [least, most], labels = {}) {
  const values = Array.from({ length: most - least + 1 }, (_, at) => least + at);
  const options = values.map((value) => {
    const label = {
      "data-text": labels[value],
      "data-variables": JSON.stringify({ [name]: value }),
    };
    return localize(html("option", { value, ...label }, `${value}`));
  });
  form.querySelector(`[name=${name}]`)?.replaceChildren(...options);
}

/**
 * Lets a button choose files through a hidden field.
 * @param {HTMLElement} button
 * @param {HTMLInputElement} field
 * @param {(files: File[]) => Promise<unknown>} work
 */
export function onFilesChosen(button, field, work) {
  button.onclick = () => field.click();
  field.onchange = () => {
    const files = [...(field.files ?? [])];
    if (files.length > 0) attempt(() => work(files));
    field.value = "";
  };
}
