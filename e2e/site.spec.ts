// The pages around the lessons.
import { LANGUAGES, LESSONS, TRACKS, prose } from "./support/course.js";
import { expect, test } from "./support/fixtures.js";
import { Player } from "./support/player.js";

test("the home page shows a comparison, and starts the course", async ({ page }) => {
  await page.goto("./");
  const reel = new Player(page, "eager-vs-cooperative");
  await reel.drawn();
  await expect(reel.root.getByRole("heading", { name: "Eager", exact: true })).toBeInViewport();
  // With reduced motion it waits to be asked.
  await expect(reel.button("Play")).toBeVisible();

  const [first = "", second = ""] = LESSONS;
  await page.getByRole("link", { name: "Start the course" }).click();
  await new Player(page, first).expectStep(1);
  await page.getByRole("link", { name: "Next lesson" }).click();
  await new Player(page, second).expectStep(1);
});

for (const language of LANGUAGES) {
  test(`the home page lists every lesson in ${language}`, async ({ page }) => {
    await page.goto(`./#/?lang=${language}`);
    const links = page.getByRole("listitem").getByRole("link");
    await expect(links).toContainText(LESSONS.map((lesson) => prose(lesson, language).title));
    expect(await links.evaluateAll((all) => all.map((link) => link.getAttribute("href")))).toEqual(
      LESSONS.map((lesson) => `#/lesson/${lesson}?lang=${language}`),
    );
  });

  for (const { id, lessons } of TRACKS) {
    test(`the recap of ${id} in ${language} is complete, and prints on one page`, async ({ page }) => {
      await page.goto(`./#/recap/${id}?lang=${language}`);
      const advice = lessons.map((lesson) => prose(lesson, language).takeaway);
      await expect(page.getByRole("listitem")).toContainText(advice);
      for (const format of ["A4", "Letter"]) {
        const margin = { top: "1cm", right: "1cm", bottom: "1cm", left: "1cm" };
        const pdf = (await page.pdf({ format, margin })).toString("latin1");
        expect(pdf.match(/\/Type \/Page\b/g), format).toHaveLength(1);
      }
    });
  }
}
