// The open work, with its history of edits. Every change is saved at once.
import { batch, signal } from "@preact/signals";
import type { Edit, Notice } from "../../generated/engine";
import { actionEngine } from "../engine/client";
import { noticesOf, warning } from "../engine/failure";
import { newId, withChanges, type Work } from "./model";
import { saveWork } from "./storage";

const MOST_UNDO_STEPS = 200;
/** Keystrokes that are closer together than this are undone together. */
const MILLISECONDS_OF_A_PAUSE = 800;

export const work = signal<Work | undefined>(undefined);
export const past = signal<Work[]>([]);
export const future = signal<Work[]>([]);
export const saving = signal<"saved" | "saving" | "failed">("saved");
/** What went wrong with the user's last action. */
export const alerts = signal<Notice[]>([]);
/** How many of the user's actions are still being carried out. */
export const pendingActions = signal(0);

let lastKeystroke = 0;
let lastSave = Promise.resolve();
let lastAction = Promise.resolve();

export function showWork(opened: Work | undefined): void {
  batch(() => {
    work.value = opened;
    past.value = [];
    future.value = [];
    saving.value = "saved";
  });
}

export function startWork(started: Work): void {
  showWork(started);
  history.pushState(null, "", `#work=${started.id}`);
  save(started);
}

export function change(changed: Work, { isKeystroke = false } = {}): void {
  const continuesTyping = isKeystroke && Date.now() - lastKeystroke < MILLISECONDS_OF_A_PAUSE;
  batch(() => {
    if (work.value && !continuesTyping) past.value = [...past.value, work.value].slice(-MOST_UNDO_STEPS);
    future.value = [];
    replaceWork(changed);
  });
  if (isKeystroke) lastKeystroke = Date.now();
}

/** Looking at another version is no edit, so it cannot be undone. */
export function replaceWork(replacement: Work): void {
  lastKeystroke = 0;
  // A step of the history may be from before the work was saved as a copy.
  work.value = { ...replacement, id: work.value?.id ?? replacement.id };
  save(work.value);
}

export const undo = (): void => step(past, future);
export const redo = (): void => step(future, past);

function step(from: typeof past, to: typeof past): void {
  const current = work.value;
  const next = from.value.at(-1);
  if (!current || !next) return;
  batch(() => {
    from.value = from.value.slice(0, -1);
    to.value = [...to.value, current];
    replaceWork(next);
  });
}

function save(changed: Work): void {
  saving.value = "saving";
  lastSave = lastSave.then(async () => {
    const isOvertaken = (): boolean => work.value?.id === changed.id && work.value !== changed;
    if (isOvertaken()) return;
    try {
      if (!(await saveWork(changed))) saveAsCopy(changed);
      else if (!isOvertaken()) saving.value = "saved";
    } catch {
      saving.value = "failed";
    }
  });
}

function saveAsCopy(changed: Work): void {
  const isOpen = work.value?.id === changed.id;
  const latest = isOpen && work.value ? work.value : changed;
  const copy = { ...latest, id: newId(), title: `${latest.title} (copy)` };
  if (isOpen) {
    work.value = copy;
    history.replaceState(null, "", `#work=${copy.id}`);
  }
  alerts.value = [warning("Another tab has changed this work too, so yours is now saved as a copy.")];
  save(copy);
}

/** Runs the user's actions in order, so that each sees the result of the one before. Gives whether it worked. */
export function act(action: () => Promise<void>): Promise<boolean> {
  pendingActions.value++;
  const result = lastAction.then(async () => {
    try {
      alerts.value = [];
      await action();
      return true;
    } catch (thrown) {
      alerts.value = noticesOf(thrown);
      return false;
    } finally {
      pendingActions.value--;
    }
  });
  lastAction = result.then(() => undefined);
  return result;
}

export const workAfterActions = (): Promise<Work | undefined> => lastAction.then(() => work.value);

export async function edited<T extends Work>(before: T, edit: Edit): Promise<T> {
  return withChanges(before, await actionEngine.call(before, "edit", [edit]));
}

/** Has the engine make an edit to the open work. */
export function edit(describe: Edit | ((current: Work) => Edit)): Promise<boolean> {
  return act(async () => {
    const before = work.value;
    if (!before) return;
    const changes = await actionEngine.call(before, "edit", [
      typeof describe === "function" ? describe(before) : describe,
    ]);
    if (work.value?.id !== before.id) return;
    change(withChanges(work.value, changes));
    alerts.value = changes.notes.map(warning);
  });
}
