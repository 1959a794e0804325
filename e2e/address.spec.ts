// Addresses, the browser's history, and addresses that lead nowhere.
import { LESSONS, prose } from "./support/course.js";
import { expect, test } from "./support/fixtures.js";
import { Player } from "./support/player.js";

const LESSON = "eager-vs-cooperative";
const MARKUP = "<img src=x onerror=alert(1)>";

test("a step opens by its number or its id", async ({ page }) => {
  const player = await Player.open(page, LESSON, "step=5");
  await player.expectStep(5);
  await page.goto(`./#/lesson/${LESSON}?step=${player.text.steps[1]?.id}`);
  await player.expectStep(2);
});

test("language and theme come from the address, and their buttons write it", async ({ page }) => {
  const korean = await Player.open(page, LESSON, "step=2&lang=ko&theme=dark");
  await korean.expectStep(2);
  await expect(page.locator("html")).toHaveAttribute("lang", "ko");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");

  await page.getByRole("button", { name: "English" }).click();
  await new Player(page, LESSON).expectStep(2);
  await page.getByRole("button", { name: "Theme" }).click();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "light");
  await expect(page).toHaveURL(/step=2&lang=en&theme=light$/);
});

test("what-if values are kept in the address, and a reload gives the same run", async ({ page }) => {
  const player = await Player.open(page, LESSON, "step=the-bill&callback=100ms");
  await expect(player.slider("Callback time")).toHaveAttribute("aria-valuetext", /^100\sms$/);
  await player.slider("Partitions").press("End");
  await expect(page).toHaveURL(/callback=100ms&partitions=6$/);
  const before = await player.look();
  await page.reload();
  await player.drawn();
  expect(await player.look()).toEqual(before);
});

test("the browser's Back and Forward retrace steps and pages", async ({ page }) => {
  await page.goto("./");
  await page.getByRole("link", { name: "Step through this comparison" }).click();
  const player = new Player(page, LESSON);
  await player.next.click();
  await player.next.click();
  await expect(page).toHaveURL(/step=3$/);
  for (const step of [2, 1]) {
    await page.goBack();
    await player.expectStep(step);
  }
  await page.goBack();
  await expect(page.getByRole("link", { name: "Continue: Eager vs Cooperative" })).toBeVisible();
  for (const step of [1, 2, 3]) {
    await page.goForward();
    await player.expectStep(step);
  }
});

test("an unknown page lists the lessons", async ({ page }) => {
  for (const address of ["nowhere", "recap/nothing"]) {
    await page.goto(`./#/${address}`);
    await expect(page.getByRole("heading", { name: "There is no such page" })).toBeVisible();
    await expect(page.getByRole("listitem").getByRole("link")).toHaveCount(LESSONS.length);
  }
});

test("a misspelt lesson offers the nearest one", async ({ page }) => {
  await page.goto("./#/lesson/eager-protocl");
  await expect(page.getByText("Did you mean this one?")).toBeVisible();
  await page.getByRole("main").getByRole("link").first().click();
  await new Player(page, "eager-protocol").expectStep(1);
});

test("an unknown step lists the steps", async ({ page }) => {
  const { steps } = prose(LESSON);
  for (const step of ["0", `${steps.length + 1}`, "orphaned"]) {
    await page.goto(`./#/lesson/${LESSON}?step=${step}`);
    await expect(page.getByRole("heading")).toHaveText(`This lesson has no step “${step}”`);
  }
  const links = page.getByRole("main").getByRole("link");
  await expect(links).toHaveText(steps.map((step) => step.heading));
  await links.nth(1).click();
  await new Player(page, LESSON).expectStep(2);
});

test("an unknown what-if value is named, and the usual one is used", async ({ page }) => {
  const player = await Player.open(page, LESSON, "callback=7s");
  await expect(page.getByText("“callback” cannot be set to “7s”")).toBeVisible();
  await expect(player.button("Reset")).toBeDisabled();
});

test("markup in an address stays text", async ({ page }) => {
  for (const start of ["", `${LESSON}?step=`, `${LESSON}?callback=`]) {
    await page.goto("about:blank");
    await page.goto(`./#/lesson/${start}${encodeURIComponent(MARKUP)}`);
    await expect(page.getByText(`“${MARKUP}”`)).toBeVisible();
    await expect(page.getByRole("main").locator("img")).toHaveCount(0);
  }
});

test("a file that fails to load is named, and can be tried again", async ({ page, problems }) => {
  await page.route("**/scenario.toml", (route) => route.fulfill({ status: 503 }), { times: 1 });
  await page.goto(`./#/lesson/${LESSON}`);
  await expect(page.getByText(`lessons/${LESSON}/scenario.toml: HTTP 503`)).toBeVisible();
  await page.getByRole("button", { name: "Try again" }).click();
  await new Player(page, LESSON).expectStep(1);
  expect(problems.splice(0)).toEqual([expect.stringContaining("503")]);
});

test("a broken lesson file is reported with its line", async ({ page }) => {
  await page.route("**/lesson.toml", (route) => route.fulfill({ body: "\nshwo = []" }));
  await page.goto(`./#/lesson/${LESSON}`);
  await expect(page.getByText(/^lesson\.toml: line 2: .*`shwo`/)).toBeVisible();
});
