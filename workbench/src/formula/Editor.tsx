// Edits one file of the work. It has no history of its own, since Undo covers the whole work.
import { acceptCompletion, autocompletion, completionStatus, selectedCompletion } from "@codemirror/autocomplete";
import { defaultKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { Prec, StateEffect, type Text, Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Notice } from "../../generated/engine";
import { vocabulary } from "../work/answers";
import { fileName } from "../work/model";
import { formulaLanguage } from "./language";

interface EditorProps {
  path: string;
  text: string;
  /** `undefined` while they are about an earlier text. */
  notices: Notice[] | undefined;
  onEdit: (text: string) => void;
}

export function Editor({ path, text, notices, onEdit }: EditorProps) {
  const holder = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView | undefined>(undefined);
  const latestOnEdit = useRef(onEdit);
  latestOnEdit.current = onEdit;

  useLayoutEffect(() => {
    const editor = newEditor(path, text, (edited) => latestOnEdit.current(edited));
    holder.current?.append(editor.dom);
    view.current = editor;
    return () => editor.destroy();
  }, [path]);
  useLayoutEffect(() => view.current && showText(view.current, text), [text]);
  useLayoutEffect(() => {
    if (!view.current || !notices) return;
    const { state } = view.current;
    const inFile = notices.filter((notice) => notice.file === path);
    view.current.dispatch(
      setDiagnostics(
        state,
        inFile.flatMap((notice) => diagnosticOf(notice, state.doc)),
      ),
    );
  }, [path, notices]);
  return <div class="editor" ref={holder} />;
}

function newEditor(path: string, text: string, onEdit: (text: string) => void): EditorView {
  const editor = new EditorView({
    doc: text,
    extensions: [
      lineNumbers(),
      bracketMatching(),
      Prec.highest(
        keymap.of([
          { key: "Enter", run: endLineAfterWholeName },
          { key: "Tab", run: acceptCompletion },
        ]),
      ),
      autocompletion({ icons: false }),
      keymap.of(defaultKeymap),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": fileName(path) }),
      EditorView.updateListener.of((update) => {
        const isByUser = update.transactions.some((transaction) => !transaction.annotation(Transaction.remote));
        if (update.docChanged && isByUser) onEdit(update.state.doc.toString());
      }),
    ],
  });
  if (path.endsWith(".formula")) {
    const addLanguage = (words: Awaited<typeof vocabulary>) =>
      editor.dispatch({ effects: StateEffect.appendConfig.of(formulaLanguage(words)) });
    // If the engine cannot start, the grades say so.
    vocabulary.then(addLanguage, () => undefined);
  }
  return editor;
}

/** Enter would otherwise only "complete" a name that is typed in full, and the next line would run into it. */
function endLineAfterWholeName(editor: EditorView): boolean {
  const { state } = editor;
  const label = completionStatus(state) === "active" ? selectedCompletion(state)?.label : undefined;
  if (label === undefined || !state.sliceDoc(0, state.selection.main.head).endsWith(label)) return false;
  editor.dispatch(state.replaceSelection("\n"), { scrollIntoView: true });
  return true;
}

/** Replaces only the part that differs, and puts the cursor there, as an undo should. */
function showText(editor: EditorView, text: string): void {
  const before = editor.state.doc.toString();
  const after = editor.state.toText(text).toString();
  if (before === after) return;
  const shorter = Math.min(before.length, after.length);
  let sameAtStart = 0;
  while (sameAtStart < shorter && before[sameAtStart] === after[sameAtStart]) sameAtStart++;
  let sameAtEnd = 0;
  while (sameAtEnd < shorter - sameAtStart && before.at(-1 - sameAtEnd) === after.at(-1 - sameAtEnd)) sameAtEnd++;
  editor.dispatch({
    changes: {
      from: sameAtStart,
      to: before.length - sameAtEnd,
      insert: after.slice(sameAtStart, after.length - sameAtEnd),
    },
    selection: { anchor: after.length - sameAtEnd },
    annotations: Transaction.remote.of(true),
  });
}

function diagnosticOf({ line: number, marked, message, isWarning }: Notice, doc: Text): Diagnostic[] {
  if (number === undefined || number > doc.lines) return [];
  const line = doc.line(number);
  const [text, before] = marked ?? [line.text, ""];
  const from = Math.min(line.to, line.from + Math.max(0, line.text.indexOf(before + text)) + before.length);
  return [{ from, to: Math.min(line.to, from + text.length), severity: isWarning ? "warning" : "error", message }];
}
