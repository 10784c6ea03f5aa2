// Arithmetic in each of the three number models: exact, f64 and f32. An operation with no answer throws a Fault.
import { ROUNDINGS, bitLength, closePower, compareRatios, exactRoot, exactly, fromBinary, fromFloat, parseRatio, ratio, ratioAbs, roundRatio, toFloat } from "./ratio.js";

/** @typedef {import("./ratio.js").Ratio} Ratio */
/** @typedef {import("./ratio.js").Rounding} Rounding */
/** A number, condition, text, list, record, function or Fault. @typedef {any} Value */
/**
 * @template T
 * @typedef {object} Arithmetic
 * @property {(exact: Ratio) => T} from
 * @property {(value: T) => Ratio} decimal the value as the game would print it
 * @property {(value: T) => Ratio} exact the value with every binary digit
 * @property {Record<"add" | "sub" | "mul" | "div" | "mod" | "pow", (a: T, b: T) => T>} binary
 * @property {(a: T, b: T) => number} compare
 * @property {(value: T, rounding: Rounding) => T} round
 * @property {(name: "sqrt" | "exp" | "log" | "log10" | "log2" | "sin" | "cos" | "tan", value: T) => T} irrational
 * @property {(y: T, x: T) => T} atan2
 * @property {number} wholeLimit whole numbers below this size keep every bit
 */

/** Why a value has no answer. It is passed along like a value, and so spoils only what needs it. */
export class Fault extends Error {
  /** @param {string} message @param {boolean} [isBlank] */
  constructor(message, isBlank = false) {
    super(message);
    this.isBlank = isBlank;
  }
}

export const BIT_LIMIT = 4096;
const NOT_REAL = "the result is not a real number";
const OUT_OF_RANGE = "the number is outside the range of floating point";
export const TOO_LARGE = "the number is over the limit of 4,096 bits";

// Throws a Fault with this message unless the condition holds.
/** @param {unknown} condition @param {string} message @returns {void} */
export function demand(condition, message) {
  if (!condition) throw new Fault(message);
}

/** @param {Ratio} a @returns {Ratio} */
export function limited(a) {
  demand(Math.max(bitLength(a.n), bitLength(a.d)) <= BIT_LIMIT, TOO_LARGE);
  return a;
}

/** @param {number} value @returns {number} */
export function finite(value) {
  demand(Number.isFinite(value), OUT_OF_RANGE);
  return value;
}

/** @param {Ratio} a @returns {number} */
function asDouble(a) {
  const value = finite(toFloat(a));
  // Below this size, a double has lost some of its digits.
  demand(a.n === 0n || Math.abs(value) >= 2.2250738585072014e-308, OUT_OF_RANGE);
  return value;
}

// In the exact model, an irrational result is rounded to 12 digits.
/** @param {number} value @returns {Ratio} */
export const twelveDigits = (value) => /** @type {Ratio} */ (parseRatio(finite(value).toExponential(11)));

/** @param {Ratio} base @param {bigint} times @returns {Ratio} */
function wholePower(base, times) {
  const size = times < 0n ? -times : times;
  if (size === 0n) return ratio(1n);
  if (base.d === 1n && base.n >= -1n && base.n <= 1n) return size % 2n === 1n ? base : ratioAbs(base);
  demand(size * BigInt(Math.max(bitLength(base.n), bitLength(base.d)) - 1) <= BIT_LIMIT, TOO_LARGE);
  return limited(times < 0n ? ratio(base.d ** size, base.n ** size) : { n: base.n ** size, d: base.d ** size });
}

/** The same rule as the engine's `accepts_sign_of`. @param {string} name @param {number} sign @returns {void} */
const demandDomain = (name, sign) => demand(name === "sqrt" ? sign >= 0 : !name.startsWith("log") || sign > 0, NOT_REAL);

/** @param {Ratio} a @param {Ratio} b @returns {Ratio} */
function quotient(a, b) {
  demand(b.n !== 0n, "division by zero");
  return exactly.div(a, b);
}

const PI = ratio(314159265359n, 100000000000n);

/** For an angle that is a whole number of degrees, such as `30 * pi() / 180`. @param {"sin" | "cos" | "tan"} name @param {number} degrees @returns {Ratio} */
function ofDegrees(name, degrees) {
  demand(name !== "tan" || degrees % 180 !== 90, "division by zero");
  return degrees % 180 === (name === "cos" ? 90 : 0) ? ratio(0n) : twelveDigits(Math[name](degrees * (Math.PI / 180)));
}

