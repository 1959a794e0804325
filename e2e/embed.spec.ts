// Addresses for an iframe in a page of another origin. sizes.spec.ts fits every lesson into one.
import type { Page } from "@playwright/test";
import { LANGUAGES, SHOWCASES } from "./support/course.js";
import { misfits } from "./support/fit.js";
import { expect, test } from "./support/fixtures.js";
import { SCENARIO, linkTo, onSite, onlyFrame, openArticle, workDone } from "./support/hosts.js";
import { Player } from "./support/player.js";

const LESSON = "eager-protocol";
const WHOLE = [".caption", ".controls .next", ".controls .exit", ".panel.lead"];

async function embed(page: Page, address: string, { width = 640, height = 360, above = 0 } = {}) {
  await openArticle(
    page,
    `<input aria-label="Search" autofocus><div style="height: ${above}px"></div>
    <iframe width="${width}" height="${height}" style="border: 0" src="${onSite(`#/${address}`)}"></iframe>
    <div style="height: 3000px"></div>`,
  );
  return onlyFrame(page);
}

const hostState = (page: Page) =>
  page.evaluate(() => ({ scrollY, entries: history.length, address: location.href }));

test("a range offers only its own steps, and leaves the host as it was", async ({ page }) => {
  const player = new Player(await embed(page, `lesson/${LESSON}?embed=1&steps=3-5`, { above: 300 }), LESSON);
  const before = await hostState(page);
  await player.expectStep(3);
  await expect(page.getByRole("textbox")).toBeFocused();
  await expect(player.root).toContainText("step 1 of 3");
  await expect(player.back).toBeDisabled();
  await player.next.click();
  for (const [key, step] of [["End", 5], ["PageDown", 5], ["Home", 3], ["ArrowLeft", 3]] as const) {
    await page.keyboard.press(key);
    await player.expectStep(step);
  }
  expect(await hostState(page)).toEqual(before);
  await expect(player.root.getByRole("link")).toHaveAttribute("href", `#/lesson/${LESSON}?step=3`);
});

test("a step outside the range opens at its nearer end", async ({ page }) => {
  const player = new Player(await embed(page, `lesson/${LESSON}?embed=1&steps=2-3&step=6`), LESSON);
  await player.expectStep(3);
  await expect(player.next).toBeDisabled();
});

test("a range that the lesson does not have is named", async ({ page }) => {
  const frame = await embed(page, `lesson/${LESSON}?embed=1&steps=6-3`);
  await expect(frame.getByText("“6-3” is not a range of steps")).toBeVisible();
});

for (const address of [`lesson/${LESSON}?embed=1&step=99`, "lesson/eager-protocl?embed=1"]) {
  test(`the way out of ${address} stays embedded, and adds no history`, async ({ page }) => {
    const frame = await embed(page, address);
    const before = await hostState(page);
    await frame.getByRole("link").first().click();
    await new Player(frame, LESSON).expectStep(1);
    await expect(frame.getByRole("navigation")).toHaveCount(0);
    expect(await hostState(page)).toEqual(before);
  });
}

test("autoplay waits to be seen, and rests when it is out of sight", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "no-preference" });
  const frame = await embed(page, `lesson/${LESSON}?embed=1&steps=1-3&autoplay=1`, { above: 2000 });
  const player = new Player(frame, LESSON);
  await expect(player.button("Play")).toBeAttached();
  await page.locator("iframe").scrollIntoViewIfNeeded();
  await expect(player.button("Pause")).toBeVisible();
  await player.expectStep(1);
  await expect(player.root).toContainText("step 2 of 3", { timeout: 15_000 });

  await page.evaluate(() => scrollTo(0, 0));
  await expect(player.button("Play")).toBeAttached();
  expect(await workDone(frame)).toBe(0);
  await page.locator("iframe").scrollIntoViewIfNeeded();
  await expect(player.button("Pause")).toBeVisible();
  await expect(page.getByRole("textbox")).toBeFocused();
});

test("autoplay gives way to reduced motion", async ({ page }) => {
  const player = new Player(await embed(page, `lesson/${LESSON}?embed=1&autoplay=1`), LESSON);
  await player.drawn();
  await expect(player.button("Play")).toBeVisible();
});

for (const size of [{ width: 640, height: 360 }, { width: 360, height: 560 }]) {
  test(`a shared scenario plays without the editor in ${size.width}×${size.height}`, async ({ page }) => {
    const frame = await embed(page, `sandbox?s=${linkTo(SCENARIO)}&embed=1`, size);
    const next = frame.getByRole("region", { name: "C crashes" }).getByRole("button", { name: "Next step" });
    const captions = [];
    for (let more = true; more; ) {
      more = await next.isEnabled();
      captions.push(await frame.getByRole("status").innerText());
      expect(await misfits(frame, WHOLE)).toEqual([]);
      if (more) await next.click();
    }
    expect(captions).toContainEqual(expect.stringContaining("the pager went off"));
    await expect(frame.getByRole("textbox")).toHaveCount(0);
    await expect(frame.getByRole("link")).toHaveAttribute("href", /^#\/sandbox\?s=1\.[\w-]+&step=\d+$/);
  });
}

test("a link that is cut off says so", async ({ page }) => {
  const frame = await embed(page, `sandbox?s=${linkTo(SCENARIO).slice(0, 40)}&embed=1`);
  await expect(frame.getByText("This link is cut off")).toBeVisible();
});

for (const language of LANGUAGES) {
  for (const lesson of SHOWCASES) {
    test(`${lesson} in ${language} is complete in a frame 360 px wide`, async ({ page }) => {
      const frame = await embed(page, `lesson/${lesson}?embed=1&lang=${language}`, { width: 360, height: 560 });
      const player = new Player(frame, lesson, language);
      for (const [index, { id }] of player.text.steps.entries()) {
        if (index > 0) await player.next.click();
        await player.expectStep(index + 1);
        expect.soft(await misfits(frame, WHOLE), id).toEqual([]);
      }
    });
  }
}
