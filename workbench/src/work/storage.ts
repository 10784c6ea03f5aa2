// Keeps work in the browser's IndexedDB. docs/workbench.md describes the format.
import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import { Failure } from "../engine/failure";
import { newId, type Work } from "./model";

const FORMAT = 1;

export interface StoredWork extends Omit<Work, "files"> {
  format: number;
  savedAt: number;
  /** Changes at every save, so that one tab can tell that another has saved. */
  revision: string;
}

interface Schema extends DBSchema {
  works: { key: string; value: StoredWork };
  files: { key: [work: string, path: string]; value: Uint8Array };
}

let opening: Promise<IDBPDatabase<Schema>> | undefined;

function database(): Promise<IDBPDatabase<Schema>> {
  return (opening ??= openDB<Schema>("theorycheck-workbench", 1, {
    upgrade(database) {
      database.createObjectStore("works", { keyPath: "id" });
      database.createObjectStore("files");
    },
  }));
}

/** An array sorts after every text. */
const filesOf = (id: string): IDBKeyRange => IDBKeyRange.bound([id], [id, []]);

/** For each work, what this tab last loaded or saved. */
const known = new Map<string, { files: Work["files"]; revision: string }>();

/** The latest first. */
export async function listWorks(): Promise<StoredWork[]> {
  const works = await (await database()).getAll("works");
  return works.sort((first, second) => second.savedAt - first.savedAt);
}

export async function loadWork(id: string): Promise<Work> {
  const transaction = (await database()).transaction(["works", "files"]);
  const [stored, keys, contents] = await Promise.all([
    transaction.objectStore("works").get(id),
    transaction.objectStore("files").getAllKeys(filesOf(id)),
    transaction.objectStore("files").getAll(filesOf(id)),
  ]);
  if (!stored) throw Failure.saying("that work is not in this browser. To share work, send its project as a zip file");
  if (stored.format > FORMAT) throw Failure.saying("that work was saved by a newer workbench, so open it there");
  const files = new Map(keys.map(([, path], index) => [path, contents[index] ?? new Uint8Array()]));
  known.set(id, { files, revision: stored.revision });
  const { title, notes, suite, version, setup } = stored;
  return { id, title, notes, suite, version, setup, files };
}

/** Returns false, and saves nothing, if another tab has changed the work since this one last saw it. */
export async function saveWork({ files, ...work }: Work): Promise<boolean> {
  const transaction = (await database()).transaction(["works", "files"], "readwrite");
  const stored = await transaction.objectStore("works").get(work.id);
  if (stored && stored.revision !== known.get(work.id)?.revision) return false;

  const before: Work["files"] = (stored && known.get(work.id)?.files) ?? new Map();
  const revision = newId();
  const store = transaction.objectStore("files");
  const removed = [...before.keys()].filter((path) => !files.has(path));
  const written = [...files].filter(([path, bytes]) => before.get(path) !== bytes);
  await Promise.all([
    ...removed.map((path) => store.delete([work.id, path])),
    ...written.map(([path, bytes]) => store.put(bytes, [work.id, path])),
    transaction.objectStore("works").put({ ...work, format: FORMAT, savedAt: Date.now(), revision }),
    transaction.done,
  ]);
  known.set(work.id, { files, revision });
  return true;
}

export async function deleteWork(id: string): Promise<void> {
  const transaction = (await database()).transaction(["works", "files"], "readwrite");
  await Promise.all([
    transaction.objectStore("works").delete(id),
    transaction.objectStore("files").delete(filesOf(id)),
    transaction.done,
  ]);
}
