import { brotliCompressSync, gzipSync } from "node:zlib";
import type { Request } from "@playwright/test";
import { expect, test } from "./support/fixtures.js";

const BUDGET_BYTES = 350_000;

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

test("a lesson is interactive within the byte budget", async ({ page }) => {
  const requests: Request[] = [];
  page.on("request", (request) => requests.push(request));

  await page.goto("./#/lesson/eager-protocol");
  await expect(page.getByRole("button", { name: "Next step" })).toBeVisible();

  const files = await Promise.all(requests.map(weigh));
  const total = {
    name: "in all",
    brotli: files.reduce((sum, file) => sum + file.brotli, 0),
    gzip: files.reduce((sum, file) => sum + file.gzip, 0),
  };
  for (const { name, brotli, gzip } of [...files, total]) {
    console.log(`${kilobytes(brotli)} brotli ${kilobytes(gzip)} gzip  ${name}`);
  }

  expect(files.map((file) => file.name)).toContainEqual(expect.stringMatching(/\.wasm$/));
  expect(total.brotli).toBeLessThanOrEqual(BUDGET_BYTES);
});
