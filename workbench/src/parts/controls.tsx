// Boxes, menus and buttons.
import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";

interface FileButtonProps {
  onFiles: (files: FileList | null) => void;
  isMain?: boolean;
  accept?: string;
  takesFolder?: boolean;
  children: ComponentChildren;
}

export function FileButton({ onFiles, isMain, accept, takesFolder, children }: FileButtonProps) {
  const input = useRef<HTMLInputElement>(null);
  const choose = (): void => {
    if (!input.current) return;
    // The same file may be chosen again, after it was changed.
    input.current.value = "";
    input.current.webkitdirectory = takesFolder ?? false;
    input.current.click();
  };
  return (
    <>
      <button class={isMain ? "main" : ""} onClick={choose}>
        {children}
      </button>
      <input ref={input} type="file" accept={accept} hidden onChange={(event) => onFiles(event.currentTarget.files)} />
    </>
  );
}

interface MenuProps<Value extends string> {
  label: string;
  value: Value;
  options: [value: Value, text: string][];
  onChoose: (value: Value) => void;
}

export function Menu<Value extends string>({ label, value, options, onChoose }: MenuProps<Value>) {
  return (
    <label>
      <span>{label}</span>
      <select aria-label={label} value={value} onChange={(event) => onChoose(event.currentTarget.value as Value)}>
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

interface TextBoxProps {
  label: string;
  hidesLabel?: boolean;
  value: string;
  placeholder?: string;
  /** Is called when the user presses Enter or leaves the box. The box then goes back to showing `value`. */
  onCommit: (text: string) => Promise<unknown>;
}

export function TextBox({ label, hidesLabel, value, placeholder, onCommit }: TextBoxProps) {
  const [typed, setTyped] = useState<string>();
  return (
    <label>
      {!hidesLabel && label}
      <input
        aria-label={label}
        value={typed ?? value}
        placeholder={placeholder}
        spellcheck={false}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onChange={(event) => void onCommit(event.currentTarget.value).then(() => setTyped(undefined))}
      />
    </label>
  );
}

export function Tick({ label, isOn, onToggle }: { label: string; isOn: boolean; onToggle: (isOn: boolean) => void }) {
  return (
    <label class="flag">
      <input type="checkbox" checked={isOn} onChange={(event) => onToggle(event.currentTarget.checked)} />
      {label}
    </label>
  );
}

/** What it holds is made only while it is open, so that a closed one asks the engine nothing. */
export function Disclosure(props: { title: string; startsOpen?: boolean; children: ComponentChildren }) {
  const [isOpen, setIsOpen] = useState(props.startsOpen ?? false);
  return (
    <details open={isOpen} onToggle={(event) => setIsOpen(event.currentTarget.open)}>
      <summary>{props.title}</summary>
      {isOpen && props.children}
    </details>
  );
}
