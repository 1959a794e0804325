// Challenges: attempts, their verdicts and hints.
import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { misfits } from "./support/fit.js";
import { expect, test } from "./support/fixtures.js";

const read = (file: string) => readFileSync(new URL(`../challenges/${file}`, import.meta.url), "utf8");
const CHALLENGES = Array.from(read("order.toml").matchAll(/"(.+)"/g), (match) => match[1] ?? "");

/** The challenge's own solution, as an address's parameters. */
function solution(id: string) {
  const line = /^solution = .*/m.exec(read(`${id}/challenge.toml`))?.[0] ?? "";
  return Array.from(line.matchAll(/(\w+) = (?:"(.+?)"|(\w+))/g), ([, name, text, bare]) => `${name}=${text ?? bare}`).join("&");
}

const verdict = (page: Page) => page.locator(".judgement h2");
const goal = (page: Page, name: string) => page.locator(".goals li", { hasText: name });
const run = (page: Page) => page.getByRole("button", { name: "Run this attempt" }).click();
const drawn = (page: Page) => expect(page.locator(".diagram text").filter({ visible: true }).first()).toBeVisible();

test("an attempt is judged goal by goal, plays, and is kept in the address", async ({ page }) => {
  // With reduced motion, a run waits to be played.
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await page.goto("./");
  await page.getByRole("link", { name: /^Challenges/ }).last().click();
  await page.getByRole("link", { name: /^Notice the crash/ }).click();
  await expect(verdict(page)).toHaveText("The incident: 1 of 2 goals met");
  await expect(goal(page, "Longest pause")).toContainText(/Missed: 4\d(\.\d)?\ss goal: at most 25\ss/);

  const session = page.getByRole("combobox", { name: "session.timeout.ms" });
  await session.selectOption("10000");
  await expect(page.locator(".stale")).toHaveText("Your changes have not been run yet.");
  await run(page);
  await expect(goal(page, "Evictions")).toContainText("Missed: 2 goal: at most 1Too many members were removed");
  await expect(page.locator(".stale")).toBeEmpty();
  await expect(page.locator(".player time")).not.toHaveText(/^0:00(\.0+)?$/, { timeout: 20_000 });

  await session.selectOption("20000");
  await run(page);
  await expect(verdict(page)).toHaveText("Solved");
  await expect(page.locator(".remark")).toContainText("The session timeout is both");
  await page.reload();
  await expect(verdict(page)).toHaveText("Solved");
  await page.goBack();
  await expect(verdict(page)).toHaveText("Not yet: 1 of 2 goals met");
  await expect(session).toHaveValue("10000");
  await page.getByRole("button", { name: "Reset", exact: true }).first().click();
  await expect(session).toHaveValue("45000");
  await expect(page).toHaveURL(/notice-the-crash$/);
});

test("settings that Kafka would refuse are named, and nothing plays", async ({ page }) => {
  await page.goto("./#/challenge/deploy-without-stopping");
  await drawn(page);
  await page.getByRole("combobox", { name: "group.protocol" }).selectOption("consumer");
  await run(page);
  await expect(verdict(page)).toHaveText("Kafka would refuse these settings");
  await expect(page.locator(".remark")).toContainText("partition.assignment.strategy");
  await expect(page.locator(".player")).toHaveCount(0);
  await page.getByRole("combobox", { name: "partition.assignment.strategy" }).selectOption("(not set)");
  await run(page);
  await expect(verdict(page)).toHaveText("Solved");
});

test("hints come one at a time, by keyboard, and outlast a change of language", async ({ page }) => {
  await page.goto("./#/challenge/end-the-storm");
  const hints = page.locator(".hints li");
  await page.getByRole("button", { name: "Show hint 1 of 3" }).focus();
  for (const shown of [0, 1, 2, 3]) {
    await expect(hints).toHaveCount(shown);
    await page.keyboard.press("Enter");
  }
  await expect(page.getByRole("button", { name: "No more hints" })).toBeFocused();
  await expect(page.getByRole("link", { name: /^Lesson: / })).toHaveAttribute("href", "#/lesson/rebalance-storm");
  await page.getByRole("button", { name: "한국어" }).click();
  await expect(hints).toHaveText([/기한/, /기한/, /max.poll.records/]);
});

test("an unknown challenge lists the others", async ({ page }) => {
  await page.goto("./#/challenge/nothing");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("There is no challenge called “nothing”");
  await expect(page.locator(".lesson-card")).toHaveCount(CHALLENGES.length);
});

for (const id of CHALLENGES) {
  test(`${id} opens unsolved, fits, and can be solved`, async ({ page }) => {
    for (const [width, height, query, state] of [
      [1280, 720, "lang=en", "incident"],
      [1280, 720, `lang=ko&${solution(id)}`, "solved"],
      [390, 844, "lang=ko", "incident"],
    ] as const) {
      await page.setViewportSize({ width, height });
      await page.goto(`./#/challenge/${id}?${query}`);
      await expect(verdict(page)).toHaveClass(state);
      await drawn(page);
      await expect(page.locator("main")).not.toContainText("⟦");
      expect(await misfits(page, width > 1000 ? [".actions", ".judgement", ".controls"] : [])).toEqual([]);
    }
  });
}
