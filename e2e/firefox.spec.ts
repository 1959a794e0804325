// The essentials in an ordinary Firefox. Puppeteer drives it through WebDriver BiDi, because
// Playwright needs a patched one.
import path from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, type Page, launch } from "puppeteer-core";
import { findFirefox } from "./support/browsers.js";
import { nativeSteps } from "./support/command.js";
import { prose } from "./support/course.js";
import { test as base, expect } from "./support/fixtures.js";
import { SITE, linkTo, onSite } from "./support/hosts.js";
import { QUIET } from "./support/sandbox.js";

const LESSON = "eager-vs-cooperative";

let firefox: Browser;

const test = base.extend<{ tab: Page }>({
  tab: async ({ problems }, use, info) => {
    const tab = await firefox.newPage();
    tab.on("console", (message) => message.type() === "error" && problems.push(`console error: ${message.text()}`));
    tab.on("pageerror", (error) => problems.push(`page error: ${String(error)}`));
    await use(tab);
    await tab.screenshot({ path: `${info.outputPath("firefox")}.png` });
    await tab.close();
  },
});

// One after the other, so that Firefox starts once.
test.describe.configure({ mode: "default" });

test.beforeAll(async () => {
  firefox = await launch({
    browser: "firefox",
    executablePath: findFirefox(),
    defaultViewport: { width: 1280, height: 720 },
    extraPrefsFirefox: { "ui.prefersReducedMotion": 1 },
    // The test's own limit applies.
    timeout: 0,
  });
});
test.afterAll(() => firefox.close());

const texts = (tab: Page, selector: string) => tab.$$eval(selector, (all) => all.map((each) => each.textContent));
const caption = async (tab: Page) => (await texts(tab, ".caption [role=status]")).join();

async function open(tab: Page, address: string) {
  await tab.goto(address);
  await tab.waitForSelector(".diagram text", { visible: true });
}

test("a lesson steps, with the native results", async ({ tab, command }) => {
  await open(tab, onSite(`#/lesson/${LESSON}?lang=en`));
  for (const [index, step] of (await nativeSteps(command, LESSON, "en")).entries()) {
    if (index > 0) await tab.keyboard.press("ArrowRight");
    await expect.poll(() => caption(tab)).toBe(step.caption);
    expect(await texts(tab, ".clock time")).toEqual([step.clock]);
    for (const [name, values] of Object.entries(step.figures)) {
      expect(await texts(tab, `[data-figure="${name}"] .value b`), name).toEqual(values);
    }
  }
});

test("the sandbox runs a scenario, and breaks it", async ({ tab }) => {
  await open(tab, onSite(`#/sandbox?s=${linkTo(QUIET)}&t=30s&lang=en`));
  await tab.locator(".stage .disc.member-1").click();
  await tab.locator(".deeds ::-p-text(Crash)").click();
  await expect.poll(() => caption(tab)).toContain("B crashes");
});

test("the single file opens from the disk", async ({ tab }) => {
  await open(tab, `${pathToFileURL(path.join(SITE, "partiscope.html")).href}#/lesson/${LESSON}?lang=ko`);
  await tab.locator(".controls .next").click();
  await expect.poll(() => caption(tab)).toContain(`${prose(LESSON, "ko").steps[1]?.heading}. `);
});
