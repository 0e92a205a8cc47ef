// The board and the review's page in Japanese and Chinese.

import assert from "node:assert/strict";
import { SCREENS, story } from "./story.js";
import { BLUNDER, EARLY_END, eventually, GAMES, Tab } from "./support.js";

const TABS = ["analyse", "review", "explore", "practise", "coach", "games", "play"];
/** These words are the same in every language. */
const NAMES = /Outflank|Othello-GPT|Language|English|WTHOR|XOT|PGN|SGF|GGF|JSON|CSV|zip/g;
const KEY_CAPS = /Ctrl|Shift|Home|End|Space|Tab|Enter/g;

/** The English words in the page's text and labels, whether they are shown at the moment or not. */
async function englishWords(tab) {
  const text = await tab.page.evaluate(() => {
    const copy = document.body.cloneNode(true);
    for (const other of copy.querySelectorAll("script, noscript, #saved > p")) other.remove();
    const labels = [...copy.querySelectorAll("*")].flatMap((element) =>
      ["aria-label", "title", "placeholder"].map((name) => element.getAttribute(name)),
    );
    for (const element of copy.querySelectorAll("*")) element.after(" ");
    return [copy.textContent, ...labels].join(" ");
  });
  return (
    text
      .replace(NAMES, "")
      .replace(KEY_CAPS, "")
      .match(/[A-Za-z]{3,}/g) ?? []
  );
}

const click = (tab, selector) => tab.page.locator(selector).first().click();

const EXPECTED = {
  "ja-JP": {
    status: "24対1、62石差で白の勝ちです。",
    match: "第1局（全2局）：1対0、石差+62で対局者2がリード。",
    opening: "並び取り",
    decision: /^黒の \d+\. \w\d\?* が勝敗を分けました。$/,
    error: "貼り付けたテキスト：1行目、第1局：2手目（f5）：f5にはもう石があります",
    note: "注意：この形式では次の情報が失われます：名前と日付。",
  },
  "zh-CN": {
    status: "白方以 24:1 获胜，胜 62 子。",
    match: "第 1 局（共 2 局）：玩家2以 1:0 领先，子数差 +62。",
    opening: "平行开局",
    decision: /^黑方的 \d+\. \w\d\?* 决定了胜负。$/,
    error: "粘贴的文本：第 1 行，第 1 局：第 2 手（f5）：f5 已经有棋子了",
    note: "注意：此格式无法保存：姓名和日期。",
  },
};

for (const [locale, expected] of Object.entries(EXPECTED)) {
  story(
    `a browser in ${locale} plays, reviews and exports without a word of English`,
    { ...SCREENS["a small phone"], locale },
    async ({ tab, engine, context }) => {
      await tab.page.locator("[name=seats]").selectOption("both");
      await tab.page.locator("[name=games]").selectOption("2");
      await click(tab, "#new-game-form [type=submit]");
      await tab.page.locator("#playing").waitFor();
      await tab.type(EARLY_END.slice(0, 4));
      await tab.reads("#opening", expected.opening);
      await tab.type(EARLY_END.slice(4));
      await tab.reads("#status", expected.status);
      await tab.reads("#match-score", expected.match);
      assert.deepEqual(
        [engine.saved()[0].white, engine.saved()[0].event],
        ["Player 2", "Game 1 of 2"],
      );

      await tab.go("review");
      await tab.reads("#review-state", expected.decision);
      await click(tab, "#review-state button");
      const filled = { analyse: "#lines .row", explore: "#explored", games: "#saved .row" };
      for (const name of TABS) {
        await tab.go(name);
        if (filled[name]) await tab.page.locator(filled[name]).first().waitFor();
        const isTooWide = (all) => all.some((it) => it.scrollWidth > it.clientWidth);
        assert.equal(await tab.page.locator("#tabs button, .panel").evaluateAll(isTooWide), false);
      }
      assert.deepEqual(await englishWords(tab), []);

      await tab.paste("f5f5");
      await tab.reads("#toast", expected.error);
      await click(tab, "#menu");
      await click(tab, "#export");
      await tab.page.locator("#format").selectOption("transcript");
      await tab.reads("#export-message", expected.note);
      const page = new Tab(await context.newPage());
      const file = await tab.download(await tab.page.locator("#review-page").innerText());
      await page.page.goto(`file://${engine.write("review.html", file)}`);
      await page.reads("#decision", expected.decision);
      assert.deepEqual(await englishWords(page), []);
      await page.page.locator("#language").selectOption("en");
      await page.reads("#about", /^White won by 62 · Parallel · Game 1 of 2/);
    },
  );
}

story(
  "the switch changes every tab at once, keeps a drill going, and is remembered",
  { options: BLUNDER, locale: "de-DE" },
  async ({ tab, openTab }) => {
    const second = await openTab();
    await second.go("review");
    await tab.reads("#review-state", /decided the game/);
    await tab.go("practise");
    await tab.button("White: 1 mistake");
    await tab.cell("e8").click();
    await tab.button("Language and style");
    await tab.choose("Language", "ja");
    await tab.reads("#feedback", "e8は4石損です。もう一度どうぞ。");
    await second.reads("#review-state", "白の 1. g7?? が勝敗を分けました。");
    assert.equal(await tab.cell("e8").getAttribute("aria-label"), "e8, 打てる場所, 悪手");
    await tab.page.reload();
    await tab.counts("html[lang=ja]", 1);
    await tab.reads("#status", "白の番です。");
    await tab.button("言語とデザイン");
    await tab.choose("言語", "");
    await tab.reads("#status", "White to move.");
  },
);

story(
  "the engine's errors are translated, and the user's words in them are not",
  { locale: "ja", files: { "a.pgn": GAMES }, options: ["--archive", "a.pgn"] },
  async ({ tab }) => {
    for (const [text, error] of [
      ["f5d6a1", /3手目（a1）：a1では1石も返せません$/],
      ["game 1: <b>clocks</b>", /「game 1: <b>clocks<\/b>」は/],
      ["(;GM[1]SZ[19];B[aa])", /これは囲碁（GM\[1\]）の棋譜で/],
    ]) {
      await tab.paste(text);
      await tab.reads("#toast", error);
    }
    await tab.paste('[Black "Player One"]\n[White "Tiger"]\n1. f5 d6 2. c3 d3 3. c4');
    await tab.reads("#opening", "虎定石");
    await eventually(() => tab.page.title(), "Player One – Tiger · Outflank");
    await tab.go("explore");
    await tab.page.locator("#panel-explore [name=player]").fill("b");
    await tab.reads("#explored", "「b」の候補：Bo (3); Åke <i>Berg</i> (1)");
  },
);
