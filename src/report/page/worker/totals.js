// The chance that several independent hits add up to enough.
import { ratio } from "../../../export/runtime/ratio.js";

/** @typedef {import("../../../export/runtime/ratio.js").Ratio} Ratio */

const MOST_ADDITIONS = 1e8;

/** @param {{value: Ratio, chance: number}[]} outcomes in order @param {Ratio} least @param {number} hits @returns {number} */
export function chanceOfAtLeast(outcomes, least, hits) {
  // Over one denominator, so that a total that just reaches the mark is never lost to rounding.
  const common = outcomes.reduce((all, { value }) => all * ratio(value.d, all).n, least.d);
  const [goal, ...sizes] = [least, ...outcomes.map(({ value }) => value)].map(({ n, d }) => (n * common) / d);
  const [smallest, largest] = [sizes[0], sizes[sizes.length - 1]];
  let [open, reached, missed, additions] = [new Map([[0n, 1]]), 0, 0, 0];
  for (let left = BigInt(hits); open.size > 0; left--) {
    const next = new Map();
    for (const [total, chance] of open) {
      if (total + left * smallest >= goal) reached += chance;
      else if (total + left * largest < goal) missed += chance;
      else if ((additions += sizes.length) > MOST_ADDITIONS) throw new RangeError("there are too many ways for so many hits to add up");
      else sizes.forEach((size, at) => next.set(total + size, (next.get(total + size) ?? 0) + chance * outcomes[at].chance));
    }
    open = next;
  }
  return reached / (reached + missed);
}
