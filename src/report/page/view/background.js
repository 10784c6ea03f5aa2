// Asking a web worker to do a job. Each part of the page has a worker of its own, and only its latest question counts.
import { runnableVersions } from "./model.js";

/** @typedef {typeof import("../worker/jobs.js").JOBS} Jobs */

const WORKER_SCRIPT = new Blob([document.getElementById("worker")?.textContent ?? ""], { type: "text/javascript" });
const WORKER_ADDRESS = URL.createObjectURL(WORKER_SCRIPT);

export class Background {
  /** @type {Set<Background>} */
  static #running = new Set();
  /** It starts with the first question. @type {Worker | undefined} */
  #worker;
  #isBusy = false;
  /** What the worker needs to know of the suite, which goes with every question. */
  #subject;

  /** @param {import("./model.js").Suite} suite */
  constructor(suite) {
    const versions = runnableVersions(suite).map(({ calculator, lookups }) => ({ calculator, lookups }));
    this.#subject = { inputs: suite.inputs, outputs: suite.outputs, times: suite.times, versions };
  }

  static stopAll() {
    for (const background of Background.#running) background.#stop();
  }

  /** Drops the question in hand, if there is one. Its promise is then never settled. */
  cancel() {
    if (this.#isBusy) this.#stop();
  }

  #stop() {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#isBusy = false;
    Background.#running.delete(this);
  }

  /**
   * @template {keyof Jobs} Job
   * @param {Job} job @param {Parameters<Jobs[Job]>[1]} question @returns {Promise<ReturnType<Jobs[Job]>>}
   */
  ask(job, question) {
    this.cancel();
    this.#worker ??= new Worker(WORKER_ADDRESS);
    const worker = this.#worker;
    Background.#running.add(this);
    this.#isBusy = true;
    return new Promise((resolve, reject) => {
      worker.onerror = () => reject(new Error("this browser cannot run the calculator"));
      worker.onmessage = ({ data }) => {
        const wasStopped = worker !== this.#worker;
        if (wasStopped) return;
        this.#isBusy = false;
        if ("error" in data) reject(new Error(data.error));
        else resolve(data.answer);
      };
      worker.postMessage({ job, question, ...this.#subject });
    });
  }
}
