// The workshops' pages, and a facilitator's own playlist.
import { LANGUAGES, prose } from "./support/course.js";
import { misfits } from "./support/fit.js";
import { expect, test } from "./support/fixtures.js";
import { Player } from "./support/player.js";
import { EXAMPLE, itemsOf, openNotes } from "./support/talk.js";

const MARKUP = `<img src=x onerror="alert(1)"> & {n} "</textarea>`;

test("the guide has the answers and pictures, and the handout keeps them back", async ({ page }) => {
  await page.goto("./#/");
  await page.getByRole("link", { name: "Workshops" }).click();
  await page.getByRole("link", { name: "Facilitator's guide" }).first().click();
  const items = itemsOf("rebalancing-30");
  const lessons = items.flatMap(({ lesson }) => lesson ?? []);
  await expect(page.locator(".agenda tbody tr")).toHaveCount(items.length);
  await expect(page.locator(".ballot b")).toHaveCount(lessons.length);
  await expect(page.locator(".printable img")).toHaveCount(lessons.length);
  await expect(page.locator(".printable img").first()).not.toHaveJSProperty("naturalWidth", 0);
  const explanations = await page.locator(".ballot + p:not(.note)").allInnerTexts();
  const notes = await page.locator(".note").allInnerTexts();
  expect(explanations).toHaveLength(lessons.length);

  await page.getByRole("link", { name: "Agenda" }).click();
  await page.getByRole("link", { name: "Handout" }).click();
  await expect(page.locator(".handout .ballot")).toHaveCount(lessons.length);
  await expect(page.locator(".ballot b, .ballot svg, .printable img")).toHaveCount(0);
  for (const secret of [...explanations, ...notes]) await expect(page.locator(".printable")).not.toContainText(secret);
  const takeaway = page.getByText(prose(lessons[0] ?? "").takeaway);
  await expect(takeaway).toBeHidden();
  await page.emulateMedia({ media: "print" });
  await expect(takeaway).toBeVisible();
  await expect(page.locator(".takeaways")).toHaveCSS("break-before", "page");
});

test("a playlist that is made here opens in another browser, and its text stays text", async ({ page, browser }) => {
  await page.goto("./#/workshops");
  await page.getByRole("link", { name: "Make a playlist" }).click();
  await page.getByLabel("Title").fill(MARKUP);
  for (const offer of ["Break", "Discussion", "Lesson: Eager vs Cooperative"]) {
    await page.getByLabel("What to add").selectOption(offer);
    await page.getByRole("button", { name: "Add" }).click();
  }
  const row = (name: string) => page.getByRole("listitem", { name });
  const lesson = row("Eager vs Cooperative");
  await row("Discussion").getByLabel("Question").fill(MARKUP);
  await lesson.getByLabel("To step").selectOption({ index: 3 });
  await lesson.getByLabel("From step").selectOption({ index: 1 });
  await lesson.getByLabel("Partitions").selectOption("6");
  await lesson.getByLabel("Minutes").fill("0");
  await expect(lesson.getByRole("alert")).toContainText("from 1 to 240");
  await lesson.getByLabel("Minutes").fill("12");
  await lesson.getByLabel("Facilitator's note").fill(MARKUP);
  await lesson.getByRole("button", { name: "Move up" }).click();
  await expect(lesson.getByRole("button", { name: "Move up" })).toBeFocused();
  await row("Break").getByRole("button", { name: "Remove" }).click();
  await expect(page.getByRole("status")).toHaveText("17 min in all");
  await page.reload();
  await expect(lesson.getByLabel("From step")).toHaveValue("1");
  const link = await page.getByLabel("Link to share").inputValue();

  const context = await browser.newContext();
  const guest = await context.newPage();
  await guest.goto(link);
  await expect(guest.getByRole("heading", { level: 1 })).toHaveText(MARKUP);
  await expect(guest.locator(".agenda tbody tr")).toHaveText([
    "0:00Eager vs Cooperative Steps 2 to 4 · Partitions: 612 min",
    `0:12Discussion ${MARKUP}5 min`,
  ]);
  await guest.getByRole("link", { name: "Present" }).click();
  await expect(guest.locator(".slide h1")).toHaveText(MARKUP);
  await guest.keyboard.press("ArrowRight");
  await new Player(guest, "eager-vs-cooperative").expectStep(2);
  await expect(guest.locator(".side").first()).toContainText("P5");
  const notes = await openNotes(guest);
  await expect(notes.locator(".about p")).toHaveText(MARKUP);
  for (const window of [guest, notes]) await expect(window.locator("img")).toHaveCount(0);
  await context.close();
});

test("a link of the first version opens, and says so when it is cut off", async ({ page }) => {
  await page.goto(`./${EXAMPLE}`);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Before Friday's deploy");
  await expect(page.locator(".agenda tbody tr")).toHaveCount(3);
  for (const more of ["", "&present=1"]) {
    await page.goto(`./${EXAMPLE.slice(0, -30)}${more}`);
    await expect(page.getByText("This link is cut off.")).toBeVisible();
  }
});

for (const language of LANGUAGES) {
  test(`the pages fit a phone and have all their phrases, in ${language}`, async ({ page }) => {
    await page.setViewportSize({ width: 390, height: 844 });
    for (const [address, content] of [
      ["#/workshops?", ".shelf"],
      ["#/workshop/rebalancing-60?view=guide&", ".answered"],
      ["#/workshop/rebalancing-60?view=handout&", ".handout"],
      [`${EXAMPLE}&view=edit&`, ".fields select"],
      ["#/workshop/rebalancing-60?present=1&item=1&", ".talk .diagram text"],
    ] as const) {
      await page.goto(`./${address}lang=${language}`);
      await expect(page.locator(content).first()).toBeVisible();
      await expect(page.locator("main")).not.toContainText("⟦");
      expect(await misfits(page), address).toEqual([]);
    }
  });
}
