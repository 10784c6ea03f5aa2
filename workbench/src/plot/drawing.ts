// Draws the points with Observable Plot.
import * as Plot from "@observablehq/plot";
import type { Axis, AxisValue, PlotData, Point, RowKey } from "../../generated/engine";
import { isSameRow } from "../work/view";
import { distinctValues, isNumeric, type Measure, ROW } from "./choices";

const GRADES = ["exact", "lenient", "failed", "error"];
const GRADE_COLOURS = ["var(--exact)", "var(--lenient)", "var(--failed)", "var(--failed)"];
/** With more points than this, they are drawn smaller. */
const CROWD = 300;
const FINGERTIP_PIXELS = 30;
const MOST_UPRIGHT_LABELS = 6;

export interface Spot extends Point {
  x: AxisValue;
  y: AxisValue;
  group: AxisValue | undefined;
}

export interface Chart {
  data: PlotData;
  measure: Measure;
  along: Axis;
  /** With none, points are coloured by their grades. */
  colour: Axis | undefined;
}

/** The points that have both coordinates, from left to right. */
export function spotsOf({ data, measure, along, colour }: Chart): Spot[] {
  const spots = data.points.flatMap((point, index) => {
    const x = along.values[index];
    const y = point[measure];
    return x === undefined || y === undefined ? [] : [{ ...point, x, y, group: colour?.values[index] }];
  });
  return spots.sort((first, second) => (first.x < second.x ? -1 : Number(first.x > second.x)));
}

export function measureName(output: string, measure: Measure): string {
  return { seen: output, error: "predicted − seen", ratio: "seen ÷ predicted" }[measure];
}

/** A line would suggest values between the points, which is true only if nothing else changes the prediction. */
export function isCurve({ data, along, colour }: Chart): boolean {
  const isHeldStill = (axis: Axis): boolean => axis === along || axis === colour || distinctValues(axis).length < 2;
  return (
    !data.readsList && isNumeric(along) && along.isRead && data.axes.filter((axis) => axis.isRead).every(isHeldStill)
  );
}

const isMiss = ({ grade }: Spot): boolean => grade !== undefined && grade !== "exact";

const brief = (value: AxisValue): string =>
  typeof value === "number" ? value.toLocaleString("en", { maximumSignificantDigits: 9 }) : value;

function describe(spot: Spot, { along, colour }: Chart): string {
  const prediction =
    spot.range?.map(brief).join(" to ") ?? (spot.predicted === undefined ? undefined : brief(spot.predicted));
  const facts: [string, AxisValue | undefined][] = [
    ["row", String(spot.key.line)],
    [along.name.trim(), along.name === ROW ? undefined : spot.x],
    [colour?.name ?? "", spot.group],
    ["seen", spot.seen],
    ["predicted", prediction],
    ["grade", spot.grade],
  ];
  return facts.flatMap(([name, value]) => (value === undefined ? [] : `${name}: ${brief(value)}`)).join("\n");
}

function predictionMarks(chart: Chart, spots: Spot[]): Plot.Markish[] {
  if (chart.measure !== "seen") return [Plot.ruleY([chart.measure === "ratio" ? 1 : 0], { stroke: "var(--quiet)" })];
  const predicted = spots.filter((spot) => spot.predicted !== undefined);
  const stroke = chart.colour ? "group" : "var(--accent)";
  const ranges = predicted.filter((spot) => spot.range);
  const y1 = (spot: Spot) => spot.range?.[0];
  const y2 = (spot: Spot) => spot.range?.[1];
  return [
    Plot.ruleX(ranges, { x: "x", y1, y2, stroke: "var(--range)", strokeWidth: 9, className: "ranges" }),
    isCurve(chart)
      ? Plot.line(predicted, { x: "x", y: "predicted", z: "group", stroke, strokeWidth: 1.5, className: "predictions" })
      : Plot.dot(predicted, {
          x: "x",
          y: "predicted",
          r: spots.length > CROWD ? 3.5 : 6.5,
          stroke,
          strokeWidth: 1,
          strokeOpacity: 0.7,
          className: "predictions",
        }),
  ];
}

export function draw(chart: Chart, spots: Spot[], width: number, selected: RowKey | undefined): Plot.Plot & Element {
  const { data, measure, along, colour } = chart;
  const r = spots.length > CROWD ? 2 : 3.5;
  const hasGrades = spots.some((spot) => spot.grade);
  const paint = colour ? "group" : hasGrades ? "grade" : "var(--accent)";
  const isSlanted = !isNumeric(along) && distinctValues(along).length > MOST_UPRIGHT_LABELS;
  const position = { x: "x", y: "y" };
  const scale = (values: AxisValue[]): Plot.ScaleOptions =>
    values.every((value) => typeof value === "number")
      ? { nice: true, inset: 8, grid: true, tickFormat: shortNumber }
      : { type: "point" };
  return Plot.plot({
    width,
    height: Math.min(400, Math.max(280, width * 0.68)),
    marginLeft: 54,
    marginTop: 26,
    marginBottom: isSlanted ? 84 : 40,
    ariaLabel: `${measureName(data.output, measure)} against ${along.name.trim()}`,
    x: { ...scale(spots.map((spot) => spot.x)), label: along.name.trim(), tickRotate: isSlanted ? -40 : 0 },
    y: { ...scale(spots.map((spot) => spot.y)), label: measureName(data.output, measure) },
    color: colour
      ? { type: "categorical", legend: true, label: colour.name }
      : { domain: GRADES, range: GRADE_COLOURS },
    marks: [
      predictionMarks(chart, spots),
      Plot.dot(
        spots.filter((spot) => !isMiss(spot)),
        { ...position, r, fill: paint, className: "points" },
      ),
      Plot.dot(spots.filter(isMiss), {
        ...position,
        r: r + 1.5,
        symbol: "times",
        stroke: (spot: Spot) => (spot.grade === "lenient" ? "var(--lenient)" : "var(--failed)"),
        strokeWidth: 2,
        className: "misses",
      }),
      Plot.dot(
        spots.filter((spot) => selected && isSameRow(spot.key, selected)),
        { ...position, r: 11, stroke: "var(--ink)", strokeWidth: 2 },
      ),
      Plot.tip(spots, Plot.pointer({ ...position, title: (spot: Spot) => describe(spot, chart), fill: "var(--card)" })),
    ],
  });
}

function shortNumber(value: number): string {
  return value.toLocaleString("en", {
    notation: Math.abs(value) >= 1e5 ? "compact" : "standard",
    maximumSignificantDigits: 5,
  });
}

/** The spot nearest to a click, if one is within a fingertip of it. */
export function spotAt(plot: Plot.Plot & Element, spots: Spot[], { clientX, clientY }: MouseEvent): Spot | undefined {
  // With a legend, the drawing is the figure's last child.
  const corner = (plot instanceof SVGElement ? plot : (plot.lastElementChild ?? plot)).getBoundingClientRect();
  const offset = (axis: "x" | "y", value: AxisValue): number => Number(plot.scale(axis)?.apply(value));
  const distance = ({ x, y }: Spot): number =>
    Math.hypot(corner.left + offset("x", x) - clientX, corner.top + offset("y", y) - clientY);
  const near = spots.filter((spot) => distance(spot) <= FINGERTIP_PIXELS);
  return near.sort((first, second) => distance(first) - distance(second))[0];
}
