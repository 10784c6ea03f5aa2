// ESLint sees only files below the folder that it runs in. So `npm run lint` runs it at the top of the repository,
// and the paths here start from there.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["src/report/page/**", "tests/browser/**", "benches/**"], languageOptions: { globals: globals.browser } },
  { files: ["tests/**", "benches/**"], languageOptions: { globals: globals.node } },
];
