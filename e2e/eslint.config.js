// `npm run lint` runs this from the top of the checkout, so that it reaches the scripts in src/.
import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["e2e/test-results", "e2e/playwright-report"]),
  js.configs.recommended,
  // tsc knows each file's globals, and reports unknown names itself.
  { rules: { "no-undef": "off" } },
  { files: ["src/**/*.js"], languageOptions: { sourceType: "script" } },
  {
    // With types, a forgotten `await` on an assertion is an error.
    files: ["**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
  },
  {
    files: ["**/*.spec.ts"],
    rules: {
      "no-restricted-imports": [
        "error",
        {
          name: "@playwright/test",
          importNames: ["test", "default"],
          message: "Use ./support/fixtures.js, whose test fails on console errors.",
        },
      ],
    },
  },
);
