// From a phone to a projector, and in somebody else's frame. The walk covers 1280×720.
import type { Page } from "@playwright/test";
import { LANGUAGES, LESSONS, SHOWCASES, TRACKS } from "./support/course.js";
import { misfits } from "./support/fit.js";
import { expect, test } from "./support/fixtures.js";
import { Player } from "./support/player.js";

const PHONE = { width: 390, height: 844 };
const PROJECTOR = { width: 1920, height: 1080 };
const WHOLE = [".panel", ".caption", ".controls"];

/** Checks each step, and each question again once it is answered. */
async function expectEveryStepToFit(player: Player, whole: string[]) {
  for (const [index, { id, asks }] of player.text.steps.entries()) {
    if (index > 0) await player.next.press("Enter");
    await player.expectStep(index + 1);
    expect.soft(await misfits(player.host, whole), id).toEqual([]);
    if (!asks) continue;
    await player.choices.first().press("Enter");
    expect.soft(await misfits(player.host, whole), `${id}, answered`).toEqual([]);
  }
}

/** Opens an article with a field that has the focus, and the lesson in a 640×360 frame. */
async function embed(page: Page, lesson: string, language = "en") {
  const body = `<!doctype html><link rel="icon" href="logo.svg"><input aria-label="Search" autofocus>
    <iframe width="640" height="360" style="border: 0"
      src="./#/lesson/${lesson}?embed=1&lang=${language}"></iframe>`;
  await page.route("**/article.html", (route) => route.fulfill({ contentType: "text/html", body }));
  await page.goto("./article.html");
  const [frame] = page.mainFrame().childFrames();
  if (!frame) throw new Error("the article has no frame");
  const player = new Player(frame, lesson, language);
  await player.drawn();
  return player;
}

for (const language of LANGUAGES) {
  for (const lesson of SHOWCASES) {
    test(`${lesson} in ${language} reflows on a phone`, async ({ page }) => {
      await page.setViewportSize(PHONE);
      await expectEveryStepToFit(await Player.open(page, lesson, `lang=${language}`), []);
    });

    test(`${lesson} in ${language} fits a projector`, async ({ page }) => {
      await page.setViewportSize(PROJECTOR);
      await expectEveryStepToFit(await Player.open(page, lesson, `lang=${language}`), WHOLE);
    });
  }

  for (const lesson of LESSONS) {
    test(`${lesson} in ${language} is complete in a 640×360 frame`, async ({ page }) => {
      await expectEveryStepToFit(await embed(page, lesson, language), WHOLE);
    });
  }

  test(`the other pages in ${language} reflow at every size`, async ({ page }) => {
    for (const address of ["", `recap/${TRACKS[0]?.id}`, "nowhere"]) {
      await page.goto(`./#/${address}?lang=${language}`);
      await expect(page.getByRole("listitem").getByRole("link").last()).toBeVisible();
      if (address === "") await new Player(page, "eager-vs-cooperative", language).drawn();
      for (const size of [PHONE, { width: 640, height: 360 }, { width: 1280, height: 720 }, PROJECTOR]) {
        await page.setViewportSize(size);
        expect.soft(await misfits(page), `#/${address} at ${size.width}`).toEqual([]);
      }
    }
  });
}

test("a frame leaves its host's focus, keys and history alone", async ({ page }) => {
  const player = await embed(page, "eager-protocol");
  const entries = await page.evaluate(() => history.length);
  await expect(page.getByRole("textbox", { name: "Search" })).toBeFocused();
  await expect(player.host.getByRole("navigation")).toHaveCount(0);
  await page.keyboard.press("ArrowRight");
  await player.next.click();
  await player.expectStep(2);
  await page.keyboard.press("ArrowRight");
  await player.expectStep(3);
  expect(await page.evaluate(() => history.length)).toBe(entries);
  const wayOut = player.root.getByRole("link", { name: "Open in Partiscope" });
  await expect(wayOut).toHaveAttribute("href", "#/lesson/eager-protocol?lang=en&step=3");
});

test("a frame reaches every diagram through its tabs", async ({ page }) => {
  const player = await embed(page, "eager-protocol");
  for (const name of ["Messages", "Lanes", "Stage"]) {
    await player.button(name).click();
    await expect(player.root.locator(`.panel.${name.toLowerCase()} text`).first()).toBeInViewport();
    expect(await misfits(player.host, WHOLE), name).toEqual([]);
  }
});
