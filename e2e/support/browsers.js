// Plain JavaScript, because `cargo xtask test` also runs this to see whether to fetch a browser.
import { existsSync } from "node:fs";
import path from "node:path";
import { chromium } from "@playwright/test";

export function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome", "chrome.exe"];
  return find("PARTISCOPE_CHROMIUM", names, [chromium.executablePath()]);
}

/** An ordinary Firefox: the one that Playwright fetches is patched. */
export function findFirefox() {
  return find("PARTISCOPE_FIREFOX", ["firefox-esr", "firefox", "firefox.exe"], [
    "/Applications/Firefox.app/Contents/MacOS/firefox",
    "C:/Program Files/Mozilla Firefox/firefox.exe",
  ]);
}

/**
 * The file that a variable names, else a program on PATH, else a file in one of the usual places.
 * @param {string} variable
 * @param {string[]} names
 * @param {string[]} places
 */
function find(variable, names, places) {
  const chosen = process.env[variable];
  if (chosen) {
    if (!existsSync(chosen)) throw new Error(`${variable}: there is no file ${chosen}`);
    return chosen;
  }
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const onPath = names.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  return [...onPath, ...places].find(existsSync);
}
