// Times the sandbox, the import and the export at the size of a real service.
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "@playwright/test";
import { openDraft } from "./support/draft.js";
import { Share } from "./support/share.js";
import { SEEKS, column, markStartUp, percentile, timeFrames, timeSlider, watchLongTasks } from "./support/timing.js";

const read = (name: string) =>
  readFileSync(path.resolve(import.meta.dirname, `../sim-core/benches/scenarios/${name}.toml`), "utf8").split("[variants.")[0] ?? "";

for (const name of ["comparison", "rolling-deploy", "ten-hours", "large-group", "busy-cluster", "large-cluster"]) {
  test(`the sandbox: ${name}`, async ({ page }) => {
    await page.addInitScript(markStartUp);
    const longestTask = await watchLongTasks(page);
    const report = page.waitForEvent("console", { predicate: (message) => message.type() === "info", timeout: 0 });
    await openDraft(page, read(name));
    const [open, whileOpening] = [Number((await report).text()), await longestTask()];
    const seek = percentile(await timeSlider(page, ".scrubbable input", SEEKS), 0.95);
    await page.locator(".player").press("Home");
    const frame = percentile((await timeFrames(page, 4)).work, 0.95);
    const megabytes = await page.evaluate(() => (window as unknown as { wasmMemory: WebAssembly.Memory }).wasmMemory.buffer.byteLength / 1e6);
    console.log(
      `${name.padEnd(16)} open ${column(open, 7)} ms (longest task ${column(whileOpening, 6)}), seek p95 ${column(seek, 6)} ms,`,
      `frame p95 ${column(frame, 6)} ms, ${column(megabytes, 6)} MB`,
    );
  });
}

test("importing a --describe table", async ({ page }) => {
  for (const rows of [10, 10_000]) {
    const row = (nth: number) => `billing orders ${nth} 1000 1010 10 app-${nth % 997}-0a1b /10.0.0.1 app-${nth % 997}`;
    const heading = "GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST CLIENT-ID";
    const buffer = Buffer.from([heading, ...Array.from({ length: rows }, (_, nth) => row(nth))].join("\n"));
    await page.goto("about:blank");
    await page.goto("./#/sandbox");
    await page.getByRole("tab", { name: "Import" }).click();
    const start = performance.now();
    await page.getByRole("tabpanel").locator("input[type=file]").setInputFiles({ name: "describe.txt", mimeType: "text/plain", buffer });
    await page.getByText(/members, lag/).first().waitFor();
    console.log(`${String(rows).padStart(6)} rows ${column(performance.now() - start, 8)} ms`);
  }
});

for (const name of ["comparison", "rolling-deploy"]) {
  test(`exporting: ${name}`, async ({ page }) => {
    await openDraft(page, read(name));
    const share = await Share.open(page);
    const start = performance.now();
    await share.choose("Animation");
    const { bytes } = await share.download(page, "Download SVG");
    console.log(`${name.padEnd(16)} animation ${column(performance.now() - start, 8)} ms, ${column(bytes.length / 1e3, 8)} kB`);
  });
}
