import type { Notice } from "../../generated/engine";

/** Why something could not be done, in words for the user. */
export class Failure extends Error {
  constructor(readonly notices: Notice[]) {
    super(notices[0]?.message);
  }

  static saying(message: string): Failure {
    return new Failure([{ message, isWarning: false } as Notice]);
  }
}

export function noticesOf(thrown: unknown): Notice[] {
  return (thrown instanceof Failure ? thrown : Failure.saying(String(thrown))).notices;
}
