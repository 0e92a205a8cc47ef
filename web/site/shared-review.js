// Reviews a game in several workers. The engine divides the review into steps and puts their
// findings together, so the result is the same as on a desktop.

/**
 * @typedef {object} Workers
 * @property {number} count
 * @property {(known: unknown[], step: number) => Promise<{ finding: unknown }>} runStep
 * @property {(known: unknown[], progress: (step: any) => void) => Promise<any>} collect Answers
 * with the steps that are `wanted` next, or with the review. Its progress starts afresh each time.
 * @property {((known: unknown[]) => Promise<any>) | null} collectKept Does the same with the kept
 * reviews at hand, if the review is to be kept. That is slower, so it is done only first and last.
 */

/** While steps are running, their findings are shown at most once in this many milliseconds. */
const SHOW_INTERVAL = 100;

/**
 * @param {Workers} workers
 * @param {(step: any) => void} [progress]
 */
export async function sharedReview({ count, runStep, collect, collectKept }, progress) {
  /** @type {unknown[]} */
  const known = [];
  let shown = 0;
  let shownAt = 0;

  function collectAndShow() {
    let seen = 0;
    shownAt = performance.now();
    return collect([...known], (step) => {
      if (++seen <= shown) return;
      shown = seen;
      progress?.(step);
    });
  }

  /** @param {number[]} wanted The steps that are left, which all workers take from. */
  async function work(wanted) {
    for (let step = wanted.shift(); step !== undefined; step = wanted.shift()) {
      known[step] = (await runStep([...known], step)).finding;
      if (progress && performance.now() - shownAt > SHOW_INTERVAL) await collectAndShow();
    }
  }

  const kept = await collectKept?.([]);
  if (kept && !kept.wanted) return kept;
  for (;;) {
    const answer = await collectAndShow();
    if (!answer.wanted) return collectKept?.(known) ?? answer;
    await Promise.all(Array.from({ length: count }, () => work(answer.wanted)));
  }
}
