// What the site remembers of a reader's progress.
import { readFileSync, readdirSync } from "node:fs";
import type { Page } from "@playwright/test";
import { prose } from "./support/course.js";
import { expect, test } from "./support/fixtures.js";
import { denyStorage } from "./support/hosts.js";
import { Player } from "./support/player.js";

const KEY = "partiscope.progress";
const FORMATS = new URL("../story/tests/formats/progress/", import.meta.url);
const SOLVED = "./#/challenge/notice-the-crash?session=20000";

const stored = (page: Page) => page.evaluate(() => JSON.stringify(localStorage));
const ticked = (page: Page) => page.locator(".lesson-card:has([role=img]) > b");
const wayIn = (page: Page) => page.locator(".pitch").getByRole("link");

async function store(page: Page, progress: string) {
  await page.goto("./");
  await page.evaluate(([key = "", value = ""]) => localStorage.setItem(key, value), [KEY, progress]);
  await page.reload();
}

async function finishTwoThings(page: Page, query = "") {
  const player = await Player.open(page, "groups-101", query);
  await player.next.press("End");
  await player.expectStep(player.text.steps.length);
  await page.goto(`${SOLVED}&${query}`);
  await expect(page.locator(".judgement h2")).toHaveText("Solved");
}

test("what is finished is ticked, the home page goes on from there, and all can be cleared", async ({ page }) => {
  await finishTwoThings(page);
  await page.goto("./#/challenges");
  await expect(ticked(page)).toHaveText([/^Notice the crash/]);
  await page.goto("./");
  await expect(ticked(page)).toHaveText([prose("groups-101").title]);

  const player = new Player(page, "what-is-a-rebalance");
  await expect(wayIn(page)).toHaveText(`Continue: ${player.text.title}`);
  await wayIn(page).click();
  await player.next.click();
  await player.expectStep(2);
  await page.goto("./");
  await wayIn(page).click();
  await player.expectStep(2);

  await page.goto("./");
  await page.getByRole("button", { name: "Clear my progress" }).click();
  await expect(page.getByRole("button", { name: "Progress cleared" })).toBeFocused();
  await expect(ticked(page)).toHaveCount(0);
  await expect(wayIn(page)).toHaveText("Start the course");
  expect(await stored(page)).toBe("{}");
});

test("an embed stores nothing", async ({ page }) => {
  await finishTwoThings(page, "embed=1");
  expect(await stored(page)).toBe("{}");
});

test("everything works where storage is denied", async ({ page }) => {
  await denyStorage(page);
  await finishTwoThings(page);
  await page.goto("./");
  await expect(wayIn(page)).toHaveText("Start the course");
});

test("a later version's progress is left as it is", async ({ page }) => {
  await store(page, "99 triggers 3");
  await expect(wayIn(page)).toHaveText("Start the course");
  await finishTwoThings(page);
  expect(JSON.parse(await stored(page))).toEqual({ [KEY]: "99 triggers 3" });
});

for (const file of readdirSync(FORMATS)) {
  test(`the progress in ${file} still opens`, async ({ page }) => {
    await store(page, readFileSync(new URL(file, FORMATS), "utf8"));
    await expect(ticked(page)).toHaveText(["groups-101", "what-is-a-rebalance"].map((id) => prose(id).title));
    await wayIn(page).click();
    await new Player(page, "triggers").expectStep(3);
  });
}
