// Asking the worker. Each part of the page has one of its own, and only its latest question counts.
import { runnable } from "./model.js";

/** @typedef {typeof import("../worker/jobs.js").JOBS} Jobs */

const WORKER_ADDRESS = URL.createObjectURL(new Blob([document.getElementById("worker")?.textContent ?? ""], { type: "text/javascript" }));

export class Background {
  /** @type {Set<Background>} */
  static started = new Set();
  /** @type {Worker | undefined} */
  #worker;
  #isBusy = false;

  /** @param {import("./model.js").Suite} suite */
  constructor(suite) {
    const versions = runnable(suite).map(({ calculator, lookups }) => ({ calculator, lookups }));
    this.subject = { inputs: suite.inputs, outputs: suite.outputs, times: suite.times, versions };
  }

  /** Drops the question in hand, which is then never answered. */
  cancel() {
    if (this.#isBusy) this.stop();
  }

  stop() {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#isBusy = false;
    Background.started.delete(this);
  }

  /** @template {keyof Jobs} Job @param {Job} job @param {Parameters<Jobs[Job]>[1]} question @returns {Promise<ReturnType<Jobs[Job]>>} */
  ask(job, question) {
    this.cancel();
    const worker = (this.#worker ??= new Worker(WORKER_ADDRESS));
    Background.started.add(this);
    this.#isBusy = true;
    return new Promise((resolve, reject) => {
      worker.onerror = () => reject(new Error("this browser cannot run the calculator"));
      worker.onmessage = ({ data }) => {
        if (worker !== this.#worker) return;
        this.#isBusy = false;
        if ("error" in data) reject(new Error(data.error));
        else resolve(data.answer);
      };
      worker.postMessage({ job, question, ...this.subject });
    });
  }
}

/** Shows that an element waits for some work, and what went wrong if it fails. @param {HTMLElement} element @param {Promise<import("./dom.js").Child[]>} work @returns {Promise<void>} */
export async function fillWhenDone(element, work) {
  element.ariaBusy = "true";
  const children = await work.catch((error) => [Object.assign(document.createElement("p"), { className: "failed", textContent: error.message })]);
  element.replaceChildren(...children.filter((child) => !!child).map((child) => /** @type {Node | string} */ (child)));
  element.ariaBusy = "false";
}
