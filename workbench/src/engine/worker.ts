// Runs the engine. Its first message is the compiled module, and each later one is a request.
import { Engine, initSync, type Refusal } from "../../generated/engine";
import type { Reply, Request } from "./protocol";
import { isRaised } from "./stop-signal";

const MILLISECONDS_BETWEEN_LOOKS = 150;

let engine: Engine | undefined;
let stopSignal: string | undefined;
let nextLook = 0;
let panicMessage: string | undefined;

const reply = (message: Reply): void => postMessage(message);

// What src/workbench/bindings.rs imports.
const engineHost = {
  watchSearch(share: number): boolean {
    if (performance.now() < nextLook) return false;
    reply({ kind: "progress", share });
    const shouldStop = stopSignal !== undefined && isRaised(stopSignal);
    nextLook = performance.now() + MILLISECONDS_BETWEEN_LOOKS;
    return shouldStop;
  },
  notePanic(message: string): void {
    panicMessage = message;
  },
};
Object.assign(globalThis, { engineHost });

function run(engine: Engine, request: Request): unknown {
  for (const [path, bytes] of request.files) engine.setFile(path, bytes);
  if (request.focus) engine.setFocus(request.focus);
  // A browser that cannot read the signal would otherwise stop every search at once.
  stopSignal = request.stopSignal && !isRaised(request.stopSignal) ? request.stopSignal : undefined;
  return (engine[request.method] as (...args: unknown[]) => unknown).apply(engine, request.args);
}

const isRefusal = (thrown: unknown): thrown is Refusal => thrown instanceof Object && "notices" in thrown;

function causeOf(thrown: unknown): string {
  // Rust stops in this way, with no panic, when it can get no more memory.
  const isOutOfMemory = thrown instanceof WebAssembly.RuntimeError && thrown.message.includes("unreachable");
  return panicMessage ?? (isOutOfMemory ? "it ran out of memory" : String(thrown));
}

onmessage = ({ data }: MessageEvent<WebAssembly.Module | Request>) => {
  try {
    if (engine) {
      reply({ kind: "value", value: run(engine, data as Request) });
    } else {
      initSync({ module: data });
      engine = new Engine();
    }
  } catch (thrown) {
    reply(
      isRefusal(thrown) ? { kind: "refused", notices: thrown.notices } : { kind: "crashed", cause: causeOf(thrown) },
    );
  }
};
