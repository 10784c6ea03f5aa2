// The built-in functions that take numbers and give one.
import { BIT_LIMIT, demand, finite, limited, strict } from "./arithmetic.js";
import { ROUNDINGS, compareRatios, exactly, fromBinary, powerOf, ratio, ratioAbs, roundRatio, toFloat } from "./ratio.js";

/** @typedef {import("./ratio.js").Ratio} Ratio */
/** @typedef {import("./arithmetic.js").Value} Value */

/** @param {Ratio} value @param {Ratio} digits @returns {Ratio} */
function toSignificant(value, digits) {
  demand(digits.d === 1n && digits.n >= 1n && digits.n <= 1233n, "the number of significant digits must be a whole number from 1 to 1233");
  const size = ratioAbs(value);
  const guess = String(size.n).length - String(size.d).length;
  const scale = powerOf(10n, Number(digits.n) - guess - Number(compareRatios(size, powerOf(10n, guess)) >= 0));
  return limited(exactly.div(roundRatio(exactly.mul(value, scale), ROUNDINGS.round), scale));
}

/** Limits the length of a shift. The longest already leaves no bits, or too many, just as a longer one would. @param {bigint} bits @returns {bigint} */
function shiftOf(bits) {
  demand(bits >= 0n, "a shift cannot be by a negative number of bits");
  return bits < BIT_LIMIT ? bits : BigInt(BIT_LIMIT);
}

/** @param {import("./arithmetic.js").Arithmetic<Value>} math @returns {Record<string, (...args: Value[]) => Value>} */
export function numberFunctions(math) {
  const whole = (/** @type {number | bigint} */ value) => math.from(ratio(BigInt(value)));
  const wrap = (/** @type {number} */ bits, /** @type {boolean} */ signed) =>
    strict((value) => whole((signed ? BigInt.asIntN : BigInt.asUintN)(bits, roundRatio(math.exact(value), ROUNDINGS.trunc).n)));
  const nearest = (/** @type {boolean} */ single) => strict((value) => math.from(fromBinary(finite(toFloat(math.exact(value), single)))));
  // The name is that of a method of `Math`, which may differ from the built-in's.
  const irrational = (/** @type {Parameters<typeof math.irrational>[0]} */ name) => strict((value) => math.irrational(name, value));
  const onBits = (/** @type {(a: bigint, b: bigint) => bigint} */ work) =>
    strict((...args) => {
      const [a, b] = args.map(math.exact);
      demand(a.d === 1n && b.d === 1n, "a bit operation needs whole numbers, and is given a fraction");
      const result = limited(ratio(work(a.n, b.n)));
      demand([a, b, result].every((number) => ratioAbs(number).n < math.wholeLimit), "a bit operation meets a number too large for floating point to keep every bit");
      return math.from(result);
    });
  return {
    abs: strict((value) => (math.compare(value, whole(0)) < 0 ? math.binary.sub(whole(0), value) : value)),
    significant: strict((value, digits) => math.from(toSignificant(math.exact(value), math.exact(digits)))),
    sqrt: irrational("sqrt"),
    exp: irrational("exp"),
    ln: irrational("log"),
    log10: irrational("log10"),
    log2: irrational("log2"),
    sin: irrational("sin"),
    cos: irrational("cos"),
    tan: irrational("tan"),
    atan2: strict(math.atan2),
    pi: () => math.atan2(whole(0), whole(-1)),
    xor: onBits((a, b) => a ^ b),
    bit_and: onBits((a, b) => a & b),
    bit_or: onBits((a, b) => a | b),
    shift_left: onBits((a, bits) => a << shiftOf(bits)),
    shift_right: onBits((a, bits) => a >> shiftOf(bits)),
    u8: wrap(8, false),
    u16: wrap(16, false),
    u32: wrap(32, false),
    u64: wrap(64, false),
    i8: wrap(8, true),
    i16: wrap(16, true),
    i32: wrap(32, true),
    i64: wrap(64, true),
    f32: nearest(true),
    f64: nearest(false),
  };
}
