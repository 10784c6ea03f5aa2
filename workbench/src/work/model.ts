// What the user is working on. It never changes: an edit makes a new one, which shares the files that stay the same.
import type { Changes, Focus } from "../../generated/engine";

export const CONFIG = "validate.toml";

export interface Project extends Focus {
  /** By path from the project's folder. */
  readonly files: ReadonlyMap<string, Uint8Array>;
}

export interface Work extends Project {
  readonly id: string;
  readonly title: string;
  /** What to know about where it came from. */
  readonly notes: string[];
}

export const EMPTY_PROJECT: Project = { files: new Map(), suite: "", version: "", setup: undefined };

export const newId = (): string => crypto.getRandomValues(new Uint32Array(2)).join("");

export const fileName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export const asBytes = (text: string): Uint8Array => new TextEncoder().encode(text);

export const textOf = (project: Project, path: string): string => new TextDecoder().decode(project.files.get(path));

export function withFile<T extends Project>(project: T, path: string, bytes: Uint8Array): T {
  return { ...project, files: new Map(project.files).set(path, bytes) };
}

export function withChanges<T extends Project>(project: T, { written, removed, suite, version, setup }: Changes): T {
  const files = new Map(project.files);
  for (const path of removed) files.delete(path);
  for (const { path, bytes } of written) files.set(path, bytes);
  return { ...project, suite, version, setup, files };
}

/** Whether both would give a search the same readings. */
export function haveSameReadings(first: Project, second: Project): boolean {
  const readings = ({ files }: Project) => [...files].filter(([path]) => path.startsWith("fixtures/"));
  const config = (project: Project) => textOf(project, CONFIG).replace(/^current = .*$/gm, "");
  return (
    first.suite === second.suite &&
    config(first) === config(second) &&
    readings(first).length === readings(second).length &&
    readings(first).every(([path, bytes]) => second.files.get(path) === bytes)
  );
}
