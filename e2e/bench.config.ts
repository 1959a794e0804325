import { defineConfig } from "@playwright/test";
import tests from "./playwright.config.js";

// The same site and browser as the tests, one measurement at a time, with motion.
export default defineConfig(tests, {
  testMatch: "*.bench.ts",
  workers: 1,
  timeout: 600_000,
  use: { reducedMotion: "no-preference" },
});
