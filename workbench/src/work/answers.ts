// The engine's answers about the open work, kept up to date as that changes.
import { effect, type ReadonlySignal, signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import type { Engine, Notice } from "../../generated/engine";
import { type EngineClient, liveEngine } from "../engine/client";
import { noticesOf } from "../engine/failure";
import type { Method } from "../engine/protocol";
import { EMPTY_PROJECT, type Work } from "./model";
import { work } from "./state";

export interface Answer<T> {
  value?: T;
  /** Why there is no value. */
  notices: Notice[];
  /** Whether a newer answer is on its way. */
  isStale: boolean;
}

const NO_ANSWER_YET = { notices: [], isStale: true };

/** Returns a function that withdraws the question. */
function ask<Name extends Method>(
  engine: EngineClient,
  about: Work,
  method: Name,
  args: Parameters<Engine[Name]>,
  deliver: (answer: Answer<ReturnType<Engine[Name]>>) => void,
): () => void {
  const asking = new AbortController();
  void engine
    .call(about, method, args, { signal: asking.signal })
    .then(
      (value) => ({ value, notices: [] }),
      (thrown: unknown) => ({ notices: noticesOf(thrown) }),
    )
    .then((answer) => asking.signal.aborted || deliver({ ...answer, isStale: false }));
  return () => asking.abort();
}

function follow<Name extends "grades" | "outline">(method: Name): ReadonlySignal<Answer<ReturnType<Engine[Name]>>> {
  const answer = signal<Answer<ReturnType<Engine[Name]>>>(NO_ANSWER_YET);
  let workId: string | undefined;
  effect(() => {
    const current = work.value;
    answer.value = current?.id === workId ? { ...answer.peek(), isStale: true } : NO_ANSWER_YET;
    workId = current?.id;
    const noArguments = [] as Parameters<Engine[Name]>;
    return current && ask(liveEngine, current, method, noArguments, (latest) => (answer.value = latest));
  });
  return answer;
}

// These are asked at once, so they come before anything that a view asks.
export const outline = follow("outline");
export const grades = follow("grades");

export const vocabulary = liveEngine.call(EMPTY_PROJECT, "vocabulary", []);

export function useAnswer<Name extends Method>(
  engine: EngineClient,
  about: Work,
  method: Name,
  ...args: Parameters<Engine[Name]>
): Answer<ReturnType<Engine[Name]>> {
  const question = JSON.stringify(args);
  const [last, setLast] = useState<{ about?: Work; question?: string; answer: Answer<ReturnType<Engine[Name]>> }>({
    answer: NO_ANSWER_YET,
  });
  useEffect(
    () => ask(engine, about, method, args, (answer) => setLast({ about, question, answer })),
    [about, question],
  );
  return { ...last.answer, isStale: last.about !== about || last.question !== question };
}
