import type { Notice } from "../../generated/engine";

export function warning(message: string): Notice {
  return { message, isWarning: true, file: undefined, line: undefined, place: undefined, marked: undefined };
}

/** Why something could not be done, in words for the user. */
export class Failure extends Error {
  constructor(readonly notices: Notice[]) {
    super(notices[0]?.message);
  }

  static saying(message: string): Failure {
    return new Failure([{ ...warning(message), isWarning: false }]);
  }
}

export function noticesOf(thrown: unknown): Notice[] {
  return (thrown instanceof Failure ? thrown : Failure.saying(String(thrown))).notices;
}
