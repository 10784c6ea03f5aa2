// The messages between the app and a worker that runs the engine.
import type { Engine, Focus, Notice } from "../../generated/engine";

export type Method = Exclude<keyof Engine, "free" | "setFile" | "setFocus" | symbol>;

export interface Request {
  method: Method;
  args: unknown[];
  /** The files that differ from what the worker has. One with no bytes was removed. */
  files: [path: string, bytes: Uint8Array | undefined][];
  /** Left out if it is as before. */
  focus?: Focus;
  stopSignal?: string;
}

export type Message =
  { kind: "start"; module: WebAssembly.Module } | { kind: "request"; request: Request } | { kind: "stop" };

export type Reply =
  | { kind: "progress"; share: number }
  | { kind: "value"; value: unknown }
  | { kind: "refused"; notices: Notice[] }
  /** The worker is of no further use. */
  | { kind: "crashed"; cause: string };
