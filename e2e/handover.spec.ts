// The lean build gives way to the full one. These need a release, or `dist --quick --complete`.
import type { Page } from "@playwright/test";
import { LESSONS } from "./support/course.js";
import { expect, test } from "./support/fixtures.js";
import { Player } from "./support/player.js";

const LESSON = "eager-protocol";

/** Notes each build that is fetched, and can hold the full one back. */
async function watchBuilds(page: Page) {
  const index = await (await page.request.get("./")).text();
  const [, lean] = /data-lean="(.+?)\.js"/.exec(index) ?? [];
  if (!lean) throw new Error("this site has no lean build");
  const builds = { fetched: [] as string[], pages: 0, full: Promise.resolve() };
  page.on("load", () => builds.pages++);
  await page.route("**/*.wasm", async (route) => {
    const isLean = route.request().url().includes(lean);
    builds.fetched.push(isLean ? "lean" : "full");
    if (!isLean) await builds.full;
    await route.fallback();
  });
  return builds;
}

const started = (page: Page) => expect(page.locator("html:not([aria-busy]) main")).toHaveCount(1);

for (const [address, build] of [
  ["", "lean"],
  ["#/?lang=ko&theme=dark", "lean"],
  ["#/lesson/eager-vs-cooperative?step=2&callback=100ms&embed=1", "lean"],
  ["#/recap/rebalancing", "lean"],
  ["#/checked?lesson=none", "full"],
  ["#/lesson/no-such-lesson", "full"],
  [`#/lesson/${LESSON}?step=2&something-new=1`, "full"],
]) {
  test(`"${address}" fetches only the ${build} build`, async ({ page }) => {
    const builds = await watchBuilds(page);
    await page.goto(`./${address}`);
    await started(page);
    expect(builds.fetched).toEqual([build]);
  });
}

test("no lesson needs both builds", async ({ page }) => {
  test.slow();
  const builds = await watchBuilds(page);
  for (const lesson of LESSONS) {
    await page.goto("about:blank");
    await Player.open(page, lesson);
    expect(builds.fetched.splice(0), `lessons/course.toml must mark ${lesson} full`).toHaveLength(1);
  }
});

test("another page shows that it is loading, and keeps the history", async ({ page }) => {
  const builds = await watchBuilds(page);
  let arrive = () => {};
  builds.full = new Promise((resolve) => (arrive = resolve));
  const player = await Player.open(page, LESSON);
  await page.keyboard.press("ArrowRight");
  await page.getByRole("link", { name: /^Checked against \d/ }).click();
  await expect(page.getByText("Loading…")).toBeVisible();
  arrive();
  await expect(page.getByRole("heading", { name: "Checked against Kafka" })).toBeVisible();
  await expect(page.locator(".cases")).toHaveCSS("display", "grid");
  await started(page);

  await page.goBack();
  await player.expectStep(2);
  await page.keyboard.press("ArrowRight");
  await player.expectStep(3);
  expect(builds).toMatchObject({ fetched: ["lean", "full"], pages: 1 });
});

test("a new parameter leaves the lesson playing until the full build has come", async ({ page }) => {
  const builds = await watchBuilds(page);
  let arrive = () => {};
  builds.full = new Promise((resolve) => (arrive = resolve));
  const player = await Player.open(page, LESSON);
  await page.evaluate(() => (location.hash += "something-new=1"));
  await expect(page.locator("html")).toHaveAttribute("aria-busy", "true");
  await page.keyboard.press("ArrowRight");
  await player.expectStep(2);
  arrive();
  await started(page);

  await player.expectStep(2);
  await page.keyboard.press("ArrowRight");
  await expect(page).toHaveURL(/something-new=1&step=3$/);
  expect(builds).toMatchObject({ fetched: ["lean", "full"], pages: 1 });
});

for (const file of ["lesson.toml", "scenario.toml"]) {
  test(`a ${file} that the lean build cannot read goes to the full one`, async ({ page }) => {
    const builds = await watchBuilds(page);
    await page.route(`**/${file}`, (route) => route.fulfill({ body: "new = 1" }), { times: 1 });
    await Player.open(page, LESSON);
    expect(builds.fetched).toEqual(["lean", "full"]);
  });
}

test("a full build that does not come is reported", async ({ page, problems }) => {
  await Player.open(page, LESSON);
  await page.route("**/*.wasm", (route) => route.fulfill({ status: 503 }));
  await page.getByRole("link", { name: /^Checked against \d/ }).click();
  await expect(page.getByRole("alert")).toContainText("503");
  await expect(page.getByText("Partiscope could not start")).toBeVisible();
  expect(problems.splice(0)).toEqual([expect.stringContaining("503")]);
});
