// The engine as the build embeds it: compressed with zstd, and in base64.
import { decompress } from "fzstd";

async function compile(): Promise<WebAssembly.Module> {
  // The first screen is drawn meanwhile.
  await new Promise((resolve) => setTimeout(resolve));
  const binary = atob(document.getElementById("engine")?.textContent ?? "");
  const compressed = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) compressed[index] = binary.charCodeAt(index);
  return WebAssembly.compile(decompress(compressed) as Uint8Array<ArrayBuffer>);
}

/** All the workers share it. */
export const engineModule = compile();
