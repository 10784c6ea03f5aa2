// Prints what f.mjs predicts for each reading of readings.json, or why it refuses.
import { readFileSync } from "node:fs";
// @ts-expect-error: the test that runs this script writes f.mjs beside it.
import * as exported from "./f.mjs";

for (const reading of JSON.parse(readFileSync("readings.json", "utf8"))) {
  try {
    console.log(JSON.stringify(exported[reading.ask ?? "predict"](reading)));
  } catch (error) {
    console.log(JSON.stringify({ refused: `${error}` }));
  }
}
