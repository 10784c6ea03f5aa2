// The plot, with the menus that say what it shows.
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Axis, PlotData } from "../../generated/engine";
import { liveEngine } from "../engine/client";
import { Disclosure, Menu } from "../parts/controls";
import { Notices } from "../parts/reports";
import { withCommas } from "../parts/words";
import { outline, useAnswer } from "../work/answers";
import type { Work } from "../work/model";
import { isSameRow, selectedKey, selection } from "../work/view";
import { axesOf, canColourBy, likeliestAxis, likeliestColour, type Measure } from "./choices";
import { type Chart, draw, isCurve, measureName, type Spot, spotAt, spotsOf } from "./drawing";
import { RatioGrid } from "./RatioGrid";

const MEASURES: Measure[] = ["seen", "error", "ratio"];

interface PlotChoices {
  output?: string;
  measure?: Measure;
  along?: string;
  /** An empty name means the grade. */
  colour?: string;
}

export function PlotPane({ work, isHidden }: { work: Work; isHidden: boolean }) {
  const [choices, setChoices] = useState<PlotChoices>({});
  const choose = (changed: PlotChoices): void => setChoices({ ...choices, ...changed });
  return (
    <section class="plot-pane" aria-label="Plot" hidden={isHidden}>
      {!isHidden && <LivePlot work={work} choices={choices} choose={choose} />}
    </section>
  );
}

function LivePlot({
  work,
  choices,
  choose,
}: {
  work: Work;
  choices: PlotChoices;
  choose: (changed: PlotChoices) => void;
}) {
  const { value: data, notices, isStale } = useAnswer(liveEngine, work, "plot", { output: choices.output });
  const axes = useMemo(() => (data ? axesOf(data) : []), [data]);
  // The first guess at an axis stays for as long as it can, so that the plot does not jump about while the user types.
  const guess = useRef<{ output?: string; along?: string }>({});
  const chart = useMemo(() => {
    const kept = guess.current.output === data?.output ? guess.current.along : undefined;
    const chart = data && chartOf(data, axes, { along: kept, ...choices });
    guess.current = { output: data?.output, along: chart?.along.name.startsWith(" ") ? undefined : chart?.along.name };
    return chart;
  }, [data, choices]);
  if (!data || !chart) {
    return notices.length > 0 ? (
      <Notices notices={notices} />
    ) : (
      <p class="quiet empty" aria-busy={isStale}>
        {isStale ? "Working…" : "Your readings are plotted here, once they can be read."}
      </p>
    );
  }
  const outputs = outline.value.value?.outputs ?? [];
  const hasFormula = data.points.some((point) => point.grade);
  const named = ({ name }: Axis): [string, string] => [name, name.trim()];
  return (
    <>
      <div class="fields">
        {outputs.length > 1 && (
          <Menu
            label="Output"
            value={data.output}
            options={outputs.map((name) => [name, name])}
            onChoose={(output) => choose({ output })}
          />
        )}
        <Menu
          label="Up the side"
          value={chart.measure}
          options={measuresIn(data).map((measure) => [measure, measureName(data.output, measure)])}
          onChoose={(measure) => choose({ measure })}
        />
        <Menu
          label="Along the bottom"
          value={chart.along.name}
          options={axes.map(named)}
          onChoose={(along) => choose({ along })}
        />
        <Menu
          label="Colour by"
          value={chart.colour?.name ?? ""}
          options={[["", hasFormula ? "grade" : "nothing"], ...axes.filter(canColourBy).map(named)]}
          onChoose={(colour) => choose({ colour })}
        />
      </div>
      <div aria-busy={isStale}>
        <Figure chart={chart} />
        <p class="quiet">{caption(chart, hasFormula)}</p>
      </div>
      {hasFormula && (
        <Disclosure title="Grid of ratios">
          <RatioGrid work={work} axes={data.axes} />
        </Disclosure>
      )}
    </>
  );
}

const measuresIn = ({ points }: PlotData): Measure[] =>
  MEASURES.filter((measure) => measure === "seen" || points.some((point) => point[measure] !== undefined));

/** A choice that this data does not allow is passed over, and holds again when it does. */
function chartOf(data: PlotData, axes: Axis[], choices: PlotChoices): Chart | undefined {
  const along = axes.find(({ name }) => name === choices.along) ?? likeliestAxis(axes, data.points);
  if (!along) return undefined;
  const colours = axes.filter(canColourBy);
  const colour =
    choices.colour === undefined
      ? likeliestColour(colours, along)
      : colours.find(({ name }) => name === choices.colour);
  return { data, along, colour, measure: measuresIn(data).find((measure) => measure === choices.measure) ?? "seen" };
}

function caption(chart: Chart, hasFormula: boolean): string {
  const { points, readings } = chart.data;
  const sentences = [hasFormula ? "A dot is an exact reading, and a cross is a miss." : "Each dot is a reading."];
  if (chart.measure === "seen" && points.some((point) => point.predicted !== undefined)) {
    const what = points.some((point) => point.range)
      ? "mean prediction, and a bar is the range of the roll"
      : "prediction";
    sentences.push(`${isCurve(chart) ? "The line" : "A ring"} is the ${what}.`);
  }
  if (points.length < readings) {
    sentences.push(
      `This is a sample of ${withCommas(points.length)} of the ${withCommas(readings)} readings${hasFormula ? ", in which misses get extra room" : ""}.`,
    );
  }
  const unplotted = points.length - spotsOf(chart).length;
  if (unplotted > 0) sentences.push(`${withCommas(unplotted)} cannot be plotted, for lack of a value.`);
  return [...sentences, "Press a point to open its row."].join(" ");
}

function Figure({ chart }: { chart: Chart }) {
  const holder = useRef<HTMLDivElement>(null);
  const drawn = useRef<ReturnType<typeof draw> | undefined>(undefined);
  const stepped = useRef(-1);
  const [width, setWidth] = useState(0);
  const spots = useMemo(() => spotsOf(chart), [chart]);
  const selected = selectedKey.value;

  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(Math.floor(entry?.contentRect.width ?? 0)));
    if (holder.current) observer.observe(holder.current);
    return () => observer.disconnect();
  }, []);
  useEffect(() => {
    if (width === 0) return;
    const plot = draw(chart, spots, width, selected);
    drawn.current = plot;
    holder.current?.replaceChildren(plot);
  }, [chart, width, selected]);

  const open = (spot: Spot | undefined): void => void (spot && (selection.value = { key: spot.key, isFromPlot: true }));
  const onKeyDown = (event: KeyboardEvent): void => {
    const direction = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    const isOpen = (spot: Spot | undefined): boolean => !!spot && !!selected && isSameRow(spot.key, selected);
    // Several points may share a row, so the row alone does not say which is next.
    const from = isOpen(spots[stepped.current]) ? stepped.current : spots.findIndex(isOpen);
    stepped.current = Math.min(spots.length - 1, Math.max(0, from + direction));
    open(spots[stepped.current]);
  };
  return (
    <div
      class="plot"
      ref={holder}
      tabIndex={0}
      role="group"
      aria-label="Plot. The left and right arrow keys open each point's row."
      onClick={(event) => open(drawn.current && spotAt(drawn.current, spots, event))}
      onKeyDown={onKeyDown}
    />
  );
}
