// What can be plotted, and what is plotted before the user has chosen.
import type { Axis, AxisValue, PlotData, Point } from "../../generated/engine";

const MOST_COLOURS = 10;

export type Measure = "seen" | "error" | "ratio";

/** The axes that are not among the formula's names start with a space, so that they can be none of them. */
export const ROW = " row number";
const PREDICTION = " prediction";

export function axesOf({ axes, points }: PlotData): Axis[] {
  const made = (name: string, value: (point: Point) => number | undefined): Axis => ({
    name,
    isStep: true,
    isRead: false,
    values: points.map(value),
  });
  const all = [...axes, made(PREDICTION, (point) => point.predicted), made(ROW, (point) => point.key.line)];
  return all.filter((axis) => axis.values.some((value) => value !== undefined));
}

export const distinctValues = ({ values }: Axis): AxisValue[] =>
  [...new Set(values)].filter((value) => value !== undefined);

export function canColourBy(axis: Axis): boolean {
  const count = distinctValues(axis).length;
  return count > 1 && count <= MOST_COLOURS && !axis.name.startsWith(" ");
}

/** The input or step that the values seen follow most closely. */
export function likeliestAxis(axes: Axis[], points: Point[]): Axis | undefined {
  const seen = points.map((point) => point.seen);
  const merit = (axis: Axis): number => {
    if (axis.name.startsWith(" ")) return axis.name === ROW ? -1 : -2;
    const count = distinctValues(axis).length;
    return count < 2 ? -3 : Math.abs(correlation(axis.values, seen)) + (count > 3 ? 1 : 0) * Number(isNumeric(axis));
  };
  return axes.toSorted((first, second) => merit(second) - merit(first))[0];
}

/** A choice, or else a number if that is the only other input, as in a grid. */
export function likeliestColour(colours: Axis[], along: Axis): Axis | undefined {
  const inputs = colours.filter((axis) => axis !== along && !axis.isStep);
  return inputs.find((axis) => !isNumeric(axis)) ?? (inputs.length === 1 ? inputs[0] : undefined);
}

export const isNumeric = ({ values }: Axis): boolean => values.every((value) => typeof value !== "string");

/** It is 0 unless both are numbers that vary. */
function correlation(first: (AxisValue | undefined)[], second: (AxisValue | undefined)[]): number {
  const pairs = first.flatMap((x, index) => {
    const y = second[index];
    return typeof x === "number" && typeof y === "number" ? [{ x, y }] : [];
  });
  const mean = (value: (pair: { x: number; y: number }) => number): number =>
    pairs.reduce((sum, pair) => sum + value(pair), 0) / pairs.length;
  const meanX = mean(({ x }) => x);
  const meanY = mean(({ y }) => y);
  const spread = Math.sqrt(mean(({ x }) => (x - meanX) ** 2) * mean(({ y }) => (y - meanY) ** 2));
  return mean(({ x, y }) => (x - meanX) * (y - meanY)) / spread || 0;
}
