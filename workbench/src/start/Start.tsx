// The first screen.
import { useEffect, useState } from "preact/hooks";
import { FileButton } from "../parts/controls";
import { act } from "../work/state";
import { deleteWork, listWorks, type StoredWork } from "../work/storage";
import { EXAMPLES } from "./examples";
import { looseFiles, MOST_MEGABYTES, openFiles, openPastedText } from "./opening";

export function Start() {
  return (
    <main class="start">
      <h1>Find the formula behind your game's numbers</h1>
      <p class="lead">
        Bring a sheet of what you saw in the game. You get a plot, a search for the exact formula, and a calculator to
        share.
      </p>
      <section class="drop">
        <h2>Drop your sheet here</h2>
        <p class="quiet">Excel, OpenDocument, CSV, JSON, a wiki table or a battle log, up to {MOST_MEGABYTES} MB.</p>
        <div class="row">
          <FileButton isMain onFiles={(files) => openFiles(looseFiles(files))}>
            Choose a file
          </FileButton>
        </div>
        <PasteBox />
      </section>
      <SavedWorks />
      <h2>Or try an example</h2>
      <div class="cards">
        {EXAMPLES.map((example) => (
          <button key={example.title} class="card" onClick={() => void act(() => example.open())}>
            <b>{example.title}</b>
            <span class="quiet">{example.description}</span>
          </button>
        ))}
      </div>
      <div class="row">
        <span>Have a theorycheck project?</span>
        <FileButton accept=".zip" onFiles={(files) => openFiles(looseFiles(files))}>
          Open its zip
        </FileButton>
        <FileButton takesFolder onFiles={(files) => openFiles(looseFiles(files))}>
          Open its folder
        </FileButton>
      </div>
      <p class="quiet">
        Everything happens in this browser. Your readings are not sent anywhere, and it works offline.
      </p>
    </main>
  );
}

function PasteBox() {
  const [text, setText] = useState("");
  return (
    <>
      <label>
        Or copy the cells, with their headings, and paste them here
        <textarea
          rows={3}
          placeholder={"attack, armour, damage\n120, 30, 92\n151, 5, 143"}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </label>
      {text.trim() && (
        <div class="row">
          <button onClick={() => openPastedText(text)}>Use these readings</button>
        </div>
      )}
    </>
  );
}

function SavedWorks() {
  const [works, setWorks] = useState<StoredWork[]>([]);
  // A browser that keeps nothing has nothing to list. The user is told of that when saving fails.
  const refresh = (): void => void listWorks().then(setWorks, () => undefined);
  useEffect(refresh, []);
  const remove = ({ id, title }: StoredWork): void => {
    if (confirm(`Delete “${title}” from this browser? This cannot be undone.`))
      void act(() => deleteWork(id)).then(refresh);
  };
  if (works.length === 0) return null;
  return (
    <>
      <h2>Go on with your work</h2>
      <ul class="saved">
        {works.map((stored) => (
          <li key={stored.id}>
            <a href={`#work=${stored.id}`}>{stored.title}</a>
            <span class="quiet">
              {new Date(stored.savedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}
            </span>
            <button class="link" aria-label={`Delete ${stored.title}`} onClick={() => remove(stored)}>
              Delete
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}
