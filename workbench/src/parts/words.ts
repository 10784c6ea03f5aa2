export const withCommas = (count: number): string => count.toLocaleString("en");

export const counted = (count: number, noun: string): string => `${withCommas(count)} ${noun}${count === 1 ? "" : "s"}`;

export const listed = (names: string[]): string => new Intl.ListFormat("en-GB").format(names);

/** The marks that the calculator page uses. They say the same as the colours. */
export const GRADE_MARKS: Record<string, string> = { exact: "✓", lenient: "≈", failed: "✗", error: "!", skipped: "–" };
