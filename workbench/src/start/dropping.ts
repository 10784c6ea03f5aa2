// Lets the user drop or paste anywhere in the window.
import { signal } from "@preact/signals";
import { work } from "../work/state";
import { type GivenFile, isClutter, looseFiles, openFiles, openPastedText } from "./opening";

export const isDraggingFile = signal(false);

async function filesIn(entry: FileSystemEntry): Promise<GivenFile[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: GivenFile[] = [];
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return files;
    for (const inner of entries.filter(({ name }) => !isClutter(name))) files.push(...(await filesIn(inner)));
  }
}

function droppedFiles(dropped: DataTransfer): GivenFile[] | Promise<GivenFile[]> {
  const entries = [...dropped.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return looseFiles(dropped.files);
  return Promise.all(entries.map(filesIn)).then((found) => found.flat());
}

const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") ?? false;

export function listenForFiles(): void {
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    isDraggingFile.value = true;
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) isDraggingFile.value = false;
  });
  const onDrop = (event: DragEvent): void => {
    if (!event.dataTransfer || !hasFiles(event)) return;
    event.preventDefault();
    // The editor would insert the file's text.
    event.stopPropagation();
    isDraggingFile.value = false;
    openFiles(droppedFiles(event.dataTransfer));
  };
  addEventListener("drop", onDrop, { capture: true });
  addEventListener("paste", (event) => {
    if (work.value || !event.clipboardData) return;
    // A spreadsheet also puts a picture of the cells on the clipboard, so text comes first.
    const text = event.clipboardData.getData("text/plain");
    if (text.trim().includes("\n")) openPastedText(text);
    else if (event.clipboardData.files.length > 0) openFiles(looseFiles(event.clipboardData.files));
    else return;
    event.preventDefault();
  });
}
