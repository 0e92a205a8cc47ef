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
export function retain(key, value) {
  const text = JSON.stringify(value);
  try {
    if (text !== sessionStorage.getItem(key)) sessionStorage.setItem(key, text);
  } catch {
    // The storage is full. The older value is removed, as a reload would take it for the latest.
    sessionStorage.removeItem(key);
  }
}
