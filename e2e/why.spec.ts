import type { Page } from "@playwright/test";
import { openDraft } from "./support/draft.js";
import { misfits } from "./support/fit.js";
import { expect, test } from "./support/fixtures.js";

const crash = (partitions: number, more = "") => `version = 1
duration = "90s"
topics.orders = { partitions = ${partitions}, rate = 10 }
groups.billing = { members = ["A", "B"], on_assign = "300ms" }
actions = [{ at = "10s", crash = "B" }]
${more}`;

const panel = (page: Page) => page.getByRole("region", { name: "Why did it take so long?" });
const clock = (page: Page) => page.locator(".clock time");

/** The middle of the first shape of this class in the lanes. */
async function middleOf(page: Page, shape: string) {
  const element = page.locator(`.lanes ${shape}`).first();
  await element.evaluate((shape) => {
    shape.scrollIntoView({ block: "center" });
  });
  const box = await element.boundingBox();
  if (!box) throw new Error(`the lanes have no ${shape}`);
  return [box.x + box.width / 2, box.y + box.height / 2] as const;
}

test("a click on a pause gives its causes, and each goes to its instant", async ({ page }) => {
  await openDraft(page, crash(2));
  await page.mouse.click(...(await middleOf(page, ".gap-undetected")));
  await expect(panel(page).getByRole("heading")).toHaveText(/^P1 was paused for 4\d/);
  await expect(panel(page).getByRole("listitem")).toHaveText([
    "0:10.000 B dies without a word.",
    /^4[2-5](\.\d)?\ss until B's session expired session\.timeout\.ms$/,
    /waiting for A's next heartbeat heartbeat\.interval\.ms$/,
    /^600\sms in A's onPartitionsAssigned$/,
    /ms on the network, in all$/,
  ]);
  await expect(page.locator(".lanes .picked")).toHaveCount(1);
  await panel(page).getByRole("button", { name: /session expired/ }).click();
  await expect(clock(page)).toHaveText("0:10.000");
  await panel(page).getByRole("button", { name: /next heartbeat/ }).click();
  await expect(clock(page)).toHaveText(/^0:5[2-5]/);
});

test("a drag over a pause, or a click beside one, only scrubs", async ({ page }) => {
  await openDraft(page, crash(2));
  const [x, y] = await middleOf(page, ".gap-undetected");
  await page.mouse.move(x - 20, y);
  await page.mouse.down();
  await page.mouse.move(x, y, { steps: 4 });
  await page.mouse.up();
  await expect(clock(page)).toHaveText(/^0:[2-4]/);
  await page.mouse.click(...(await middleOf(page, ".lane-read")));
  await expect(panel(page)).toHaveCount(0);
});

test("the keyboard reaches pauses and rebalances when the lanes are one band", async ({ page }) => {
  await openDraft(page, crash(40));
  const ask = page.getByRole("button", { name: "Why?" });
  await ask.press("Enter");
  await expect(panel(page)).toBeFocused();
  await expect(panel(page).getByRole("listitem")).toHaveText([/P20 and 19 more 0:10$/, /P0 and 19 more/, /Rebalance 1/]);
  for (const key of ["Tab", "Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await expect(panel(page).getByRole("heading")).toHaveText(/^Rebalance 1 took/);
  await expect(panel(page)).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(panel(page)).toHaveCount(0);
  await expect(ask).toBeFocused();
  await page.mouse.click(...(await middleOf(page, ".gap-thin")));
  await expect(panel(page).getByRole("heading")).toHaveText(/^P20 was paused/);
});

test("each variant has its own answer", async ({ page }) => {
  const variants = '[variants."`old`"]\n[variants.new]\ngroups.billing.config.group.protocol = "consumer"';
  await openDraft(page, crash(2, variants));
  await page.getByRole("button", { name: "Why?" }).click();
  await expect(panel(page).getByRole("button", { name: "`old`" })).toHaveAttribute("aria-pressed", "true");
  await panel(page).getByRole("button", { name: "new", exact: true }).click();
  await panel(page).getByRole("button", { name: /P1/ }).click();
  await expect(panel(page)).toContainText("group.consumer.session.timeout.ms");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true });

  test("a tap asks, in Korean too", async ({ page }) => {
    await openDraft(page, crash(2), "?lang=ko&theme=dark");
    await page.touchscreen.tap(...(await middleOf(page, ".gap-undetected")));
    await expect(page.getByRole("button", { name: /B의 세션이 만료될 때까지/ })).toBeInViewport();
    expect(await misfits(page)).toEqual([]);
  });
});
