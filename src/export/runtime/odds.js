// Values with their chances, as whole-number weights over one denominator.
import { Fault, demand } from "./arithmetic.js";
import { bitLength, ratio, toFloat } from "./ratio.js";

/** @typedef {import("./ratio.js").Ratio} Ratio */
/** @typedef {import("./arithmetic.js").Value} Value */
/** The choices that led to a value: one draw's key with the index of the option taken, or a list of trails. @typedef {{key: string, index: number} | unknown[]} Trail */
/** @typedef {{value: Value, weight: bigint, trail?: Trail}} Option */
/** The options of a draw, whose weights add up to `total`. It `isRough` if the weights are rounded, and `isCut` if it leaves values out. @typedef {{count: number, at: (index: number) => Option, total: bigint, isRough?: boolean, isCut?: boolean}} Offer */

export const DRAW_LIMIT = 1e6;
/** The weights of `successes` are rounded if exact ones would need more bits than this. */
const EXACT_BITS = 4352;
/** The rounded weight of the likeliest value. It is huge, so that the others still have digits as whole numbers. */
const ROUGH_SCALE = 2 ** 1000;

/** @param {Option[]} options @param {bigint} total @returns {Offer} */
export const offerOf = (options, total) => ({ count: options.length, at: (index) => options[index], total });

/** @param {Offer} offer @returns {Option[]} */
export const optionsOf = (offer) => Array.from({ length: offer.count }, (_, index) => offer.at(index));

/** @type {WeakMap<object, number>} */
const identities = new WeakMap();
let identityCount = 0;

/** Gives a key that is the same for equal values. @param {Value} value @returns {unknown} */
function likeness(value) {
  if (typeof value !== "object" || value === null) return typeof value === "string" ? `"${value}` : value;
  if (value.d !== undefined) return value.d === 1n ? value.n : `${value.n}/${value.d}`;
  if (value instanceof Fault) return `!${value.message}`;
  if (Array.isArray(value)) return JSON.stringify(value.map((item) => String(likeness(item))));
  if (value instanceof Map) return likeness([...value.values()]);
  if (!identities.has(value)) identities.set(value, identityCount++);
  return `#${identities.get(value)}`;
}

/** Gathers outcomes, and merges those that are equal. */
export class Pile {
  /** @type {Map<unknown, Option>} */
  options = new Map();
  total = 1n;

  /** @param {Value} value @param {bigint} weight @param {bigint} total @param {Trail} trail @returns {void} */
  add(value, weight, total, trail) {
    // This brings the new weight and the earlier ones over a common total.
    if (total !== this.total) {
      const { n, d } = ratio(total, this.total);
      if (n !== 1n) this.options.forEach((option) => (option.weight *= n));
      [this.total, weight] = [this.total * n, weight * d];
    }
    const key = likeness(value);
    const existing = this.options.get(key);
    if (existing) existing.weight += weight;
    else if (this.options.set(key, { value, weight, trail }).size > DRAW_LIMIT) throw new RangeError("over the limit of 1,000,000 different running states for one reading");
  }

  /** @returns {Offer} */
  finish() {
    return offerOf([...this.options.values()], this.total);
  }
}

/** A quick way to add two independent draws, which keeps no trails. Gives undefined unless all their values are small whole numbers. @param {Offer} first @param {Offer} second @returns {Offer | undefined} */
export function wholeSums(first, second) {
  const [left, right] = [first, second].map((offer) => optionsOf(offer).map(({ value, weight }) => ({ whole: value?.d === 1n ? Number(value.n) : NaN, weight })));
  if (![...left, ...right].every(({ whole }) => Math.abs(whole) < 2 ** 30)) return undefined;
  /** @type {Map<number, Option>} */
  const sums = new Map();
  for (const a of left) {
    for (const b of right) {
      const [existing, weight] = [sums.get(a.whole + b.whole), b.weight === 1n ? a.weight : a.weight * b.weight];
      if (existing) existing.weight += weight;
      else sums.set(a.whole + b.whole, { value: ratio(BigInt(a.whole + b.whole)), weight });
    }
  }
  return offerOf([...sums.values()], first.total * second.total);
}

/** @param {Value[]} items @param {Ratio[]} weights @returns {Offer} */
export function weightedOffer(items, weights) {
  demand(items.length === weights.length, `there are ${items.length} items and ${weights.length} weights`);
  demand(weights.every(({ n }) => n >= 0n), "a weight is negative");
  const common = weights.reduce((multiple, { d }) => multiple * ratio(d, multiple).n, 1n);
  const options = items.map((value, at) => ({ value, weight: (weights[at].n * common) / weights[at].d })).filter(({ weight }) => weight > 0n);
  demand(options.length > 0, items.length > 0 ? "every weight is 0" : "the list is empty");
  return offerOf(options, options.reduce((sum, { weight }) => sum + weight, 0n));
}

/** Gives the least number of successes that is kept, and the rounded weights from there on. With very many tries, absurdly unlikely numbers are left out. @param {number} tries @param {number} rate @returns {[number, bigint[]]} */
function roughSuccesses(tries, rate) {
  const [mean, odds] = [tries * rate, rate / (1 - rate)];
  const reach = tries < DRAW_LIMIT ? Infinity : 17 * Math.sqrt(mean * (1 - rate)) + 150;
  const [first, end] = [Math.max(0, Math.trunc(mean - reach)), Math.min(tries + 1, Math.trunc(mean + reach))];
  if (end - first > DRAW_LIMIT) throw new RangeError("over the limit of 1,000,000 draws for one reading");
  const growth = (/** @type {number} */ at) => ((tries - first - at) / (first + at + 1)) * odds;
  const [peak, weights] = [Math.min(end - 1, Math.floor((tries + 1) * rate)) - first, Array(end - first).fill(ROUGH_SCALE)];
  for (let at = peak + 1; at < weights.length; at++) weights[at] = weights[at - 1] * growth(at - 1);
  for (let at = peak - 1; at >= 0; at--) weights[at] = weights[at + 1] / growth(at);
  return [first, weights.map((weight) => BigInt(Math.round(weight)))];
}

/** @param {Ratio} tries @param {Ratio} rate @param {(successes: number) => Value} valueOf @returns {Offer} */
export function successesOffer(tries, rate, valueOf) {
  demand(tries.d === 1n && tries.n >= 0n && tries.n <= 10n ** 12n, "the number of tries must be whole, from 0 to 10^12");
  demand(rate.n >= 0n && rate.n <= rate.d, "a chance must lie from 0 to 1");
  const [count, failure] = [Number(tries.n), rate.d - rate.n];
  if (rate.d === 1n) return offerOf([{ value: valueOf(Number(rate.n) * count), weight: 1n }], 1n);
  const isRough = count * (bitLength(rate.d) - 1) > EXACT_BITS;
  const [first, weights] = isRough ? roughSuccesses(count, toFloat(rate)) : [0, [failure ** tries.n]];
  for (let at = 0n; !isRough && at < tries.n; at++) weights.push((weights[weights.length - 1] * rate.n * (tries.n - at)) / (failure * (at + 1n)));
  const at = (/** @type {number} */ index) => ({ value: valueOf(first + index), weight: weights[index] });
  return { count: weights.length, at, total: weights.reduce((sum, weight) => sum + weight), isRough, isCut: weights.length <= count };
}
