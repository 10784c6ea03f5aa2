// What a running search calls in its worker. src/workbench/pausable_search.rs imports these.
import type { Reply } from "./protocol";
import { isRaised } from "./stop-signal";

const MILLISECONDS_BETWEEN_PAUSES = 150;

/** JavaScript Promise Integration, which lets WebAssembly wait for a promise. Some browsers lack it. */
const { Suspending, promising } = WebAssembly as unknown as {
  Suspending?: new (imported: () => Promise<number>) => unknown;
  promising?: (exported: () => void) => () => Promise<void>;
};

let stopSignal = "";
let wasToldToStop = false;
let nextPause = 0;

export function noteProgress(share: number): number {
  if (performance.now() < nextPause) return 0;
  nextPause = performance.now() + MILLISECONDS_BETWEEN_PAUSES;
  postMessage({ kind: "progress", share } satisfies Reply);
  return 1;
}

/** A timer would be slowed down while the tab is in the background, and a message is not. */
function letMessagesIn(): Promise<number> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve(Number(wasToldToStop));
    };
    port2.postMessage(null);
  });
}

export const pause = Suspending
  ? new Suspending(letMessagesIn)
  : () => Number(stopSignal !== "" && isRaised(stopSignal));

export function tellSearchToStop(): void {
  wasToldToStop = true;
}

export async function runPausably(runSearch: () => void, signal = ""): Promise<void> {
  wasToldToStop = false;
  if (promising) return promising(runSearch)();
  // A browser that cannot read the signal would otherwise stop every search at once.
  stopSignal = isRaised(signal) ? "" : signal;
  runSearch();
}
