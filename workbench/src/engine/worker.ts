// Runs the engine.
import { Engine, initSync, type InitOutput, type Refusal } from "../../generated/engine";
import type { Message, Reply, Request } from "./protocol";
import { runPausably, tellSearchToStop } from "./search-host";

let started: { engine: Engine; exports: InitOutput } | undefined;
let panicMessage: string | undefined;

// src/workbench/bindings.rs calls this.
Object.assign(globalThis, { notePanic: (message: string) => (panicMessage = message) });

const reply = (message: Reply): void => postMessage(message);

async function run(request: Request): Promise<unknown> {
  if (!started) throw new Error("the engine did not start");
  const { engine, exports } = started;
  for (const [path, bytes] of request.files) engine.setFile(path, bytes);
  if (request.focus) engine.setFocus(request.focus);
  if (request.method === "searchResult") await runPausably(exports.runSearch, request.stopSignal);
  return (engine[request.method] as (...args: unknown[]) => unknown).apply(engine, request.args);
}

async function handle(message: Message): Promise<void> {
  if (message.kind === "start") started = { exports: initSync({ module: message.module }), engine: new Engine() };
  else if (message.kind === "stop") tellSearchToStop();
  else reply({ kind: "value", value: await run(message.request) });
}

const isRefusal = (thrown: unknown): thrown is Refusal => thrown instanceof Object && "notices" in thrown;

function causeOf(thrown: unknown): string {
  // Rust stops in this way, with no panic, when it can get no more memory.
  const isOutOfMemory = thrown instanceof WebAssembly.RuntimeError && thrown.message.includes("unreachable");
  return panicMessage ?? (isOutOfMemory ? "it ran out of memory" : String(thrown));
}

onmessage = ({ data }: MessageEvent<Message>) => {
  handle(data).catch((thrown: unknown) => {
    reply(
      isRefusal(thrown) ? { kind: "refused", notices: thrown.notices } : { kind: "crashed", cause: causeOf(thrown) },
    );
  });
};
