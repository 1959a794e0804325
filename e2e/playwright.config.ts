import path from "node:path";
import { defineConfig } from "@playwright/test";
import { findChromium } from "./support/browsers.js";
import { SITE } from "./support/hosts.js";

const root = path.resolve(import.meta.dirname, "..");
const port = process.env.PARTISCOPE_PORT ?? "8181";
// Under a sub-path, so that any absolute address in the page fails the tests.
const base = "docs/partiscope/";
const baseURL = `http://127.0.0.1:${port}/${base}`;

export default defineConfig({
  testMatch: "*.spec.ts",
  outputDir: `test-results/${port}`,
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  // Speed is not tested, so a busy machine gets time.
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: {
    baseURL,
    // Steps cut instead of gliding, except in motion.spec.ts.
    reducedMotion: "reduce",
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: findChromium(),
      // Keep the browser itself off the network.
      args: [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-quic",
        "--disable-sync",
        "--no-first-run",
      ],
    },
  },
  webServer: {
    command: `cargo xtask host "${SITE}" --port ${port} --base ${base}`,
    cwd: root,
    url: baseURL,
    // Cargo may first have to build xtask, or wait for another build.
    timeout: 300_000,
  },
});
