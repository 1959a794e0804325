// What the benchmarks measure with.
import type { Page } from "@playwright/test";

const RUNS = 5;

export const percentile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? NaN;
export const median = (values: number[]) => percentile(values, 0.5);
export const column = (value: number, width: number) => value.toFixed(1).padStart(width);

/** Marks the moment when the WebAssembly is ready, and the first diagram's arrival. */
export function markStartUp() {
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = (...args) =>
    instantiate(...args).then((made) => {
      performance.mark("ready");
      Object.assign(window, { wasmMemory: made.instance.exports.memory });
      return made;
    });
  new MutationObserver((_, observer) => {
    if (!performance.getEntriesByName("ready").length || !document.querySelector(".diagram text")) return;
    console.info(performance.measure("open", "ready").duration);
    observer.disconnect();
  }).observe(document, { childList: true, subtree: true });
}

/** Loads the page afresh each time, so nothing of the program is warm but its compiled code. */
export async function timeOpening(page: Page, lesson: string) {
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
export function timeSlider(page: Page, selector: string, places: number[]) {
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

export const SEEKS = Array.from({ length: 40 }, (_, nth) => ((nth * 17) % 40) / 40);

/** Glides through the first steps. Gives each frame's script and layout, and the gaps between frames. */
export function timeFrames(page: Page, steps: number) {
  return page.locator(".player").evaluate(async (root, steps) => {
    const [work, gaps] = [[] as number[], [] as number[]];
    const frame = () => new Promise<number>(requestAnimationFrame);
    const gliding = () => /slowed|hurried|real time/.test(root.querySelector(".clock")?.textContent ?? "");
    // Callbacks run in the order asked for, so the player's comes before the one that ends the wait.
    const plain = window.requestAnimationFrame.bind(window);
    let began = 0;
    window.requestAnimationFrame = (callback) => {
      return plain((now) => {
        began ||= performance.now();
        callback(now);
      });
    };
    for (let step = 1; step < steps; step++) {
      root.querySelector<HTMLElement>(".next")?.click();
      let last = await frame();
      while (gliding()) {
        began = 0;
        const now = await frame();
        root.getBoundingClientRect();
        work.push(performance.now() - began);
        gaps.push(now - last);
        last = now;
      }
    }
    window.requestAnimationFrame = plain;
    return { work, gaps };
  }, steps);
}

/** Collects the tasks of over 50 ms, from the start of the next page on. */
export async function watchLongTasks(page: Page) {
  await page.addInitScript(() => {
    const longTasks: number[] = [];
    Object.assign(window, { longTasks });
    new PerformanceObserver((tasks) => longTasks.push(...tasks.getEntries().map((task) => task.duration))).observe({ type: "longtask" });
  });
  return () => page.evaluate(() => Math.max(0, ...(window as unknown as { longTasks: number[] }).longTasks.splice(0)));
}
