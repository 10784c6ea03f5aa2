// Turns what the user drops, chooses or pastes into work.
import type { ProjectFile } from "../../generated/engine";
import { actionEngine } from "../engine/client";
import { Failure } from "../engine/failure";
import { withLikelierOutput } from "../readings/outputs";
import { CONFIG, EMPTY_PROJECT, newId, type Work } from "../work/model";
import { act, edited, startWork } from "../work/state";
import { chosenTab, type Tab } from "../work/view";

export const MOST_MEGABYTES = 50;
const MOST_BYTES = MOST_MEGABYTES * 1_000_000;
const CLUTTER = /(^|\/)(\.git|node_modules|target|__MACOSX|\.DS_Store)(\/|$)/;

export interface GivenFile {
  /** From the folder that was given, if there was one. */
  path: string;
  file: File;
}

export const isClutter = (path: string): boolean => CLUTTER.test(path);

export const looseFiles = (files: FileList | null): GivenFile[] =>
  [...(files ?? [])].map((file) => ({ path: file.webkitRelativePath || file.name, file }));

function tooLarge(name: string): Failure {
  return Failure.saying(
    `${name} is over the workbench's limit of ${MOST_MEGABYTES} MB. Open a part of it, or use the theorycheck command`,
  );
}

export async function bytesOf(file: File): Promise<Uint8Array> {
  if (file.size > MOST_BYTES) throw tooLarge(file.name);
  return new Uint8Array(await file.arrayBuffer());
}

function emptyWork(title: string, notes: string[] = []): Work {
  return { ...EMPTY_PROJECT, id: newId(), title, notes };
}

function show(opened: Work, tab: Tab): void {
  chosenTab.value = tab;
  startWork(opened);
}

/** `note` is for made-up readings, and says so. */
export async function openSheet(file: ProjectFile, title: string, note?: string): Promise<void> {
  const started = await edited(emptyWork(title, note ? [note] : []), { kind: "start", file, isMadeUp: !!note });
  const setup = started.setup && withLikelierOutput(started.setup);
  show(setup ? await edited(started, { kind: "setUp", setup, afresh: false }) : started, "Readings");
}

export async function openProject(title: string, given: ProjectFile[], notes: string[] = []): Promise<void> {
  const folder = projectFolder(given.map(({ path }) => path));
  const inFolder = given.filter(({ path }) => path.startsWith(folder) && !isClutter(path.slice(folder.length)));
  const files = new Map(inFolder.map(({ path, bytes }) => [path.slice(folder.length), bytes]));
  const unopened = { ...emptyWork(title, notes), files };
  // A config with a mistake still opens, so that it can be mended here.
  show(await edited(unopened, { kind: "open" }).catch(() => unopened), "Formula");
}

/** The shallowest folder that holds a config, with its last slash. */
function projectFolder(paths: string[]): string {
  const configs = paths.filter((path) => `/${path}`.endsWith(`/${CONFIG}`));
  const [shallowest] = configs.sort((first, second) => first.split("/").length - second.split("/").length);
  if (shallowest === undefined) {
    throw Failure.saying(
      `this is not a project, since it has no ${CONFIG}. To start from readings, open just one file`,
    );
  }
  return shallowest.slice(0, -CONFIG.length);
}

async function openOne(file: File): Promise<void> {
  const bytes = await bytesOf(file);
  if (!file.name.toLowerCase().endsWith(".zip")) return openSheet({ path: file.name, bytes }, file.name);
  const archive = await actionEngine.call(EMPTY_PROJECT, "unzip", [bytes, MOST_BYTES]);
  if (!archive) throw tooLarge(`once it is unpacked, ${file.name}`);
  return openProject(file.name, archive.files);
}

async function openFolder(given: GivenFile[]): Promise<void> {
  const folder = projectFolder(given.map(({ path }) => path));
  const wanted = given.filter(({ path }) => path.startsWith(folder) && !isClutter(path.slice(folder.length)));
  if (wanted.reduce((sum, { file }) => sum + file.size, 0) > MOST_BYTES) throw tooLarge("this folder");
  const files = await Promise.all(wanted.map(async ({ path, file }) => ({ path, bytes: await bytesOf(file) })));
  return openProject(folder.split("/").at(-2) ?? "project", files);
}

export function openFiles(given: GivenFile[] | Promise<GivenFile[]>): void {
  void act(async () => {
    const files = await given;
    const [first] = files;
    if (!first) return;
    await (files.length === 1 && !first.path.includes("/") ? openOne(first.file) : openFolder(files));
  });
}

/** The engine tells a table from a log by its text, but it knows JSON only by its extension. */
export function openPastedText(text: string): void {
  const name = /^\s*(\[\s*)?\{\s*"/.test(text) ? "readings.json" : "readings";
  void act(async () => openSheet({ path: name, bytes: await bytesOf(new File([text], name)) }, "Pasted readings"));
}
