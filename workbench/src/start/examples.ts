// The examples on the first screen, taken from the repository's own readings.
import madeUpHits from "../../../examples/made-up-hits.csv?raw";
import bundledConfig from "../../../validate.toml?raw";
import { asBytes, CONFIG } from "../work/model";
import { openProject, openSheet } from "./opening";

const bundledFiles = import.meta.glob<string>("../../../{fixtures,formulas}/{capsule-monsters,pokemon-damage}/*", {
  query: "?raw",
  import: "default",
  eager: true,
});

export interface Example {
  title: string;
  description: string;
  open(): Promise<void>;
}

function bundledSuite(suite: string, title: string, description: string, note: string): Example {
  const [preamble = "", ...suites] = bundledConfig.split(/^(?=\[suites\.[\w-]+\]\s*$)/m);
  const config = preamble + suites.filter((text) => text.startsWith(`[suites.${suite}]`)).join("");
  const files = Object.entries(bundledFiles)
    .filter(([path]) => path.includes(`/${suite}/`))
    .map(([path, text]) => ({ path: path.replace("../../../", ""), bytes: asBytes(text) }));
  return {
    title,
    description,
    open: () => openProject(title, [...files, { path: CONFIG, bytes: asBytes(config) }], [note]),
  };
}

export const EXAMPLES: Example[] = [
  {
    title: "Find a damage formula",
    description: "40 made-up hits, one of them mistyped. Start here.",
    open: () =>
      openSheet(
        { path: "made-up-hits.csv", bytes: asBytes(madeUpHits) },
        "made-up-hits.csv",
        "These readings are made up. They were not seen in any game.",
      ),
  },
  bundledSuite(
    "capsule-monsters",
    "Compare three theories",
    "Real stats from Yu-Gi-Oh! Capsule Monster Coliseum.",
    "These readings were recorded in the game for cecilbowen/ycmc-stat-calculator.",
  ),
  bundledSuite(
    "pokemon-damage",
    "Random damage in a battle log",
    "Pokémon's rolls and critical hits, in a simulated log.",
    "This log was simulated with the formula's own rates. It was not seen in the game.",
  ),
];
