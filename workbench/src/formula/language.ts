// Colours and completions for the formula language. The engine supplies its words.
import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { HighlightStyle, StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import type { Vocabulary } from "../../generated/engine";
import { outline } from "../work/answers";

const NAME = /[\p{L}_][\p{L}\p{N}\p{M}_]*/u;
const DEFINITION = new RegExp(
  `(?:^|;)\\s*(?:(?:param|table|unknown)\\s+)?(${NAME.source})\\s*(?:=|\\(.*\\)\\s*=|in\\b)`,
  "gmu",
);

const colours = HighlightStyle.define([
  { tag: tags.comment, class: "token-comment" },
  { tag: tags.keyword, class: "token-keyword" },
  { tag: [tags.number, tags.string], class: "token-value" },
  { tag: tags.standard(tags.variableName), class: "token-function" },
]);

function tokenAt(stream: StringStream, { keywords, functions }: Vocabulary): string | null {
  if (stream.match(/^#.*/)) return "comment";
  if (stream.match(/^"(\\.|[^"\\])*"?|^'[^']*'?/)) return "string";
  if (stream.match(/^\d\w*(\.\d+)?/)) return "number";
  if (stream.match(new RegExp(`^${NAME.source}`, "u"))) {
    if (keywords.includes(stream.current())) return "keyword";
    const isBuiltin = stream.peek() === "(" && functions.some(({ name }) => name === stream.current());
    return isBuiltin ? "variableName.standard" : null;
  }
  stream.next();
  return null;
}

function complete(context: CompletionContext, { keywords, functions }: Vocabulary): CompletionResult | null {
  const word = context.matchBefore(/[\p{L}\p{N}\p{M}_]+/u);
  const isInCommentOrText = context.matchBefore(/#.*|^[^"]*("[^"]*"[^"]*)*"[^"]*/) !== null;
  if (isInCommentOrText || (word ? /^\d/.test(word.text) : !context.explicit)) return null;

  const { inputs = [], outputs = [] } = outline.value.value ?? {};
  const defined = [...context.state.doc.toString().matchAll(DEFINITION)].flatMap(([, name]) => name ?? []);
  const steps = [...new Set(defined)].filter((name) => !inputs.includes(name) && !outputs.includes(name));
  const named =
    (detail: string, boost: number) =>
    (label: string): Completion => ({ label, detail, boost });
  const options = [
    ...inputs.map(named("input", 3)),
    ...outputs.map(named("output", 2)),
    ...steps.map(named("step", 2)),
    ...functions.map(({ name, parameters, summary }) => ({
      label: name,
      detail: `(${parameters})`,
      info: `Gives ${summary.replaceAll("`", "")}.`,
    })),
    ...keywords.map(named("", -1)),
  ];
  return { from: word?.from ?? context.pos, options };
}

export function formulaLanguage(vocabulary: Vocabulary): Extension {
  const language = StreamLanguage.define({
    token: (stream) => tokenAt(stream, vocabulary),
    languageData: {
      commentTokens: { line: "#" },
      autocomplete: (context: CompletionContext) => complete(context, vocabulary),
    },
  });
  return [language, syntaxHighlighting(colours)];
}
