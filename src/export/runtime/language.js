// The formula language's operators and built-in functions, which a formula reaches as `$`.
import { BIT_LIMIT, Fault, TOO_LARGE, demand, strict, twelveDigits } from "./arithmetic.js";
import { numberFunctions } from "./functions.js";
import { optionsOf, successesOffer, weightedOffer } from "./odds.js";
import { ROUNDINGS, bitLength, exactly, parseRatio, powerOf, ratio, roundRatio, toFloat } from "./ratio.js";

/** @typedef {import("./ratio.js").Ratio} Ratio */
/** @typedef {import("./arithmetic.js").Value} Value */
/** @typedef {() => Value} Thunk */
/** @typedef {{depth: number, name: string, args?: Value[], before?: Value, value?: Value}} TraceLine */
/** One run of a reading, and its trace if that is kept. @typedef {{drawer: import("./draws.js").Drawer, trace?: TraceLine[], depth: number, steps: TraceLine[]}} Run */

const ITEM_LIMIT = 1e6;

/** @param {string} text @returns {string} */
const caseless = (text) =>
  [...text.replace(/[\uff01-\uff5e]/g, (c) => c.normalize("NFKC")).replace(/[\u2010-\u2014\u2212]/g, "-").replace(/[\u200b\u200e\u200f\u2060\ufeff\u00ad]/g, "").toUpperCase()].map((c) => c.toLowerCase()).join("").normalize("NFC");

const SEPARATORS = /[\s\u0085_-]+/g;

/** Gives the form in which the names of inputs are compared: `Max HP` equals `max_hp`. @param {string} name @returns {string} */
export const foldName = (name) => caseless(name).replace(SEPARATORS, "");

/** Gives the form in which texts are compared: `Fire-Ball` equals `fire ball`, but `A-` is not `A`, and `-1` is not `1`. @param {string} text @returns {string} */
export const foldText = (text) =>
  caseless(text).replace(SEPARATORS, (gap, at, whole) => {
    const [before, after, hyphens] = [whole.slice(0, at), whole.slice(at + gap.length), gap.replace(/[^-]/g, "")];
    if (before === "" || after === "") return hyphens;
    if (/\d$/.test(before) && /^\d/.test(after)) return hyphens || "-";
    const hasSpace = hyphens !== gap;
    const isSign = gap.endsWith("-") && /^[\d.]/.test(after) && (hasSpace || !/[\p{Alphabetic}\p{N}\p{M}]$/u.test(before));
    const isSuffix = gap.startsWith("-") && (hasSpace || !/^[\p{Alphabetic}\p{N}\p{M}]/u.test(after));
    return isSign || isSuffix ? hyphens : "";
  });

/** The range `low..high step by`. Its items are not written out unless they must be. */
class Steps {
  /** @param {Ratio} low @param {Ratio} high @param {Ratio} by */
  constructor(low, high, by) {
    demand(by.n !== 0n, "a range has a step of 0");
    this.low = low;
    this.by = by;
    this.length = Math.max(0, Number(roundRatio(exactly.div(exactly.sub(high, low), by), ROUNDINGS.floor).n) + 1);
  }
}

