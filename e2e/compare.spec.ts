import type { Page } from "@playwright/test";
import { openDraft } from "./support/draft.js";
import { misfits } from "./support/fit.js";
import { expect, test } from "./support/fixtures.js";

const GROUP = `version = 1
title = "Ours"
duration = "1m"
topics.orders = { partitions = 4, rate = 4 }

[groups.billing]
members = ["A", "B"]
config = { max.poll.interval.ms = 20000, partition.assignment.strategy = ["range"] }
`;

async function compare(page: Page, scenario = GROUP, query = "") {
  await openDraft(page, scenario, query);
  await page.locator("#tab-compare").click();
}

const finished = (page: Page) => page.locator(".tables[aria-busy=false] td b:not(:empty)").last().waitFor();
const row = (page: Page, incident: string, mode: string) =>
  page.locator(`[data-incident=${incident}] [data-mode=${mode}]`);
const figure = (page: Page, incident: string, mode: string, name: string) =>
  row(page, incident, mode).locator(`[data-figure=${name}] b`);

test("the grid fills in, with the spread over seeds, and follows the assumptions", async ({ page }) => {
  await compare(page);
  await finished(page);
  await expect(page.locator(".tables td b").filter({ hasText: /\d/ })).toHaveCount(100);
  await expect(page.getByRole("rowheader", { name: "Eager yours" })).toHaveCount(4);
  await expect(row(page, "crash", "eager").locator("[data-figure=paused_ms] small")).toHaveText(/\d–\d/);
  // Four partitions wait 20 s each for a static member.
  await expect(figure(page, "deploy", "static", "paused_ms")).toHaveText("80");
  await expect(figure(page, "deploy", "static", "rebalances")).toHaveText("0");
  await expect(figure(page, "deploy", "eager", "rebalances")).toHaveText("4");

  const down = page.getByLabel("Down time");
  await down.fill("soon");
  await down.press("Enter");
  await expect(down).toHaveAccessibleDescription(/such as 20s/);
  await down.fill("5s");
  await down.press("Enter");
  await expect(figure(page, "deploy", "static", "paused_ms")).toHaveText("20");
  await expect(page.locator("[data-incident=deploy]")).toContainText(/down for 5\ss/);
  await page.getByLabel("Pods come back under new names").check();
  await expect(figure(page, "deploy", "static", "rebalances")).toHaveText(/^[1-9]/);
});

test("a cell plays the run that it shows, and leaves the scenario alone until asked", async ({ page }) => {
  await compare(page);
  const pause = figure(page, "crash", "kip848", "paused_ms");
  await expect(pause).toHaveText(/\d/);
  const opener = row(page, "crash", "kip848").getByRole("button");
  await opener.press("Enter");
  const dialog = page.getByRole("dialog", { name: "Crash: KIP-848" });
  await expect(dialog.locator(".player")).toBeFocused();
  await page.keyboard.press("End");
  await expect(dialog.getByRole("status")).toContainText(`${await pause.innerText()} partition-seconds in all`);
  await page.keyboard.press("Escape");
  await expect(opener).toBeFocused();
  expect(await page.evaluate(() => localStorage.getItem("partiscope.draft"))).toBe(GROUP);

  await opener.click();
  await dialog.getByRole("button", { name: "Edit this run" }).click();
  await expect(page.getByRole("region", { name: "Crash: KIP-848", exact: true })).toBeVisible();
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(page.getByRole("region", { name: "Ours", exact: true })).toBeVisible();
});

test("the way to a mode is in order, and can be selected when the clipboard is denied", async ({ page }) => {
  await page.addInitScript(() => {
    navigator.clipboard.writeText = () => Promise.reject(new DOMException("denied", "NotAllowedError"));
  });
  await compare(page);
  const settings = page.locator(".rollout").getByRole("textbox");
  await expect(settings).toHaveCount(2);
  await expect(settings.first()).toHaveValue(/=[\w.]+RangeAssignor,[\w.]+CooperativeStickyAssignor$/);
  await expect(settings.last()).toHaveValue(/=[\w.]+CooperativeStickyAssignor$/);
  await page.getByLabel("Switch to").selectOption("KIP-848");
  await expect(settings).toHaveValue(/^group\.protocol=consumer\n/);
  await page.locator(".rollout").getByRole("button", { name: "Copy" }).click();
  await expect(settings).toBeFocused();
  const selected = await settings.evaluate((field: HTMLTextAreaElement) =>
    field.value.slice(field.selectionStart, field.selectionEnd),
  );
  await expect(settings).toHaveValue(selected);
});

test("any group can be compared, and one without modes says why", async ({ page }) => {
  await compare(page, `${GROUP}[groups.jobs]\ntype = "share"\nmembers = 2`);
  await page.getByRole("tabpanel").getByLabel("Group").selectOption("jobs");
  await expect(page.getByRole("tabpanel")).toContainText("A share group has none");
});

for (const [width, height] of [[390, 844], [640, 360]] as const) {
  test(`it fits ${width} × ${height}, in Korean and in the dark`, async ({ page }) => {
    await page.setViewportSize({ width, height });
    await compare(page, GROUP, "?lang=ko&theme=dark");
    await finished(page);
    await expect(page.getByRole("tabpanel")).not.toContainText("⟦");
    expect(await page.getByRole("tabpanel").evaluate((panel) => panel.scrollWidth - panel.clientWidth)).toBe(0);
    expect(await misfits(page)).toEqual([]);
  });
}
