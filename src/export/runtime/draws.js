// Going through a formula's draws. A piece of the formula is run once for each way in which its own draws can fall,
// and its equal results are merged. To the piece around it, it is then a single draw.
import { DRAW_LIMIT, Pile, offerOf, optionsOf, wholeSums } from "./odds.js";

/** @typedef {import("./arithmetic.js").Value} Value */
/** @typedef {import("./odds.js").Offer} Offer */
/** @typedef {import("./odds.js").Trail} Trail */

/** The draws of one piece, which it counts through like an odometer. */
class Scope {
  /** By key, in the order in which they were first made. @type {Map<string, {offer: Offer, index: number}>} */
  draws = new Map();

  /** Only `chance` and `mean` need weights. With a `tape`, the choices are those that it records. @param {boolean} weighs @param {Map<string, number>} [tape] */
  constructor(weighs, tape) {
    this.weighs = weighs;
    this.tape = tape;
  }

  /** @param {string} key @param {() => Offer} makeOffer @returns {Value} */
  choose(key, makeOffer) {
    const draw = this.draws.get(key) ?? { offer: makeOffer(), index: this.tape?.get(key) ?? 0 };
    if (draw.offer.count > DRAW_LIMIT) throw new RangeError("past the limit of 1,000,000 draws for one reading");
    this.draws.set(key, draw);
    return draw.offer.at(draw.index).value;
  }

  /** @returns {{weight: bigint, total: bigint, trail: Trail[]}} */
  path() {
    const path = { weight: 1n, total: 1n, trail: /** @type {Trail[]} */ ([]) };
    for (const [key, { offer, index }] of this.draws) {
      const { weight, trail } = offer.at(index);
      if (this.weighs) [path.weight, path.total] = [path.weight * weight, path.total * offer.total];
      path.trail.push(trail ?? { key, index });
    }
    return path;
  }

  /** Whether there is another way for the draws to fall. @returns {boolean} */
  advance() {
    for (const [key, draw] of [...this.draws].reverse()) {
      if (++draw.index < draw.offer.count) return true;
      this.draws.delete(key);
    }
    return false;
  }
}

/**
 * Where a formula has got to, in one run of one piece.
 * @typedef {object} Frame
 * @property {Scope} scope
 * @property {string} path names what is drawn here, by the steps, calls and loop items around it
 * @property {Frame} [afresh] the `again`, `chance` or `mean` that it lies in
 * @property {number} age greater for one that began later
 * @property {Map<unknown, Value>} [steps] the values of the steps that belong to it
 * @property {Map<string, Frame>} [running] the frames of its steps that are being worked out
 */

/** @param {Trail} trail @returns {Map<string, number>} */
export function tapeOf(trail) {
  const [tape, waiting] = [new Map(), [trail]];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    if (Array.isArray(next)) waiting.push(.../** @type {Trail[]} */ (next));
    else tape.set(next.key, next.index);
  }
  return tape;
}

export class Drawer {
  /** @type {Frame} */
  frame = { scope: new Scope(false), path: "", age: 0 };
  outermost = this.frame.scope;
  age = 0;
  roughOffers = 0;
  /** What the draws so far have been like. */
  met = { hasDrawn: false, hasAny: false, isCut: false };

  /** @param {Frame} frame @param {Partial<Frame>} changes @param {() => Value} work @returns {Value} */
  within({ scope, path, afresh }, changes, work) {
    const outer = this.frame;
    this.frame = { scope, path, afresh, age: ++this.age, ...changes };
    try {
      return work();
    } finally {
      this.frame = outer;
    }
  }

  /** @param {string | number} place @param {() => Value} work @returns {Value} */
  at(place, work) {
    return this.within(this.frame, { path: `${this.frame.path}/${place}` }, work);
  }

