// Goes through every way in which a formula's draws can fall.
// A piece of the formula is run once for each way in which its draws can fall, and equal results are merged.
// To the code around it, the piece is then a single draw.
import { DRAW_LIMIT, Pile, offerOf, optionsOf, wholeSums } from "./odds.js";

/** @typedef {import("./arithmetic.js").Value} Value */
/** @typedef {import("./odds.js").Offer} Offer */
/** @typedef {import("./odds.js").Trail} Trail */

/** The draws of one piece. After each run, the last draw that has another option moves on to it, like a wheel of an odometer. */
class Scope {
  /** The draws by key, in the order in which they were first made. @type {Map<string, {offer: Offer, index: number}>} */
  draws = new Map();

  /** `weighs` says whether chances are needed. If there is a `tape`, each draw takes the option that the tape has for it. @param {boolean} weighs @param {Map<string, number>} [tape] */
  constructor(weighs, tape) {
    this.weighs = weighs;
    this.tape = tape;
  }

  /** @param {string} key @param {() => Offer} makeOffer @returns {Value} */
  choose(key, makeOffer) {
    const draw = this.draws.get(key) ?? { offer: makeOffer(), index: this.tape?.get(key) ?? 0 };
    if (draw.offer.count > DRAW_LIMIT) throw new RangeError("over the limit of 1,000,000 draws for one reading");
    this.draws.set(key, draw);
    return draw.offer.at(draw.index).value;
  }

  /** The chance of the current run, as a weight out of a total, and the choices that it made. @returns {{weight: bigint, total: bigint, trail: Trail[]}} */
  path() {
    const path = { weight: 1n, total: 1n, trail: /** @type {Trail[]} */ ([]) };
    for (const [key, { offer, index }] of this.draws) {
      const { weight, trail } = offer.at(index);
      if (this.weighs) [path.weight, path.total] = [path.weight * weight, path.total * offer.total];
      path.trail.push(trail ?? { key, index });
    }
    return path;
  }

  /** Moves on to the next way for the draws to fall, and says whether there is one. @returns {boolean} */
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
 * @property {number} age a number that is greater for a frame that began later
 * @property {Map<unknown, Value>} [steps] the values of the steps that belong to it
 * @property {Map<string, Frame>} [running] the frames of its steps that are being worked out
 */

/** Turns a trail into a tape, which has the index of the option for the key of each draw. @param {Trail} trail @returns {Map<string, number>} */
export function tapeOf(trail) {
  const [tape, waiting] = [new Map(), [trail]];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    if (Array.isArray(next)) waiting.push(.../** @type {Trail[]} */ (next));
    else tape.set(next.key, next.index);
  }
  return tape;
}

/** Makes the draws of one reading, and runs its pieces. */
export class Drawer {
  /** @type {Frame} */
  frame = { scope: new Scope(false), path: "", age: 0 };
  outermost = this.frame.scope;
  age = 0;
  roughOffers = 0;
  /** Whether the reading has drawn at all, has met an `any`, and has met a draw that leaves values out. */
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
      if (++count > DRAW_LIMIT) throw new RangeError("over the limit of 1,000,000 draws for one reading");
      yield this.within(this.frame, { scope }, work);
    } while (!scope.tape && scope.advance());
  }

  /** Runs a whole reading once for each way in which its draws can fall, or only for the way that the tape has. @param {() => Value} work @param {boolean} weighs @param {Map<string, number>} [tape] @returns {Generator<{value: Value, trail: Trail, weight: bigint, total: bigint}>} */
  *everyDraw(work, weighs, tape) {
    const scope = new Scope(weighs, tape);
    [this.outermost, this.met] = [scope, { hasDrawn: false, hasAny: false, isCut: false }];
    for (const value of this.#runs(scope, work)) yield { value, ...scope.path() };
  }

  /** Runs `work` as a new piece, and gives its different results as the options of one draw. @param {() => Value} work @param {boolean} [weighs] @returns {Offer} */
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

  /** Makes a draw that is written in the formula. If it `isKept`, it has the same value even inside `again`, `chance` and `mean`. @param {() => Offer} makeOffer @param {boolean} isKept @returns {Value} */
  draw(makeOffer, isKept) {
    const makeAndNoteOffer = () => {
      const offer = makeOffer();
      this.met.isCut ||= Boolean(offer.isCut) && !this.frame.scope.weighs;
      this.roughOffers += Number(offer.isRough ?? 0);
      this.met.hasDrawn ||= isKept || !this.frame.scope.weighs;
      return offer;
    };
    return isKept ? this.outermost.choose(this.frame.path, makeAndNoteOffer) : this.choose(makeAndNoteOffer);
  }

  /** @param {() => Value} work @returns {Value} */
  merged(work) {
    return this.frame.scope.tape ? work() : this.choose(() => this.outcomes(work));
  }

  /** Wraps `work` so that the random steps which it needs are drawn anew. @param {() => Value} work @returns {() => Value} */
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
   * Carries a value through `count` rounds, as a fold or a sum does, and merges equal values after each round.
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
   * Wraps a step that draws. Its draws are made, and its value is kept, in whichever of these frames began last:
   * - the frame of the reading
   * - the frame of its `home`, which is the only step that uses it
   * - if it `isRandom`, the frame of the `again`, `chance` or `mean` around it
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
      const place = places.reduce((/** @type {Frame} */ latest, frame) => (frame && frame.age > latest.age ? frame : latest), reading);
      const values = (place.steps ??= new Map());
      if (!values.has(run)) values.set(run, this.within(place, { path: `${reading.path}/${name}` }, () => this.merged(run)));
      return values.get(run);
    };
  }
}
