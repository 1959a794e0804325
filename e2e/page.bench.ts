// Times the page. It prints figures and asserts none: speed is not a test.
import { readFileSync } from "node:fs";
import path from "node:path";
import { type Page, test } from "@playwright/test";
import { LESSONS, SHOWCASES } from "./support/course.js";
import { openDraft } from "./support/draft.js";
import { Player } from "./support/player.js";

const RUNS = 5;

const percentile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? NaN;
const median = (values: number[]) => percentile(values, 0.5);
const column = (value: number, width: number) => value.toFixed(1).padStart(width);

/** Marks the moment when the WebAssembly is ready, and the first diagram's arrival. */
function markStartUp() {
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = (...args) =>
    instantiate(...args).finally(() => performance.mark("ready"));
  new MutationObserver((_, observer) => {
    if (!document.querySelector(".diagram text")) return;
    console.info(performance.measure("open", "ready").duration);
    observer.disconnect();
  }).observe(document, { childList: true, subtree: true });
}

/** Loads the page afresh each time, so nothing of the program is warm but its compiled code. */
async function timeOpening(page: Page, lesson: string) {
  const times = [];
  for (let run = 0; run < RUNS; run++) {
    await page.goto("about:blank");
    // The page reports by itself: a query would run Playwright's own script while it opens.
    const report = page.waitForEvent("console", (message) => message.type() === "info");
    await page.goto(`./#/lesson/${lesson}`, { waitUntil: "commit" });
    times.push(Number((await report).text()));
  }
  return median(times);
}

/** Moves a slider through `places`, timing each move until the page is laid out again. */
function timeSlider(page: Page, selector: string, places: number[]) {
  return page.locator(selector).first().evaluate(async (slider: HTMLInputElement, places) => {
    // Effects run as microtasks, and a frame is painted before its messages, so both are over then.
    const nextTask = () =>
      new Promise((done) => {
        const channel = new MessageChannel();
        channel.port1.onmessage = done;
        channel.port2.postMessage(null);
      });
    const times = [];
    for (const place of places) {
      await new Promise(requestAnimationFrame);
      await nextTask();
      const start = performance.now();
      slider.value = String(Math.round(place * Number(slider.max)));
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      await nextTask();
      document.body.getBoundingClientRect();
      times.push(performance.now() - start);
    }
    return times;
  }, places);
}

const SEEKS = Array.from({ length: 40 }, (_, nth) => ((nth * 17) % 40) / 40);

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
  for (const lesson of [...SHOWCASES, "rolling-deploy"]) {
    const player = await Player.open(page, lesson);
    const gaps = await player.root.evaluate(async (root, steps) => {
      const [gaps, frame] = [[] as number[], () => new Promise<number>(requestAnimationFrame)];
      const gliding = () => /slowed|hurried|real time/.test(root.querySelector(".clock")?.textContent ?? "");
      for (let step = 1; step < steps; step++) {
        root.querySelector<HTMLElement>(".next")?.click();
        let last = await frame();
        while (gliding()) {
          const now = await frame();
          gaps.push(now - last);
          last = now;
        }
      }
      return gaps;
    }, player.text.steps.length);
    const rate = (1000 * gaps.length) / gaps.reduce((sum, gap) => sum + gap);
    console.log(`${lesson.padEnd(30)}${column(rate, 6)} frames a second, p95 gap ${column(percentile(gaps, 0.95), 5)} ms`);
  }
});

test("an hour of 100 members on 1,000 partitions, opened as a lesson", async ({ page }) => {
  const file = path.resolve(import.meta.dirname, "../sim-core/benches/scenarios/rolling-deploy.toml");
  const [scenario] = readFileSync(file, "utf8").split("[variants.");
  const files = {
    "scenario.toml": scenario,
    "lesson.toml": 'show = ["stage", "lanes"]\nsteps = [{ id = "last", at = "end" }]',
    "en.md": "# Large\n## last: The end\nDone.",
  };
  for (const [name, body] of Object.entries(files)) {
    await page.route(`**/lessons/groups-101/${name}`, (route) => route.fulfill({ body }));
  }
  await page.addInitScript(markStartUp);
  const open = await timeOpening(page, "groups-101");
  const seek = percentile(await timeSlider(page, ".scrubbable input", SEEKS), 0.95);
  console.log(`open ${column(open, 8)} ms, seek p95 ${column(seek, 6)} ms`);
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
