// Calls the engine in a worker, one request at a time.
import type { Engine } from "../../generated/engine";
import { EMPTY_PROJECT, type Project } from "../work/model";
import { Failure } from "./failure";
import { engineModule } from "./module";
import type { Message, Method, Reply, Request } from "./protocol";
import { raiseStopSignal } from "./stop-signal";
import EngineWorker from "./worker?worker&inline";

/** An answer that is no longer wanted gets this long to come, since a new worker must be sent every file again. */
const MILLISECONDS_OF_PATIENCE = 700;

export interface CallOptions {
  signal?: AbortSignal;
  stopSignal?: string;
  onProgress?: (share: number) => void;
}

class EngineClient {
  private worker: Worker | undefined;
  /** What the worker has been sent so far. */
  private sent = EMPTY_PROJECT;
  private lastCall: Promise<unknown> = Promise.resolve();

  /** Ends the request that is running, if there is one. */
  cancel: (() => void) | undefined;

  call<Name extends Method>(
    project: Project,
    method: Name,
    args: Parameters<Engine[Name]>,
    options: CallOptions = {},
  ): Promise<ReturnType<Engine[Name]>> {
    const result = this.lastCall.then(async () => {
      const worker = await this.startedWorker();
      options.signal?.throwIfAborted();
      const request = { method, args, stopSignal: options.stopSignal, ...differences(this.sent, project) };
      this.sent = project;
      return (await this.send(worker, request, options)) as ReturnType<Engine[Name]>;
    });
    this.lastCall = result.catch(() => undefined);
    return result;
  }

  /** The search ends soon, with the best that it has found. */
  stopSearch(stopSignal: string): void {
    raiseStopSignal(stopSignal);
    this.worker?.postMessage({ kind: "stop" } satisfies Message);
  }

  private async startedWorker(): Promise<Worker> {
    const module = await engineModule.catch((error: unknown) => {
      throw Failure.saying(`this browser cannot run the workbench; try a newer one (${String(error)})`);
    });
    if (!this.worker) {
      this.worker = new EngineWorker();
      this.worker.postMessage({ kind: "start", module } satisfies Message);
      this.sent = EMPTY_PROJECT;
    }
    return this.worker;
  }

  private send(worker: Worker, request: Request, { signal, onProgress }: CallOptions): Promise<unknown> {
    let timer: number | undefined;
    const answered = new AbortController();
    const answer = new Promise((resolve, reject) => {
      const giveUp = (failure: Failure): void => {
        worker.terminate();
        this.worker = undefined;
        reject(failure);
      };
      const cancel = (): void => giveUp(Failure.saying("this was cancelled"));
      const abandonSoon = (): void => void (timer = window.setTimeout(cancel, MILLISECONDS_OF_PATIENCE));
      this.cancel = cancel;
      signal?.addEventListener("abort", abandonSoon, { signal: answered.signal });
      worker.onerror = (event) => giveUp(crash(event.message));
      worker.onmessage = ({ data: reply }: MessageEvent<Reply>) => {
        if (reply.kind === "progress") onProgress?.(reply.share);
        else if (reply.kind === "value") resolve(reply.value);
        else if (reply.kind === "refused") reject(new Failure(reply.notices));
        else giveUp(crash(reply.cause));
      };
      worker.postMessage({ kind: "request", request } satisfies Message);
    });
    return answer.finally(() => {
      this.cancel = undefined;
      answered.abort();
      clearTimeout(timer);
    });
  }
}

function crash(cause: string): Failure {
  return Failure.saying(
    `the engine had to stop (${cause}). Your work is safe, but this file or formula may be too much for the browser`,
  );
}

function differences(before: Project, after: Project): Pick<Request, "files" | "focus"> {
  const paths = new Set([...before.files.keys(), ...after.files.keys()]);
  const changed = [...paths].filter((path) => before.files.get(path) !== after.files.get(path));
  const { suite, version, setup } = after;
  const hasSameFocus = before.suite === suite && before.version === version && before.setup === setup;
  return {
    files: changed.map((path) => [path, after.files.get(path)]),
    focus: hasSameFocus ? undefined : { suite, version, setup },
  };
}

/** For what follows each keystroke: grades, the table and the plot. */
export const liveEngine = new EngineClient();
/** For reports, which may take seconds. */
export const reportEngine = new EngineClient();
export const searchEngine = new EngineClient();
/** For what the user asked for and is waiting on, so that a slow formula cannot hold it up. */
export const actionEngine = new EngineClient();
export type { EngineClient };