/** @type {Arithmetic<Ratio>} */
const EXACT = {
  from: (exact) => exact,
  decimal: (value) => value,
  exact: (value) => value,
  binary: {
    add: (a, b) => limited(exactly.add(a, b)),
    sub: (a, b) => limited(exactly.sub(a, b)),
    mul: (a, b) => limited(exactly.mul(a, b)),
    div: (a, b) => limited(quotient(a, b)),
    mod: (a, b) => limited(exactly.sub(a, exactly.mul(roundRatio(quotient(a, b), ROUNDINGS.floor), b))),
    pow(a, b) {
      demand(a.n !== 0n || b.n >= 0n, "division by zero");
      if (b.d === 1n) return wholePower(a, b.n);
      demand(a.n >= 0n, NOT_REAL);
      const root = b.d <= BIT_LIMIT ? exactRoot(a, b.d) : undefined;
      return root ? wholePower(root, b.n) : twelveDigits(asDouble(a) ** asDouble(b));
    },
  },
  compare: compareRatios,
  round: roundRatio,
  atan2(y, x) {
    const angle = Math.atan2(asDouble(y), asDouble(x));
    const isOnAxisOrDiagonal = y.n === 0n || x.n === 0n || (y.d === x.d && (y.n === x.n || y.n === -x.n));
    return isOnAxisOrDiagonal ? exactly.mul(PI, ratio(BigInt(Math.round((angle * 180) / Math.PI)), 180n)) : twelveDigits(angle);
  },
  wholeLimit: Infinity,
  irrational(name, value) {
    demandDomain(name, compareRatios(value, ratio(0n)));
    const degrees = exactly.div(exactly.mul(value, ratio(180n)), PI);
    if ((name === "sin" || name === "cos" || name === "tan") && degrees.d === 1n) return ofDegrees(name, Number(((degrees.n % 360n) + 360n) % 360n));
    return (name === "sqrt" && exactRoot(value, 2n)) || twelveDigits(Math[name](asDouble(value)));
  },
};

/** @param {boolean} single @returns {Arithmetic<number>} */
function floating(single) {
  /** @param {number} value @returns {number} */
  const narrow = (value) => finite(single ? Math.fround(value) : value);
  /** @param {number} value @returns {number} */
  const divisor = (value) => (demand(value !== 0, "division by zero"), value);
  return {
    from: (exact) => finite(toFloat(exact, single)),
    decimal: (value) => fromFloat(value, single),
    exact: fromBinary,
    binary: {
      add: (a, b) => narrow(a + b),
      sub: (a, b) => narrow(a - b),
      mul: (a, b) => narrow(a * b),
      div: (a, b) => narrow(a / divisor(b)),
      mod(a, b) {
        const rest = a % divisor(b);
        return narrow(rest !== 0 && rest < 0 !== b < 0 ? rest + b : rest);
      },
      pow(a, b) {
        demand(a !== 0 || b >= 0, "division by zero");
        demand(a >= 0 || Number.isInteger(b), NOT_REAL);
        const rough = a ** b;
        if (rough === 0 || Math.abs(a) === 1 || !Number.isFinite(rough)) return narrow(rough);
        // JavaScript's own power is sometimes a last digit off, so the true power is worked out and rounded once.
        if (!Number.isInteger(b) || Math.abs(b) > 64) return finite(Math.sign(rough) * toFloat(closePower(fromBinary(Math.abs(a)), fromBinary(b)), single));
        const [{ n, d }, times] = [fromBinary(a), BigInt(Math.abs(b))];
        return finite(toFloat(b < 0 ? ratio(d ** times, n ** times) : { n: n ** times, d: d ** times }, single));
      },
    },
    compare: (a, b) => Number(a > b) - Number(a < b),
    round(value, goesUp) {
      const floor = Math.floor(value);
      return floor === value ? value : floor + Number(goesUp(Math.sign(value - (floor + 0.5)), value < 0, floor % 2 !== 0));
    },
    atan2: (y, x) => narrow(Math.atan2(y + 0, x + 0)),
    wholeLimit: single ? 2 ** 24 : 2 ** 53,
    irrational: (name, value) => (demandDomain(name, value), narrow(Math[name](value))),
  };
}

/** @param {string} model exact, f64 or f32 @returns {Arithmetic<any>} */
export const arithmeticOf = (model) => (model === "exact" ? EXACT : floating(model === "f32"));

/** Wraps a function that needs all its arguments. If one is a Fault, or the function throws one, that Fault is the result. @param {(...args: Value[]) => Value} work @returns {(...args: Value[]) => Value} */
export const strict = (work) => (...args) => {
  try {
    return args.find((arg) => arg instanceof Fault) ?? work(...args);
  } catch (error) {
    if (error instanceof Fault) return error;
    throw error;
  }
};
