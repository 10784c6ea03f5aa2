// Puts the script, the styles and the engine into one HTML file, with a policy that lets it reach nothing else.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Plugin } from "vite";

function securityPolicy(script: string): string {
  const hash = createHash("sha256").update(script).digest("base64");
  return [
    "default-src 'none'",
    `script-src 'sha256-${hash}' 'wasm-unsafe-eval'`,
    // The editor and the plots add styles of their own.
    "style-src 'unsafe-inline'",
    "img-src data:",
    "worker-src blob:",
    // For src/engine/stop-signal.ts. A blob is in the browser's own memory.
    "connect-src blob:",
    "form-action 'none'",
    "base-uri 'none'",
  ].join("; ");
}

/** Either of these would change where the browser thinks that a script ends. */
const safeInScript = (text: string): string => text.replace(/<(?=\/script|!--)/gi, "\\x3c");

export function singleFile(enginePath: string, fileName: string): Plugin {
  return {
    name: "single-file",
    generateBundle: {
      order: "post",
      handler(_options, bundle) {
        const take = (extension: string): string => {
          const [only, ...others] = Object.values(bundle).filter((file) => file.fileName.endsWith(extension));
          if (!only || others.length > 0) this.error(`the bundle must have just one ${extension} file`);
          delete bundle[only.fileName];
          return only.type === "chunk" ? only.code : Buffer.from(only.source).toString();
        };
        const script = safeInScript(take(".js"));
        const engine = readFileSync(enginePath, "base64");
        const inlined = [
          `<script type="text/plain" id="licences">${safeInScript(take(".md"))}</script>`,
          `<script type="text/plain" id="engine">${engine}</script>`,
          `<script type="module">${script}</script>`,
        ];
        // A replacement is given as a function, since `$` has a meaning in one that is text.
        const source = take(".html")
          .replace("POLICY", () => securityPolicy(script))
          .replace(/<script type="module"[^>]*><\/script>/, "")
          .replace(/<link rel="stylesheet"[^>]*>/, () => `<style>${take(".css")}</style>`)
          .replace("</body>", () => `${inlined.join("\n")}\n</body>`);
        this.emitFile({ type: "asset", fileName, source });
      },
    },
  };
}
