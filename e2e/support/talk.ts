// Presenter mode, and the workshops' own files.
import { readFileSync } from "node:fs";
import path from "node:path";
import { type Page, expect } from "@playwright/test";
import jsQR from "jsqr";
import { PNG } from "pngjs";
import { prose } from "./course.js";

const root = path.resolve(import.meta.dirname, "../..");

/** The address of a playlist in the first version of the format. */
export const EXAMPLE = readFileSync(path.join(root, "story/tests/formats/playlists/1.link"), "utf8").trim();

/** A ready workshop's items. A lesson's `steps` are those that it shows, numbered from 1. */
export function itemsOf(workshop: string, language = "en") {
  const text = readFileSync(path.join(root, `workshops/${workshop}.toml`), "utf8");
  return text
    .split("[[items]]")
    .slice(1)
    .map((item) => {
      const value = (key: string) => new RegExp(`^${key} = "(.+)"$`, "m").exec(item)?.[1];
      const [lesson, range] = [value("lesson"), value("steps")];
      const all = lesson ? prose(lesson, language).steps.map((step, index) => ({ ...step, number: index + 1 })) : [];
      const first = all.find(({ id }) => range?.startsWith(`${id}-`))?.number ?? 1;
      const last = all.find(({ id }) => range?.endsWith(`-${id}`))?.number ?? all.length;
      const steps = all.slice(first - 1, last);
      return { lesson, steps, concludes: last === all.length, question: value(`discuss.${language}`) };
    });
}

export async function present(page: Page, address: string) {
  await page.goto(`./#/${address}${address.includes("?") ? "&" : "?"}present=1`);
  await expect(page.locator(".talk")).toBeVisible();
}

export async function openNotes(page: Page) {
  const [notes] = await Promise.all([page.waitForEvent("popup"), page.keyboard.press("n")]);
  await expect(notes.getByRole("timer")).toBeVisible();
  return notes;
}

/** What a camera would read from the screen. The decoder shares no code with the page's encoder. */
export async function scan(page: Page) {
  await expect(page.getByRole("img", { name: "QR code" })).toBeVisible();
  const { data, width, height } = PNG.sync.read(await page.screenshot());
  return jsQR.default(new Uint8ClampedArray(data), width, height)?.data;
}