/** @param {import("./arithmetic.js").Arithmetic<Value>} math @param {Run} run @returns {Record<string, (...args: Value[]) => Value>} */
export function language(math, run) {
  const whole = (/** @type {number | bigint} */ value) => math.from(ratio(BigInt(value)));
  const { add, sub, mul, div, mod, pow } = math.binary;
  const same = (/** @type {Value} */ a, /** @type {Value} */ b) =>
    typeof a === "string" ? foldText(a) === foldText(b) : typeof a === "boolean" || a.cells ? a === b : math.compare(a, b) === 0;
  const nth = (/** @type {Value} */ list, /** @type {number} */ index) =>
    list instanceof Steps ? math.from(exactly.add(list.low, exactly.mul(list.by, ratio(BigInt(index))))) : list[index];
  const items = (/** @type {Value} */ list) => {
    if (list.length > ITEM_LIMIT) throw new RangeError("over the limit of 1,000,000 operations for one reading");
    return Array.from({ length: list.length }, (_, index) => nth(list, index));
  };
  /** `parts` has conditions and values by turns. Gives the value after the first condition that holds, or else `otherwise`. */
  const firstOf = (/** @type {Thunk[]} */ parts, /** @type {Thunk} */ otherwise) => {
    for (let at = 0; at + 1 < parts.length; at += 2) {
      const condition = parts[at]();
      if (condition !== false) return condition instanceof Fault ? condition : parts[at + 1]();
    }
    return otherwise();
  };
  /** Makes `and` or `or`, which stops at the first operand that is not `goesOn`. */
  const chain = (/** @type {boolean} */ goesOn) => (/** @type {Thunk[]} */ ...operands) =>
    operands.reduce((/** @type {Value} */ soFar, operand) => (soFar === goesOn ? operand() : soFar), goesOn);
  const ordered = (/** @type {(order: number) => boolean} */ test) => strict((a, b) => test(math.compare(a, b)));
  const reducing = (/** @type {(a: Value, b: Value) => Value} */ join, /** @type {number | undefined} */ empty) =>
    strict((...args) => {
      const values = args.length === 1 ? items(args[0]) : args;
      if (values.length === 0) return empty === undefined ? new Fault("the list is empty") : whole(empty);
      return values.find((item) => item instanceof Fault) ?? values.reduce((a, b) => join(a, b));
    });
  const [min, max] = [1, -1].map((worse) => (/** @type {Value} */ a, /** @type {Value} */ b) => (math.compare(a, b) === worse ? b : a));
  // Works a value out, and adds a line for it to the trace if one is kept.
  const withTraceLine = (/** @type {Omit<TraceLine, "depth">} */ what, /** @type {Thunk} */ work) => {
    const line = { ...what, depth: run.depth++ };
    run.trace?.push(line);
    line.value = work();
    run.depth--;
    return line.value;
  };
  // Gives 10 to the power of `places`, or 1 if that is negative. 1,233 decimal digits fill 4,096 bits.
  const scale = (/** @type {Value} */ places) => {
    const { n, d } = math.exact(max(places, whole(0)));
    demand(d === 1n, "a whole number is needed");
    demand(n <= 1233n, TOO_LARGE);
    return math.from(powerOf(10n, Number(n)));
  };
  const rounding = (/** @type {string} */ name) =>
    strict((value, places = whole(0)) => {
      const [up, down] = [scale(places), scale(sub(whole(0), places))];
      return withTraceLine({ name, before: value }, () => div(mul(math.round(div(mul(value, up), down), ROUNDINGS[name]), down), up));
    });
  const keyOf = (/** @type {Value} */ key) =>
    typeof key === "string" ? foldText(key) : typeof key === "boolean" ? String(key) : Object.values(math.decimal(key)).join("/");
  /** A table is indexed by its key columns when it is first searched by them. */
  const findRow = (/** @type {Value} */ table, /** @type {string[]} */ columns, /** @type {Value[]} */ keys) => {
    const [name, code] = [columns.join("\n"), (/** @type {Value[]} */ values) => JSON.stringify(values.map(keyOf))];
    const entry = (/** @type {Value} */ row) => [code(columns.map((column) => row.cells.get(column))), row];
    if (!table.indexes.has(name)) table.indexes.set(name, new Map(table.rows.map(entry)));
    return table.indexes.get(name).get(code(keys));
  };
  const labelOf = (/** @type {Value} */ cell) => (cell instanceof Fault ? "blank" : typeof cell === "string" ? cell : String(toFloat(math.decimal(cell))));
  const unlessBlank = (/** @type {Value} */ value) => (value instanceof Fault && value.isBlank ? false : value);
  const { drawer } = run;
  /** @param {Value} list @returns {import("./odds.js").Offer} */
  const evenOffer = (list) => {
    demand(list.length > 0, "the list is empty");
    return { count: list.length, at: (index) => ({ value: nth(list, index), weight: 1n }), total: BigInt(list.length) };
  };
  const anyDraw = (/** @type {boolean} */ isKept) => strict((list) => {
    drawer.met.hasAny = true;
    return drawer.draw(() => evenOffer(list), isKept);
  });
  const decimals = (/** @type {Value} */ list) => items(list).map((item) => { if (item instanceof Fault) throw item; return math.decimal(item); });
  // This serves for `chance` too, which is the mean of a condition.
  const mean = strict((/** @type {Thunk} */ work) => drawer.choose(() => {
    const [trace, roughBefore] = [run.trace, drawer.roughOffers];
    run.trace = undefined;
    const outcomes = drawer.outcomes(drawer.afresh(work), true);
    run.trace = trace;
    const value = strict(() => {
      const values = decimals(optionsOf(outcomes).map(({ value: outcome }) => (typeof outcome === "boolean" ? whole(Number(outcome)) : outcome)));
      const sum = values.reduce((soFar, { n, d }, at) => exactly.add(soFar, { n: n * outcomes.at(at).weight, d }), ratio(0n));
      const exact = ratio(sum.n, sum.d * outcomes.total);
      return math.from(drawer.roughOffers > roughBefore || Math.max(bitLength(exact.n), bitLength(exact.d)) > BIT_LIMIT ? twelveDigits(toFloat(exact)) : exact);
    })();
    return { count: 1, at: () => ({ value, weight: 1n }), total: 1n };
  }));
  /** For each reduction, how it takes in one more item, and its value for an empty list if it has one. @type {Record<string, [(a: Value, b: Value) => Value, number?]>} */
  const reductions = { sum: [add, 0], product: [mul, 1], min: [min], max: [max], count: [add, 0] };
  const contains = strict((wanted, list) => {
    if (!(list instanceof Steps)) return chain(false)(...list.map((/** @type {Value} */ item) => () => strict(same)(wanted, item)));
    const { n, d } = exactly.div(exactly.sub(math.decimal(wanted), list.low), list.by);
    return d === 1n && n >= 0n && n < list.length;
  });

  return {
    n: strict((text) => math.from(/** @type {Ratio} */ (parseRatio(String(text))))),
    add: strict(add),
    sub: strict(sub),
    mul: strict(mul),
    div: strict(div),
    floorDiv: strict((a, b) => math.round(div(a, b), ROUNDINGS.floor)),
    mod: strict(mod),
    pow: strict(pow),
    neg: strict((a) => sub(whole(0), a)),
    eq: strict(same),
    ne: strict((a, b) => !same(a, b)),
    lt: ordered((order) => order < 0),
    le: ordered((order) => order <= 0),
    gt: ordered((order) => order > 0),
    ge: ordered((order) => order >= 0),
    in: contains,
    not: strict((condition) => !condition),
    and: chain(true),
    or: chain(false),
    if: (...parts) => firstOf(parts, parts[parts.length - 1]),
    match: (...parts) => firstOf(parts, () => new Fault("the match has no arm for this value")),
    /** Takes some values, and last the function to call with them. */
    with: (...parts) => parts.pop()(...parts),
    /** Takes a value, and then the functions to apply to it in turn. */
    pipe: (first, ...stages) => stages.reduce((value, stage) => stage(value), first),
    /** Takes the name of the chosen function, and then a pair of a name and a call for each function that it may be. */
    call: strict((name, ...calls) => calls.find(([callName]) => callName === name)[1]()),
    range: strict((low, high, by = whole(1)) => new Steps(math.decimal(low), math.decimal(high), math.decimal(by))),
    each: strict((list, item, filter) => {
      const elements = items(list);
      const flags = elements.map((element, index) => (filter ? drawer.at(`#${index}`, () => filter(element)) : true));
      return flags.find((flag) => flag instanceof Fault) ?? elements.flatMap((element, index) => (flags[index] ? [drawer.at(`#${index}`, () => item(element))] : []));
    }),
    fold: (start, next, list) => strict((answeredList) => items(answeredList).reduce((soFar, item) => next(soFar, item), start))(list),
    /** Numbers a place in the formula, so that its draws can be told from those of other places. */
    at: (place, work) => drawer.at(place, work),
    merged: (work) => drawer.merged(work),
    any: anyDraw(false),
    keptAny: anyDraw(true),
    random: strict((list, weights) => drawer.draw(() => (weights ? weightedOffer(items(list), decimals(weights)) : evenOffer(list)), false)),
    happens: strict((rate) => drawer.draw(() => successesOffer(ratio(1n), math.decimal(rate), Boolean), false)),
    successes: strict((tries, rate) => drawer.draw(() => successesOffer(math.decimal(tries), math.decimal(rate), whole), false)),
    again: (work) => drawer.merged(drawer.afresh(work)),
    chance: mean,
    mean,
    drawnFold: (start, next, list) => strict((answeredList) => drawer.carried(start, items(answeredList).length, (soFar, index) => next(soFar, nth(answeredList, index))))(list),
    /** A `sum`, `max` or the like of a comprehension that draws. Inside it, null stands for an item that is left out. */
    total: strict((name, list, item, filter = () => true) => {
      const [join, ofNone] = reductions[name];
      const counted = (/** @type {Value} */ value) => (name === "count" && !(value instanceof Fault) ? whole(Number(value !== false)) : value);
      const term = (/** @type {Value} */ element) => firstOf([() => filter(element), () => counted(item(element))], () => null);
      const joined = (/** @type {Value} */ a, /** @type {Value} */ b) => (a === null || b === null ? a ?? b : strict(join)(a, b));
      const total = drawer.carried(null, items(list).length, (_, index) => term(nth(list, index)), joined, join === add);
      return total ?? (ofNone === undefined ? new Fault("the list is empty") : whole(ofNone));
    }),
    /** The first `keyCount` columns are the keys, by which a row is named. */
    table: (name, columns, keyCount, rows) => ({
      name,
      indexes: new Map(),
      rows: rows.map((/** @type {Value[]} */ row) => ({
        label: `${name}[${row.slice(0, keyCount).map(labelOf).join(", ")}]`,
        cells: new Map(columns.map((/** @type {string} */ column, /** @type {number} */ at) => [column, row[at] ?? new Fault(`\`${column}\` is blank`, true)])),
      })),
    }),
    row: strict((table, columns, ...keys) => findRow(table, columns, keys) ?? new Fault(`\`${table.name}\` has no such row`)),
    rowBelow: strict((table, [column], sought) =>
      table.rows.filter((/** @type {Value} */ row) => math.compare(row.cells.get(column), sought) <= 0).pop() ?? new Fault(`the number is below the first key of \`${table.name}\``)),
    rowAbove: strict((table, [column], sought) => table.rows.find((/** @type {Value} */ row) => math.compare(row.cells.get(column), sought) >= 0)),
    column: (...parts) => firstOf(parts, () => new Fault("the table has no such column")),
    has: (table, columns, ...keys) => unlessBlank(strict((...answeredKeys) => findRow(table, columns, answeredKeys) !== undefined)(...keys)),
    /** A cell that is not read yet stands for its whole row, but is shown by the cell's own value. */
    cell: strict((row, column) => ({ cells: row.cells, label: labelOf(row.cells.get(column)) })),
    read: strict((row, column) => row.cells.get(column)),
    /** Takes a pair of a name and a value for each field. */
    record: (...fields) => new Map(fields),
    field: strict((record, name) => record.get(name)),
    given: (value) => (Array.isArray(value) ? value.find((item) => item instanceof Fault) ?? value.length > 0 : unlessBlank(strict((answered) => !(answered instanceof Steps) || answered.length > 0)(value))),
    /** A step is worked out when it is first needed, and only once. `about` is given only for a step that draws. */
    step(name, work, about) {
      const traced = () => {
        const [trace, depth] = [run.trace, run.depth];
        if (drawer.frame.afresh) return withTraceLine({ name }, work);
        [run.trace, run.depth] = [trace && [], 0];
        const result = withTraceLine({ name }, work);
        run.trace?.forEach((line) => run.steps.push(line));
        [run.trace, run.depth] = [trace, depth];
        return result;
      };
      /** @type {Value} */
      let value;
      return about ? drawer.step(name, about, traced) : () => (value ??= traced());
    },
    function: (name, body) => (/** @type {Value[]} */ ...args) => withTraceLine({ name, args }, () => body(...args)),
    ...Object.fromEntries(Object.keys(ROUNDINGS).map((name) => [name, rounding(name)])),
    keep: (value) => value,
    min: reducing(min, undefined),
    max: reducing(max, undefined),
    sum: reducing(add, 0),
    product: reducing(mul, 1),
    count: strict((list) =>
      list instanceof Steps ? whole(list.length) : list.find((/** @type {Value} */ item) => item instanceof Fault) ?? whole(list.filter((/** @type {Value} */ item) => item !== false).length)),
    item: strict((list, position) => {
      const { n, d } = math.exact(position);
      demand(d === 1n, "the position of an item must be a whole number");
      demand(n >= 1n, "items count from 1");
      demand(n <= list.length, `there is no item ${n}, since the list has ${list.length}`);
      return nth(list, Number(n) - 1);
    }),
    sort: strict((list) => items(list).find((item) => item instanceof Fault) ?? items(list).sort(math.compare)),
    reverse: strict((list) => items(list).reverse()),
    flatten: strict((lists) => lists.find((/** @type {Value} */ list) => list instanceof Fault) ?? lists.flatMap(items)),
    ...numberFunctions(math),
  };
}
