import { brotliCompressSync, gzipSync } from "node:zlib";
import type { Page, Request } from "@playwright/test";
import { expect, test } from "./support/fixtures.js";
import { Player } from "./support/player.js";

const BUDGET_BYTES = 350_000;
const FIRST_DIAGRAM_BYTES = 24_000;

const kilobytes = (bytes: number) => `${(bytes / 1000).toFixed(1)} kB`.padStart(9);

/** Compresses as a static host would ahead of time: each file alone, at the highest level. */
async function weigh(request: Request) {
  const response = await request.response();
  if (!response) throw new Error(`${request.url()} got no response`);
  const body = await response.body();
  return {
    name: new URL(request.url()).pathname,
    brotli: brotliCompressSync(body).length,
    gzip: gzipSync(body, { level: 9 }).length,
  };
}

async function weighAll(requests: Request[]) {
  const files = await Promise.all(requests.map(weigh));
  const total = {
    name: "in all",
    brotli: files.reduce((sum, file) => sum + file.brotli, 0),
    gzip: files.reduce((sum, file) => sum + file.gzip, 0),
  };
  for (const { name, brotli, gzip } of [...files, total]) {
    console.log(`${kilobytes(brotli)} brotli ${kilobytes(gzip)} gzip  ${name}`);
  }
  return { files, total };
}

test("a lesson is interactive within the byte budget", async ({ page }) => {
  const requests: Request[] = [];
  // The glossary is asked for afterwards. It never comes here, so the lesson cannot be relying on it.
  const glossary = /\/glossary\//;
  await page.route(glossary, () => {});
  page.on("request", (request) => glossary.test(request.url()) || requests.push(request));

  await page.goto("./#/lesson/eager-protocol");
  await expect(page.getByRole("button", { name: "Next step" })).toBeVisible();

  const { files, total } = await weighAll(requests);
  expect(files.map((file) => file.name)).toContainEqual(expect.stringMatching(/\.wasm$/));
  expect(total.brotli).toBeLessThanOrEqual(BUDGET_BYTES);
});

/** Opens the home page with its program held back. Returns the function that lets it through. */
async function openFirstView(page: Page, query = "") {
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  await page.route(/partiscope-[^/]*\.(js|wasm)$/, (route) => held.then(() => route.fallback()));
  await page.goto(`./#/?${query}`, { waitUntil: "commit" });
  await expect(page.locator(".diagram text").filter({ visible: true }).first()).toBeInViewport();
  return release;
}

test("the first diagram is visible within its byte budget", async ({ page }) => {
  const requests: Request[] = [];
  page.on("requestfinished", (request) => requests.push(request));
  await openFirstView(page);
  await expect.poll(() => requests.some((request) => request.url().endsWith("home.html"))).toBe(true);
  const { total } = await weighAll(requests);
  expect(total.brotli).toBeLessThanOrEqual(FIRST_DIAGRAM_BYTES);
});

for (const [width, height, language] of [[1280, 720, "en"], [390, 844, "ko"], [1920, 1080, "ko"]] as const) {
  test(`the live home page takes the still one's place at ${width}×${height}`, async ({ page }) => {
    await page.setViewportSize({ width, height });
    const parts = page.locator(".pitch > *, .side, .side .diagram, .caption").filter({ visible: true });
    const layout = () =>
      parts.evaluateAll((all) =>
        all.map((part) => {
          const { x, y, width } = part.getBoundingClientRect();
          return [x, y, width].map(Math.round).join();
        }).sort(),
      );
    const release = await openFirstView(page, `lang=${language}`);
    const [still, caption] = [await layout(), await page.locator(".caption").innerText()];
    release();
    const reel = new Player(page, "eager-vs-cooperative", language);
    await reel.drawn();
    expect(await layout()).toEqual(still);
    await expect(reel.root).toContainText(caption);
  });
}
