// The glossary's page, and its terms in a lesson's caption.
import path from "node:path";
import type { Page } from "@playwright/test";
import { LANGUAGES } from "./support/course.js";
import { misfits } from "./support/fit.js";
import { expect, test } from "./support/fixtures.js";
import { SITE, onSite, openArticle, openFile } from "./support/hosts.js";
import { Player } from "./support/player.js";

const LESSON = "groups-101";
const DEFINITION = "One ordered log of a topic's records.";
const term = (page: Page) => page.getByRole("status").getByRole("button", { name: /^partitions?$/i });
const definition = (page: Page) => page.locator(".definition");

test("a term's first mention opens its definition beside the diagram", async ({ page }) => {
  const player = await Player.open(page, LESSON);
  await expect(term(page)).toHaveCount(1);
  const [address, caption] = [page.url(), await player.caption.textContent()];
  await term(page).click();
  await expect(definition(page)).toContainText(DEFINITION);
  await expect(term(page)).toHaveAttribute("aria-expanded", "true");
  expect(await misfits(page, [".definition", ".board"])).toEqual([]);
  expect([page.url(), await player.caption.textContent()]).toEqual([address, caption]);
  await term(page).click();
  await expect(definition(page)).toBeEmpty();
});

test("Enter and Space open it, and Escape or the next step closes it", async ({ page }) => {
  const player = await Player.open(page, LESSON);
  await term(page).focus();
  for (const [open, close] of [["Enter", "Escape"], ["Space", "ArrowRight"]] as const) {
    await page.keyboard.press(open);
    await expect(definition(page)).toContainText(DEFINITION);
    await expect(player.button("Play")).toBeVisible();
    await page.keyboard.press(close);
    await expect(definition(page)).toBeEmpty();
  }
  await player.expectStep(2);
  await expect(player.root).toBeFocused();
});

test.describe("on a touch screen", () => {
  test.use({ hasTouch: true });
  for (const [width, height, query] of [[390, 844, ""], [640, 360, "embed=1"]] as const) {
    test(`a tap opens it clear of the diagram at ${width}×${height}`, async ({ page }) => {
      await page.setViewportSize({ width, height });
      await Player.open(page, LESSON, query);
      await term(page).tap();
      await expect(definition(page)).toContainText(DEFINITION);
      await expect(definition(page)).toBeInViewport({ ratio: 0.99 });
      const [words, board] = [await definition(page).boundingBox(), await page.locator(".board").boundingBox()];
      expect(words && board && words.y + words.height <= board.y).toBe(true);
    });
  }
});

test("a lesson plays before the glossary has come, and then follows the language", async ({ page }) => {
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/glossary/*", (route) => held.then(() => route.fallback()));
  const player = await Player.open(page, LESSON, "step=2");
  await player.back.click();
  await player.expectStep(1);
  await expect(term(page)).toHaveCount(0);
  release();
  await expect(term(page)).toHaveCount(1);
  await page.getByRole("button", { name: "한국어" }).click();
  await page.getByRole("button", { name: "파티션", exact: true }).click();
  await expect(definition(page)).toContainText("순서대로 담는 로그");
});

test("without its file a lesson still plays, and the glossary's page says why", async ({ page, problems }) => {
  await page.route("**/glossary/*", (route) => route.fulfill({ status: 404 }));
  const player = await Player.open(page, LESSON);
  await player.next.click();
  await player.expectStep(2);
  await page.goto("./#/glossary");
  await expect(page.locator(".problem")).toContainText("glossary/en.md: HTTP 404");
  expect(problems.splice(0).filter((problem) => !problem.includes("404"))).toEqual([]);
});

test("terms work in the element", async ({ page }) => {
  await openArticle(page, `<script src="${onSite("partiscope.js")}"></script><partiscope-player lesson="${LESSON}"></partiscope-player>`);
  await term(page).click();
  await expect(definition(page)).toContainText(DEFINITION);
});

test("terms work in the single file", async ({ page }) => {
  await openFile(page, path.join(SITE, "partiscope.html"), `#/lesson/${LESSON}`);
  await term(page).click();
  await expect(definition(page)).toContainText(DEFINITION);
});

for (const language of LANGUAGES) {
  test(`the page in ${language} links each term to a lesson`, async ({ page }) => {
    await page.setViewportSize({ width: 390, height: 844 });
    await page.goto(`./#/?lang=${language}`);
    await page.locator(`a[href^="#/glossary"]`).click();
    const entry = page.locator(".glossary .card", { has: page.getByRole("term").getByText("JoinGroup") });
    await expect(entry).toBeVisible();
    await expect(page.getByRole("definition").getByRole("link")).toHaveCount(await page.getByRole("term").count());
    expect(await misfits(page)).toEqual([]);
    await entry.getByRole("link").click();
    await new Player(page, "eager-protocol", language).drawn();
  });
}
