// Presenter mode.
import path from "node:path";
import { LANGUAGES, prose } from "./support/course.js";
import { misfits } from "./support/fit.js";
import { expect, test } from "./support/fixtures.js";
import { SITE, onSite, openFile } from "./support/hosts.js";
import { Player, seconds } from "./support/player.js";
import { itemsOf, openNotes, present, scan } from "./support/talk.js";

const FILE = path.join(SITE, "partiscope.html");
const LESSON = "eager-vs-cooperative";

test("the 30-minute workshop runs from the disk with only the keyboard", async ({ page }) => {
  test.slow();
  await openFile(page, FILE, "#/workshops");
  const start = page.getByRole("link", { name: "Present" }).first();
  await expect(start).toBeVisible();
  await expect(async () => {
    await page.keyboard.press("Tab");
    await expect(start).toBeFocused({ timeout: 50 });
  }).toPass({ intervals: [0] });
  await page.keyboard.press("Enter");
  const title = page.locator(".slide h1");
  await expect(title).toHaveText("Rebalancing in 30 minutes");

  const click = () => page.keyboard.press("PageDown");
  let questions = 0;
  for (const { lesson, steps, concludes, question } of itemsOf("rebalancing-30")) {
    if (!lesson) {
      await click();
      await expect(title).toHaveText(question ?? "");
      continue;
    }
    const player = new Player(page, lesson);
    for (const { number, asks } of steps) {
      await click();
      await player.expectStep(number);
      await player.drawn();
      if (!asks) continue;
      await expect(page.locator(".choice.right, .verdict p")).toHaveCount(0);
      await click();
      await expect(page.locator(".choice.right")).toBeVisible();
      await player.expectStep(number);
      questions++;
    }
    if (concludes) {
      await click();
      await expect(title).toHaveText(prose(lesson).takeaway);
    }
  }
  await click();
  await expect(title).toHaveText("Thank you");
  expect(questions).toBe(4);
});

test("a lesson's link starts a talk, which blanks, fills the screen and leaves at its step", async ({ page }) => {
  const player = await Player.open(page, LESSON, "step=2");
  await page.getByRole("link", { name: "Present" }).click();
  await expect(page.locator(".talk")).toBeVisible();
  await player.expectStep(2);

  const blank = page.getByRole("dialog", { name: "Blank screen" });
  for (const [cover, uncover] of [["b", "b"], [".", "PageDown"]] as const) {
    await page.keyboard.press(cover);
    await expect(blank).toHaveCSS("background-color", "rgb(0, 0, 0)");
    await page.keyboard.press(uncover);
    await expect(blank).toBeHidden();
    await player.expectStep(2);
  }
  const isFull = () => page.evaluate(() => document.fullscreenElement !== null);
  await page.keyboard.press("f");
  await expect.poll(isFull).toBe(true);
  await page.getByRole("button", { name: "Full screen" }).click();
  await expect.poll(isFull).toBe(false);

  for (const [key, shown] of [["ArrowRight", 0], ["ArrowRight", 1], ["ArrowLeft", 0]] as const) {
    await page.keyboard.press(key);
    await player.expectStep(3);
    await expect(page.locator(".choice.right")).toHaveCount(shown);
  }
  await page.getByRole("link", { name: "Leave presenter mode" }).click();
  await expect(page).toHaveURL(new RegExp(`#/lesson/${LESSON}\\?step=3$`));
  await expect(page.locator(".site-header")).toBeVisible();
  await expect(player.root).toBeFocused();
  await page.keyboard.press("ArrowRight");
  await player.expectStep(4);
});

for (const from of ["the site", "the disk"]) {
  test(`the notes follow the talk and take its keys, from ${from}`, async ({ page }) => {
    await page.clock.install();
    const address = "workshop/rebalancing-30?item=3&step=2";
    if (from === "the site") await present(page, address);
    else await openFile(page, FILE, `#/${address}&present=1`);
    const player = new Player(page, LESSON);
    await player.expectStep(2);
    const notes = await openNotes(page);
    await expect(notes.locator(".speaker")).toHaveCSS("display", "flex");
    await expect(notes.getByRole("heading", { level: 1 })).toHaveText("C shuts down");
    await expect(notes.locator(".about")).toContainText("The heart of the session");
    await expect(notes.locator(".coming")).toContainText("Predict: who stops reading?");

    await notes.keyboard.press("PageDown");
    await player.expectStep(3);
    await expect(player.caption).toContainText(await notes.locator(".shown").innerText());
    await expect(notes.locator(".answer")).toContainText("Only in the eager group");
    await expect(notes.locator(".say")).toContainText("ask for the mechanism");
    await expect(notes.locator(".coming")).toContainText("Reveal the answer");
    await expect(page.locator(".choice.right")).toHaveCount(0);
    await notes.getByRole("button", { name: "Next step" }).click();
    await expect(page.locator(".choice.right")).toBeVisible();

    await expect(notes.locator("header")).toContainText("On time");
    await page.clock.fastForward("07:00");
    await expect(notes.locator("header")).toContainText(/[56] min behind/);

    await page.keyboard.press("End");
    await expect(notes.getByRole("heading", { level: 1 })).toHaveText("Thank you");
    await page.getByRole("link", { name: "Leave presenter mode" }).click();
    await expect.poll(() => notes.isClosed()).toBe(true);
  });
}

