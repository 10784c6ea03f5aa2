// Exact fractions, as a numerator and a positive denominator in lowest terms.

/** @typedef {{n: bigint, d: bigint}} Ratio */
/** @typedef {(half: number, negative: boolean, oddFloor: boolean) => boolean} Rounding */

/** @param {bigint} value @returns {bigint} */
const bigAbs = (value) => (value < 0n ? -value : value);

/** @param {bigint} value @returns {number} */
export const bitLength = (value) => (value === 0n ? 0 : bigAbs(value).toString(2).length);

/** @param {bigint} n @param {bigint} [d] @returns {Ratio} */
export function ratio(n, d = 1n) {
  let [a, b] = [bigAbs(n), bigAbs(d)];
  while (b !== 0n) [a, b] = [b, a % b];
  const common = d < 0n ? -a : a;
  return { n: n / common, d: d / common };
}

/** @type {Record<"add" | "sub" | "mul" | "div", (a: Ratio, b: Ratio) => Ratio>} */
export const exactly = {
  add: (a, b) => ratio(a.n * b.d + b.n * a.d, a.d * b.d),
  sub: (a, b) => ratio(a.n * b.d - b.n * a.d, a.d * b.d),
  mul: (a, b) => ratio(a.n * b.n, a.d * b.d),
  div: (a, b) => ratio(a.n * b.d, a.d * b.n),
};

/** @param {Ratio} a @returns {Ratio} */
export const ratioAbs = (a) => ({ n: bigAbs(a.n), d: a.d });

/** @param {Ratio} a @param {Ratio} b @returns {number} -1, 0 or 1 */
export function compareRatios(a, b) {
  const difference = a.n * b.d - b.n * a.d;
  return Number(difference > 0n) - Number(difference < 0n);
}

/**
 * Each rounding says whether a number that is not whole goes up from its floor.
 * `half` is -1, 0 or 1, as the part above the floor is less than, equal to or more than 1/2.
 * @type {Record<string, Rounding>}
 */
export const ROUNDINGS = {
  floor: () => false,
  ceil: () => true,
  trunc: (_, negative) => negative,
  away: (_, negative) => !negative,
  round: (half) => half >= 0,
  round_half_down: (half) => half > 0,
  round_half_even: (half, _, oddFloor) => half > 0 || (half === 0 && oddFloor),
  round_half_away: (half, negative) => half > 0 || (half === 0 && !negative),
};

/** @param {Ratio} a @param {Rounding} goesUp @returns {Ratio} */
export function roundRatio(a, goesUp) {
  if (a.d === 1n) return a;
  const rest = ((a.n % a.d) + a.d) % a.d;
  const floor = (a.n - rest) / a.d;
  const half = compareRatios({ n: rest, d: a.d }, { n: 1n, d: 2n });
  return { n: floor + BigInt(goesUp(half, a.n < 0n, floor % 2n !== 0n)), d: 1n };
}

/** @param {bigint} base @param {number} exponent @returns {Ratio} */
export const powerOf = (base, exponent) =>
  exponent < 0 ? { n: 1n, d: base ** BigInt(-exponent) } : { n: base ** BigInt(exponent), d: 1n };

/** Reads `-12.5e3` or `4/3`. @param {string} text @returns {Ratio | undefined} */
export function parseRatio(text) {
  const [, top, bottom] = /^([+-]?\d+)\/(0*[1-9]\d*)$/.exec(text) ?? [];
  if (top) return ratio(BigInt(top), BigInt(bottom));
  const [, sign, whole, fraction = "", exponent = "0"] = /^([+-]?)(\d*)(?:\.(\d*))?(?:e([+-]?\d{1,4}))?$/i.exec(text) ?? [];
  if (!whole && !fraction) return undefined;
  return exactly.mul(ratio(BigInt(sign + whole + fraction)), powerOf(10n, Number(exponent) - fraction.length));
}

