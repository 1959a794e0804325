// Times the page. It prints figures and asserts none: speed is not a test.
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "@playwright/test";
import { LESSONS, SHOWCASES } from "./support/course.js";
import { openDraft } from "./support/draft.js";
import { Player } from "./support/player.js";
import { SEEKS, column, markStartUp, median, percentile, timeFrames, timeOpening, timeSlider } from "./support/timing.js";

test("each lesson: opening, rerunning and seeking", async ({ page }) => {
  await page.addInitScript(markStartUp);
  console.log(`${"ms".padEnd(30)}    open   rerun  seek p95`);
  for (const lesson of LESSONS) {
    const open = await timeOpening(page, lesson);
    const rerun = median(await timeSlider(page, ".what-if input", [0, 1, 0, 1, 0, 1]));
    const scrubs = await page.locator(".scrubbable input").count();
    const seek = scrubs ? percentile(await timeSlider(page, ".scrubbable input", SEEKS), 0.95) : NaN;
    console.log(`${lesson.padEnd(30)}${column(open, 8)}${column(rerun, 8)}${column(seek, 10)}`);
  }
});

test("frames while gliding through every step", async ({ page }) => {
  for (const lesson of [...SHOWCASES, "rolling-deploy", "broker-failover", "acks"]) {
    const player = await Player.open(page, lesson);
    const { work, gaps } = await timeFrames(page, player.text.steps.length);
    const rate = (1000 * gaps.length) / gaps.reduce((sum, gap) => sum + gap);
    console.log(`${lesson.padEnd(30)}${column(rate, 6)} frames a second, script and layout p95 ${column(percentile(work, 0.95), 5)} ms`);
  }
});

test("Compare modes: 12 members on 48 partitions", async ({ page }) => {
  const file = path.resolve(import.meta.dirname, "../sim-core/tests/cases/classic-rolling-deploy.toml");
  const [scenario = ""] = readFileSync(file, "utf8").split("[variants.");
  await openDraft(page, scenario);
  await page.locator("#tab-compare").click();
  // The incidents are as long as they need to be. This stall brings their average to 10 minutes.
  for (const stall of ["26m10s", "6m", "26m10s", "6m", "26m10s", "6m"]) {
    await page.locator(".tables[aria-busy=false]").waitFor();
    const times = await page.getByLabel("Length of the stall").evaluate(async (field: HTMLInputElement, stall) => {
      let longestTask = 0;
      new PerformanceObserver((tasks) => {
        longestTask = Math.max(longestTask, ...tasks.getEntries().map((task) => task.duration));
      }).observe({ type: "longtask" });
      const start = performance.now();
      const once = async (selector: string, present: boolean) => {
        while (!!document.querySelector(selector) !== present) await new Promise(requestAnimationFrame);
        return performance.now() - start;
      };
      field.value = stall;
      field.dispatchEvent(new Event("change", { bubbles: true }));
      await once(".tables[aria-busy=true]", true);
      const grid = await once(".tables td b:empty", false);
      return { grid, spread: await once(".tables[aria-busy=true]", false), longestTask };
    }, stall);
    const tasks = times.longestTask ? `a task of ${times.longestTask} ms` : "no task over 50 ms";
    console.log(`stall ${stall.padEnd(6)} 20 runs ${column(times.grid, 7)} ms, 100 runs ${column(times.spread, 7)} ms, ${tasks}`);
  }
});
