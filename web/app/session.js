// Values that this browser tab keeps across a reload.

/**
 * The value that was last retained under a key, or null.
 * @param {string} key
 */
export const recall = (key) => JSON.parse(sessionStorage.getItem(key) ?? "null");

/**
 * @param {string} key
 * @param {unknown} value
 */
export const retain = (key, value) => sessionStorage.setItem(key, JSON.stringify(value));