  /** @param {Scope} scope @param {() => Value} work @returns {Generator<Value>} */
  *#runs(scope, work) {
    let count = 0;
    do {
      if (++count > DRAW_LIMIT) throw new RangeError("past the limit of 1,000,000 draws for one reading");
      yield this.within(this.frame, { scope }, work);
    } while (!scope.tape && scope.advance());
  }

  /** A whole reading under each of its draws, or under the one on the tape. @param {() => Value} work @param {boolean} weighs @param {Map<string, number>} [tape] @returns {Generator<{value: Value, trail: Trail, weight: bigint, total: bigint}>} */
  *everyDraw(work, weighs, tape) {
    const scope = new Scope(weighs, tape);
    [this.outermost, this.met] = [scope, { hasDrawn: false, hasAny: false, isCut: false }];
    for (const value of this.#runs(scope, work)) yield { value, ...scope.path() };
  }

  /** @param {() => Value} work @param {boolean} [weighs] @returns {Offer} */
  outcomes(work, weighs = this.frame.scope.weighs) {
    const [scope, pile] = [new Scope(weighs), new Pile()];
    for (const value of this.#runs(scope, work)) {
      const { weight, total, trail } = scope.path();
      pile.add(value, weight, total, trail);
    }
    return pile.finish();
  }

  /** @param {() => Offer} makeOffer @returns {Value} */
  choose(makeOffer) {
    return this.frame.scope.choose(`${this.frame.afresh?.path}:${this.frame.path}`, makeOffer);
  }

  /** One of the formula's own draws. One that `isKept` is the same wherever else is drawn afresh. @param {() => Offer} makeOffer @param {boolean} isKept @returns {Value} */
  draw(makeOffer, isKept) {
    const noted = () => {
      const offer = makeOffer();
      this.met.isCut ||= Boolean(offer.isCut) && !this.frame.scope.weighs;
      this.roughOffers += Number(offer.isRough ?? 0);
      this.met.hasDrawn ||= isKept || !this.frame.scope.weighs;
      return offer;
    };
    return isKept ? this.outermost.choose(this.frame.path, noted) : this.choose(noted);
  }

  /** @param {() => Value} work @returns {Value} */
  merged(work) {
    return this.frame.scope.tape ? work() : this.choose(() => this.outcomes(work));
  }

  /** `work`, with the random steps that it needs worked out anew. @param {() => Value} work @returns {() => Value} */
  afresh(work) {
    return () => this.within(this.frame, {}, () => {
      const { frame } = this;
      frame.afresh = { ...frame, path: `${frame.afresh?.path}:${frame.path}` };
      // Steps that are worked out in that frame lie inside this same `again`.
      frame.afresh.afresh = frame.afresh;
      return work();
    });
  }

  /**
   * A value carried through `count` rounds, with equal ones merged after each.
   * @param {Value} start @param {number} count
   * @param {(soFar: Value, round: number) => Value} next
   * @param {(soFar: Value, drawn: Value) => Value} [join] If given, `next` ignores the value so far, and this joins the two.
   * @param {boolean} [adds] Whether `join` is addition.
   * @returns {Value}
   */
  carried(start, count, next, join, adds) {
    const drawn = (/** @type {Value} */ soFar, /** @type {number} */ round) => this.at(`#${round}`, () => next(soFar, round));
    const joined = join ?? ((_, value) => value);
    if (this.frame.scope.tape) return Array.from({ length: count }).reduce((soFar, _, round) => joined(soFar, drawn(soFar, round)), start);
    return this.choose(() => {
      let states = offerOf([{ value: start, weight: 1n, trail: [] }], 1n);
      for (let round = 0; round < count; round++) {
        const [pile, shared] = [new Pile(), join && this.outcomes(() => drawn(undefined, round))];
        const sums = adds && shared && this.frame.scope.weighs && wholeSums(states, shared);
        for (const state of sums ? [] : optionsOf(states)) {
          const offer = shared ?? this.outcomes(() => drawn(state.value, round));
          const total = states.total * offer.total;
          for (const { value, weight, trail } of optionsOf(offer)) pile.add(joined(state.value, value), state.weight * weight, total, [state.trail ?? [], trail ?? []]);
        }
        states = sums || pile.finish();
      }
      return states;
    });
  }

  /**
   * A step that draws. Its value is kept, and its draws are made, in the latest of three frames: the reading's; that of
   * its `home`, the only step that uses it; and, if it `isRandom`, that of the `again`, `chance` or `mean` around it.
   * @param {string} name @param {{home?: string, isRandom?: boolean}} about @param {() => Value} work @returns {() => Value}
   */
  step(name, { home = "", isRandom = false }, work) {
    const reading = this.frame;
    const running = (reading.running ??= new Map());
    const run = () => {
      running.set(name, this.frame);
      const value = work();
      running.delete(name);
      return value;
    };
    return () => {
      const places = [running.get(home), isRandom ? this.frame.afresh : undefined];
      const place = places.reduce((/** @type {Frame} */ latest, own) => (own && own.age > latest.age ? own : latest), reading);
      const values = (place.steps ??= new Map());
      if (!values.has(run)) values.set(run, this.within(place, { path: `${reading.path}/${name}` }, () => this.merged(run)));
      return values.get(run);
    };
  }
}
