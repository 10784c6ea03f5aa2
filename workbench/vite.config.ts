import { defineConfig } from "vite";
import { singleFile } from "./single-file.ts";

const { GITHUB_REPOSITORY, GITHUB_REF_NAME, GITHUB_REF_TYPE } = process.env;
const release = GITHUB_REF_TYPE === "tag" ? `${GITHUB_REPOSITORY}@${GITHUB_REF_NAME}` : null;

export default defineConfig({
  define: { RELEASE: JSON.stringify(release) },
  plugins: [singleFile("generated/engine_bg.wasm.zst", "theorycheck.html")],
  logLevel: "warn",
  build: {
    outDir: "../target/workbench",
    emptyOutDir: true,
    modulePreload: false,
    license: { fileName: "licences.md" },
    chunkSizeWarningLimit: 2000,
  },
});