test("it says when pop-ups are blocked", async ({ page }) => {
  await page.addInitScript(() => (window.open = () => null));
  await present(page, `lesson/${LESSON}`);
  await page.keyboard.press("n");
  await expect(page.getByRole("alert")).toContainText("Allow pop-ups");
});

test("a live fault starts from what is on screen, and one key returns to the script", async ({ page }) => {
  await present(page, "lesson/rebalance-storm?step=3&callback=100ms");
  const player = new Player(page, "rebalance-storm");
  await player.drawn();
  const [before, address] = [await player.look(), page.url()];

  await page.keyboard.press("x");
  await page.getByRole("combobox", { name: "What", exact: true }).selectOption("C");
  await page.getByRole("button", { name: /^Crash/ }).press("Enter");
  await expect(page.getByRole("button", { name: "Back to the script" })).toBeVisible();
  await expect(player.caption).toContainText(/C crashes/);
  await expect(page.locator(".side")).toHaveCount(1);
  // A fault lands on the next whole millisecond.
  expect(seconds((await player.look()).clock)).toBeCloseTo(seconds(before.clock), 2);
  await expect(async () => {
    await page.keyboard.press("PageDown");
    await expect(player.caption).toContainText(/session/, { timeout: 500 });
  }).toPass();
  await expect(page.locator(".live")).toBeVisible();

  await page.keyboard.press("r");
  await player.expectStep(3);
  await player.drawn();
  expect(await player.look()).toEqual(before);
  expect(page.url()).toBe(address);
  await page.keyboard.press("PageDown");
  await player.expectStep(4);
});

test("the QR code opens the step on a phone, once the site has a public address", async ({ page }) => {
  await present(page, "workshop/rebalancing-60?item=5&step=4&theme=dark");
  await page.keyboard.press("q");
  await expect(page.getByText("Phones cannot reach this copy")).toBeVisible();
  await expect(page.getByRole("img", { name: "QR code" })).toHaveCount(0);
  const field = page.getByLabel("The site's public address");
  for (const address of ["example.com", "http://localhost:8080/", "file:///talks/partiscope.html"]) {
    await field.fill(address);
    await field.press("Enter");
    await expect(page.locator(".phones").getByRole("alert")).toContainText("Give an address");
  }
  await field.fill("https://example.com/kafka/#/workshops");
  await field.press("Enter");
  const fragment = `#/lesson/${LESSON}?step=4&callback=500ms`;
  expect(await scan(page)).toBe(`https://example.com/kafka/${fragment}`);
  await expect(page.locator(".address")).toHaveText(`https://example.com/kafka/${fragment}`);

  await page.keyboard.press("Escape");
  await page.keyboard.press("End");
  await page.keyboard.press("q");
  expect(await scan(page)).toBe("https://example.com/kafka/#/workshop/rebalancing-60?view=handout");

  await page.goto(onSite(fragment));
  const player = new Player(page, LESSON);
  await player.expectStep(4);
  await expect(player.slider("Callback time")).toHaveAttribute("aria-valuetext", /^500\sms$/);
});

for (const language of LANGUAGES) {
  test(`every slide fits a projector, in ${language}`, async ({ page }) => {
    test.setTimeout(300_000);
    await page.setViewportSize({ width: 1280, height: 720 });
    await present(page, `workshop/rebalancing-90?lang=${language}`);
    const faults = [];
    while (!page.url().includes("item=end")) {
      await page.keyboard.press("PageDown");
      const parts = (await page.locator(".slide").count()) ? [".slide h1"] : [".caption", ".board", ".controls"];
      faults.push(...(await misfits(page, parts)).map((fault) => `${page.url().split("?")[1]}: ${fault}`));
    }
    expect(faults).toEqual([]);
  });
}
