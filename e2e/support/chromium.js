// Plain JavaScript, because `cargo xtask test` also runs this to see whether to fetch a browser.
import { existsSync } from "node:fs";
import path from "node:path";
import { chromium } from "@playwright/test";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "chrome.exe"];

/** The browser named in PARTISCOPE_CHROMIUM, else one on PATH, else the one Playwright fetched. */
export function findChromium() {
  const chosen = process.env.PARTISCOPE_CHROMIUM;
  if (chosen) {
    if (!existsSync(chosen)) throw new Error(`PARTISCOPE_CHROMIUM: there is no file ${chosen}`);
    return chosen;
  }
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  return [...onPath, chromium.executablePath()].find(existsSync);
}
