// What the user has chosen for the page itself. The browser keeps it, for all its tabs.

const KEY = "preferences";

const DEFAULTS = {
  sound: false,
  /** `light`, `dark`, or empty for the system's. */
  theme: "",
  /** A language's tag, or empty for the browser's. */
  language: "",
  /** The name of the board's style, or empty for the one that suits the system. */
  style: "",
  /** Whether the offer of "How to play" has been taken up or turned down. */
  wasOfferedLessons: false,
  orientation: { turns: 0, mirrored: false },
  /**
   * The form for a new game, as it was last sent.
   * @type {Record<string, unknown>}
   */
  newGame: {},
  /** The page of the coach that was last open. */
  coachPage: "training",
  /** Whose games the coach last summed up, and from where. */
  season: { source: "saved", player: "", years: "" },
  /** @type {Color} */
  repertoire: "black",
  /** The start time of the last engine whose INPUT was opened, so that it opens only once. */
  opened: 0,
};

/**
 * Reads the preferences afresh, since another tab may have changed them.
 * @returns {typeof DEFAULTS}
 */
export function preferences() {
  // Release 0.2.0 kept the form for a new game as `terms`.
  const { terms = {}, ...stored } = JSON.parse(localStorage.getItem(KEY) ?? "{}");
  return { ...DEFAULTS, newGame: terms, ...stored };
}

/** @param {Partial<typeof DEFAULTS>} changes */
export function prefer(changes) {
  localStorage.setItem(KEY, JSON.stringify({ ...preferences(), ...changes }));
}

/** @param {() => void} listener Is called when another tab changes the preferences. */
export function onPreferencesChange(listener) {
  addEventListener("storage", ({ key }) => {
    if (key === KEY) listener();
  });
}
