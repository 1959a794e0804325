// The animation, on the three showcases.
import type { Page } from "@playwright/test";
import { SHOWCASES } from "./support/course.js";
import { expect, test } from "./support/fixtures.js";
import { Player, seconds } from "./support/player.js";

test.use({ reducedMotion: "no-preference" });

/** The tests move the browser's time by hand, so a slow machine sees the same frames. */
async function openPaused(page: Page, lesson: string, query = "") {
  await page.clock.install();
  const player = await Player.open(page, lesson, query);
  await page.clock.pauseAt(Date.now() + 3_600_000);
  return player;
}

/** Runs a glide to its end, a tenth of a second at a time, and gives what each frame showed. */
async function film(page: Page, player: Player) {
  const frames = [];
  for (let moving = true; moving; ) {
    await page.clock.fastForward(100);
    const frame = await player.root.evaluate((root) => ({
      clock: root.querySelector("time")?.textContent ?? "",
      moving: /slowed|hurried|real time/.test(root.querySelector(".clock")?.textContent ?? ""),
      leaving: [...root.querySelectorAll(".stage text")]
        .filter((label) => label.textContent === "LeaveGroup")
        .map((label) => `${label.getAttribute("x")},${label.getAttribute("y")}`),
    }));
    frames.push({ at: seconds(frame.clock), leaving: frame.leaving });
    moving = frame.moving;
  }
  return frames;
}

for (const lesson of SHOWCASES) {
  test(`${lesson} glides, and a message travels, in both directions`, async ({ page }) => {
    // In each, a LeaveGroup is half-way along its wire at this step.
    const step = lesson === "dynamic-vs-static" ? "deadline" : "c-leaves";
    const player = await openPaused(page, lesson, `step=${step}`);
    const rest = seconds(await player.clock.innerText());
    for (const [button, direction] of [[player.next, 1], [player.back, -1]] as const) {
      const from = seconds(await player.clock.innerText()) * direction;
      await button.press("Enter");
      const frames = await film(page, player);
      const times = frames.map((frame) => frame.at * direction);
      expect(times).toEqual([...times].sort((one, other) => one - other));
      const to = Math.max(...times);
      expect(times.filter((at) => from < at && at < to), "instants on the way").not.toEqual([]);
      const places = new Set(frames.flatMap((frame) => frame.leaving.slice(0, 1)));
      expect(places.size, "places of the message").toBeGreaterThan(1);
    }
    expect(seconds(await player.clock.innerText())).toBe(rest);
  });

  test(`${lesson} plays on, and stops at an open question`, async ({ page }) => {
    const player = await openPaused(page, lesson);
    await player.button("Play").press("Enter");
    for (let step = 2; step <= player.questionStep; step++) {
      await player.expectStep(step);
      await film(page, player);
      await page.clock.fastForward(60_000);
    }
    await player.expectStep(player.questionStep);
    await expect(player.button("Play")).toBeVisible();
  });
}

test("with reduced motion, playing cuts from one step to the next", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  const player = await openPaused(page, "eager-protocol");
  await player.button("Play").press("Enter");
  await player.expectStep(2);
  const rest = seconds(await player.clock.innerText());
  expect(await film(page, player)).toMatchObject([{ at: rest }]);
  await page.clock.fastForward(60_000);
  await player.expectStep(3);
  expect(await page.evaluate(() => document.getAnimations().length)).toBe(0);
});

test("a higher speed takes fewer frames, and a lower one more", async ({ page }) => {
  const player = await openPaused(page, "eager-protocol");
  const lengths = [];
  for (const [speed, button] of [["1", player.next], ["2", player.back], ["0.5", player.next]] as const) {
    await button.press("Enter");
    lengths.push((await film(page, player)).length);
    await player.button(`Speed: ${speed}×`).press("Enter");
  }
  const [usual = 0, fast = 0, slow = 0] = lengths;
  expect(fast).toBeLessThan(usual);
  expect(slow).toBeGreaterThan(usual);
});

test("a resting player asks for no animation frame", async ({ page }) => {
  const player = await openPaused(page, "eager-vs-cooperative");
  const asked = await page.evaluateHandle(() => {
    const [counter, request] = [{ frames: 0 }, requestAnimationFrame.bind(window)];
    window.requestAnimationFrame = (callback) => {
      counter.frames++;
      return request(callback);
    };
    return counter;
  });
  await player.next.press("Enter");
  await film(page, player);
  const { frames } = await asked.jsonValue();
  expect(frames).toBeGreaterThan(0);
  await page.clock.runFor(5_000);
  expect(await asked.jsonValue()).toEqual({ frames });
});

test("the home page plays its comparison by itself", async ({ page }) => {
  await page.goto("./");
  const reel = new Player(page, "eager-vs-cooperative");
  await expect(reel.clock).toBeVisible();
  await expect(reel.clock).not.toHaveText(await reel.clock.innerText());
  await reel.button("Pause").click();
  await expect(reel.button("Play")).toBeVisible();
  await reel.expectResting();
});