/** The nearest double, or the nearest single-precision number. @param {Ratio} a @param {boolean} [single] @returns {number} */
export function toFloat(a, single = false) {
  const [digits, lowestBit] = single ? [24, -149] : [53, -1074];
  const guess = bitLength(a.n) - bitLength(a.d);
  const topBit = guess + Number(compareRatios(ratioAbs(a), powerOf(2n, guess)) >= 0);
  const lastBit = Math.max(topBit - digits, lowestBit);
  const mantissa = Number(roundRatio(exactly.div(a, powerOf(2n, lastBit)), ROUNDINGS.round_half_even).n);
  // `2 ** lastBit` is not exact in every browser, so it is made by BigInt shifts, in two factors that cannot overflow.
  const [firstFactor, secondFactor] = [Math.min(Math.abs(lastBit), 1000), Math.max(Math.abs(lastBit) - 1000, 0)].map((bits) => Number(1n << BigInt(bits)));
  const value = lastBit < 0 ? mantissa / firstFactor / secondFactor : mantissa * firstFactor * secondFactor;
  return single ? Math.fround(value) : value;
}

/** The exact value of a finite double, with every binary digit. @param {number} value @returns {Ratio} */
export function fromBinary(value) {
  let [scaled, doublings] = [value, 0];
  while (!Number.isInteger(scaled)) [scaled, doublings] = [scaled * 2, doublings + 1];
  return ratio(BigInt(scaled), 1n << BigInt(doublings));
}

/** The shortest decimal that reads back as this float. @param {number} value @param {boolean} single @returns {Ratio} */
export function fromFloat(value, single) {
  // A whole number that fits in 64 bits keeps all its digits.
  if (Number.isInteger(value) && Math.abs(value) < 9.2e18) return ratio(BigInt(value));
  for (let digits = 1; single && digits <= 9; digits++) {
    // At a power of two, floats lie further apart on the side away from zero. So the nearest decimal may not read back,
    // while the next one out does.
    for (const near of [value, value * (1 + 2 ** -25)]) {
      const decimal = /** @type {Ratio} */ (parseRatio(near.toPrecision(digits)));
      if (toFloat(decimal, true) === value) return decimal;
    }
  }
  return /** @type {Ratio} */ (parseRatio(String(value)));
}

/** Gives the root if it is a fraction, and otherwise undefined. @param {Ratio} a at least 0 @param {bigint} degree @returns {Ratio | undefined} */
export function exactRoot(a, degree) {
  const [n, d] = [a.n, a.d].map((value) => {
    let root = 0n;
    for (let bit = BigInt(bitLength(value)) / degree; bit >= 0n; bit--) {
      if ((root | (1n << bit)) ** degree <= value) root |= 1n << bit;
    }
    return root;
  });
  return n ** degree === a.n && d ** degree === a.d ? { n, d } : undefined;
}

/** The binary places to which logarithms are worked out. */
const LOG_PLACES = 320n;

/** The natural logarithm of `(1 + z) / (1 - z)`, for a small z in fixed point. @param {bigint} z at least 0 @returns {bigint} */
function logSeries(z) {
  let sum = 0n;
  for (let [power, k] = [z, 1n]; power > 0n; [power, k] = [(power * z * z) >> (2n * LOG_PLACES), k + 2n]) sum += power / k;
  return 2n * sum;
}

/** Works out a power to 200 bits, which is enough for it to round to the same float as the true power. @param {Ratio} base above 0 @param {Ratio} exponent @returns {Ratio} */
export function closePower(base, exponent) {
  const one = 1n << LOG_PLACES;
  const logOfTwo = logSeries(one / 3n);
  const twos = bitLength(base.n) - bitLength(base.d) - 1;
  const { n, d } = exactly.div(base, powerOf(2n, twos));
  const log = ((logSeries(((n - d) * one) / (n + d)) + BigInt(twos) * logOfTwo) * exponent.n) / exponent.d;
  const doublings = roundRatio({ n: log, d: logOfTwo }, ROUNDINGS.floor).n;
  const rest = log - doublings * logOfTwo;
  let sum = 0n;
  for (let [term, k] = [one, 1n]; term > 0n; [term, k] = [(term * rest) / (k * one), k + 1n]) sum += term;
  const spare = LOG_PLACES - 200n;
  return exactly.mul(ratio((sum + (1n << (spare - 1n))) >> spare), powerOf(2n, Number(doublings) - 200));
}
