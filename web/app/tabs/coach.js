// The tab that holds the coach's three pages. Their code is fetched when the tab is first opened.

import { byId, setAttributes, write } from "draw/dom.js";
import { t } from "draw/language.js";
import { prefer, preferences } from "../preferences.js";
import { whyIllegal } from "../refusals.js";
import { LatestTask } from "../tasks.js";

/**
 * @param {import("../state.js").State} state
 * @param {import("../engine.js").Engine} engine
 * @param {import("../importer.js").Importer} importer
 * @param {import("../coach/due.js").Due} due
 * @returns {import("../state.js").Tab}
 */
export function coachTab(state, engine, importer, due) {
  const buttons = byId("coach-pages").querySelectorAll("button");
  const loading = new LatestTask(engine);
  /** @type {Record<string, import("../state.js").CoachPage>} */
  let pages = {};
  let chosen = preferences().coachPage;
  /** @type {() => import("../state.js").CoachPage | undefined} */
  const page = () => pages[chosen];

  /** @param {string} name */
  function open(name) {
    chosen = name;
    prefer({ coachPage: name });
    state.openTab("coach");
  }

  async function load() {
    const { coachPages } = await import("../coach/pages.js");
    if (!page()) pages = coachPages(state, engine, importer, due, open);
    state.refresh();
  }

  function drawReminders() {
    const count = due.total;
    write(setAttributes(byId("due-badge"), { hidden: count === 0 }), `${count}`);
    byId("reminder").hidden = count === 0 || Boolean(state.game.play?.turn);
    write(byId("reminder-text"), t("due-reminder", { count }));
  }

  for (const button of buttons) button.onclick = () => open(button.value);
  byId("go-train").onclick = () => open("training");
  importer.toCoach = async (files) => page()?.receive(files);

  return {
    update(isOpen) {
      due.update();
      drawReminders();
      loading.follow(isOpen && !page() && [], load);
      for (const button of buttons) {
        const isChosen = button.value === chosen;
        setAttributes(button, { "aria-pressed": `${isChosen}` });
        byId(`coach-${button.value}`).hidden = !isChosen || !page();
        pages[button.value]?.update(isOpen && isChosen);
      }
    },
    view: () => page()?.view?.() ?? {},
    refusal: (square) => page()?.refusal?.(square) ?? whyIllegal(state.node.info, square),
    choose: (square) => page()?.choose(square),
    notation: () => page()?.notation() ?? "nothing",
  };
}
