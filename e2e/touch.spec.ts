// A phone, with fingers alone.
import type { Locator } from "@playwright/test";
import { openDraft } from "./support/draft.js";
import { expect, test } from "./support/fixtures.js";
import { Player, seconds } from "./support/player.js";
import { QUIET, Sandbox } from "./support/sandbox.js";

test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });

/** Draws a finger from the middle of an element. Playwright itself can only tap. */
async function swipe(from: Locator, right: number, down: number) {
  await from.evaluate((element) => element.scrollIntoView({ block: "center" }));
  const box = await from.boundingBox();
  if (!box) throw new Error("there is nothing to touch");
  const browser = await from.page().context().newCDPSession(from.page());
  for (let part = 0; part <= 8; part++) {
    const point = { x: box.x + box.width / 2 + (right * part) / 8, y: box.y + box.height / 2 + (down * part) / 8 };
    await browser.send("Input.dispatchTouchEvent", { type: part ? "touchMove" : "touchStart", touchPoints: [point] });
  }
  // A finger that lifts while it moves is a fling, and the next tap would only stop that.
  await from.page().waitForTimeout(200);
  await browser.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

test("taps step, open a message, define a figure and answer a question", async ({ page }) => {
  const player = await Player.open(page, "eager-protocol", "step=member-list");
  await player.root.getByRole("button", { name: "asks to join" }).last().tap();
  const fields = player.root.getByRole("group", { name: "Fields" });
  await fields.getByRole("button", { name: "Close" }).tap();
  await expect(fields).toBeHidden();

  await player.root.locator("[data-figure=rebalances]").tap();
  await expect(page.getByRole("tooltip")).toBeInViewport({ ratio: 1 });
  await player.caption.tap();
  await expect(page.getByRole("tooltip")).toHaveCount(0);

  await Player.open(page, "eager-protocol", `step=${player.questionStep - 1}`);
  await player.expectStep(player.questionStep - 1);
  await player.next.tap();
  await player.choices.first().tap();
  await expect(player.root.locator(".verdict")).toContainText(/Right|Not quite/);
});

test("a finger scrubs the lanes and moves a what-if", async ({ page }) => {
  const player = await Player.open(page, "eager-protocol");
  const scrubber = player.slider("Simulated time");
  await swipe(scrubber, 100, 0);
  await expect.poll(async () => Number(await scrubber.inputValue())).toBeGreaterThan(700);
  const later = seconds(await player.clock.innerText());
  await swipe(scrubber, -100, 0);
  await expect.poll(async () => seconds(await player.clock.innerText())).toBeLessThan(later);

  await swipe(player.root.locator(".what-if input").first(), 170, 0);
  await expect(player.button("Reset")).toBeEnabled();
});

test("scrolling from the lanes leaves the clock alone, and a tap moves it", async ({ page }) => {
  const player = await Player.open(page, "eager-protocol");
  const [scrubber, before] = [player.slider("Simulated time"), await player.clock.innerText()];
  await scrubber.evaluate((element) => element.scrollIntoView({ block: "center" }));
  const [scrolled, thumb] = [await page.evaluate(() => scrollY), await scrubber.inputValue()];
  await swipe(scrubber, 0, 150);
  await expect.poll(() => page.evaluate(() => scrollY)).toBeLessThan(scrolled);
  await expect(player.clock).toHaveText(before);
  await expect(scrubber).toHaveValue(thumb);
  await scrubber.tap();
  await expect(player.clock).not.toHaveText(before);
});

test("a finger breaks a member, and drags and removes the action", async ({ page }) => {
  await openDraft(page, QUIET, "?t=30s");
  const sandbox = new Sandbox(page);
  await sandbox.player.locator(".stage .disc.member-1").first().tap();
  await sandbox.button(/^Crash/).tap();
  await expect(sandbox.actions).toHaveText(["B crashes"]);
  await swipe(sandbox.actions, 100, 0);
  await expect(sandbox.actions).toHaveAttribute("aria-valuetext", /^1:/);
  await sandbox.player.locator(".pin .close").tap();
  await expect(sandbox.actions).toHaveCount(0);
  await sandbox.button("Undo").tap();
  await expect(sandbox.actions).toHaveCount(1);
});
