// The engine as the build embeds it: gzipped, and in base64.

async function compile(): Promise<WebAssembly.Module> {
  const binary = atob(document.getElementById("engine")?.textContent ?? "");
  const gzipped = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) gzipped[index] = binary.charCodeAt(index);
  const stream = new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(stream).arrayBuffer());
}

/** All the workers share it. */
export const engineModule = compile();
