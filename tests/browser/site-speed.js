// Times the engine as WebAssembly and as a native program, on one thread and in turns.
//
// Usage: OUTFLANK=PROGRAM node site-speed.js [ROUNDS], with a release build and the built site.
// With PLAIN=1 it times the plain kernel too. It fails unless all visit the same number of nodes.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { BUILD, StaticHost } from "./site-host.js";
import { launch, PROGRAM } from "./support.js";

const ROUNDS = Number(process.argv[2] ?? 5);
const HASH = 16;

/** Requests for positions from the program's own games. */
function requestsFor(empties, depth) {
  const words = `train positions --empties ${empties} --count 12 --threads 1`.split(" ");
  const boards = execFileSync(PROGRAM, words, { encoding: "utf8" }).match(/^[XO-]{64} [XO]/gm);
  return boards.map((position) => ({ position, depth }));
}

const WORK = { solver: requestsFor(20, 20), midgame: requestsFor(40, 15) };
/** These come first and are not timed. They let the program put its weights in place. */
const WARM_UP = [16, 30, 44].flatMap((empties) => requestsFor(empties, 11).slice(0, 4));

function native(requests) {
  const input = requests.map((request) => JSON.stringify(request)).join("\n");
  const options = ["json", "--threads", "1", "--hash", `${HASH}`, "--kernel", "avx2"];
  const output = execFileSync(PROGRAM, options, { input, encoding: "utf8" });
  return output.trim().split("\n").map(JSON.parse);
}

/** This runs in Node and in the browser. */
async function inWebAssembly({ module, requests, hash, kernel }) {
  const engine = await (await import(module)).load({ hash, kernel, book: false });
  const answers = requests.map(({ position, depth }) => engine.search(position, { depth }));
  engine.close();
  return answers;
}

const host = await StaticHost.start(join(BUILD, "npm"));
const browser = await launch();
const page = await browser.newPage();
await page.goto(`${host.url}package.json`);
const inNode = (requests, kernel) =>
  inWebAssembly({ module: join(BUILD, "npm/npm/outflank.js"), requests, hash: HASH, kernel });
const RIVALS = {
  Node: inNode,
  Chromium: (requests) =>
    page.evaluate(inWebAssembly, { module: `${host.url}npm/outflank.js`, requests, hash: HASH }),
};
if (process.env.PLAIN) RIVALS["Node, plain kernel"] = (requests) => inNode(requests, "scalar");

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const percent = (share) => `${Math.round(100 * share)}%`;
const total = (answers, key) => answers.slice(WARM_UP.length).reduce((sum, it) => sum + it[key], 0);

for (const [name, work] of Object.entries(WORK)) {
  const requests = [...WARM_UP, ...work];
  const shares = Object.fromEntries(Object.keys(RIVALS).map((rival) => [rival, []]));
  const speeds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const reference = native(requests);
    speeds.push(total(reference, "nodes") / total(reference, "seconds") / 1e6);
    for (const [rival, run] of Object.entries(RIVALS)) {
      const answers = await run(requests);
      assert.equal(total(answers, "nodes"), total(reference, "nodes"), rival);
      shares[rival].push(total(reference, "seconds") / total(answers, "seconds"));
    }
  }
  console.log(`${name}: native AVX2 ${median(speeds).toFixed(1)} million nodes a second`);
  for (const [rival, all] of Object.entries(shares)) {
    const range = `${percent(Math.min(...all))} to ${percent(Math.max(...all))}`;
    console.log(`  ${rival}: ${percent(median(all))} (${range})`);
  }
}
await browser.close();
await host.stop();
