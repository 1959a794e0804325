// WCAG 2.2 AA on every kind of page: in both themes, and at 200% zoom.
import path from "node:path";
import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { faintLabels } from "./support/contrast.js";
import { TRACKS, stepsWithEachPanel } from "./support/course.js";
import { openDraft } from "./support/draft.js";
import { misfits } from "./support/fit.js";
import { expect, test } from "./support/fixtures.js";
import { focusFaults } from "./support/focus.js";
import { SCENARIO, onSite } from "./support/hosts.js";
import { Player } from "./support/player.js";
import { QUIET, Sandbox } from "./support/sandbox.js";
import { Share, paste } from "./support/share.js";

const WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
const LAPTOP = { width: 1280, height: 720 };
/** What a laptop's window holds at 200%. */
const ZOOMED = { width: 640, height: 360 };

test.use({ viewport: LAPTOP });
// A test audits up to three states, three times each.
test.describe.configure({ timeout: 90_000 });

async function violations(page: Page) {
  // The other mode opens a page for each run, only to reach frames of other origins.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().withTags(WCAG).analyze();
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.target.join(" ")}: ${node.failureSummary}`),
  );
  return [...found, ...(await faintLabels(page))];
}

/** A pop-up may cover what is behind it, so `covering` leaves the focus unchecked. */
async function audit(page: Page, state: string, { covering = false } = {}) {
  for (const [colorScheme, size] of [["light", LAPTOP], ["dark", LAPTOP], ["dark", ZOOMED]] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(size);
    const faults = [...(await misfits(page)), ...(await violations(page))];
    if (colorScheme === "dark" && !covering) faults.push(...(await focusFaults(page)));
    expect.soft(faults, `${state}, ${colorScheme}, ${size.width} px wide`).toEqual([]);
  }
  await page.setViewportSize(LAPTOP);
}

/** Addresses, each with something that shows once its page is complete. */
const PAGES = {
  "": ".showreel .diagram text",
  [`recap/${TRACKS[0]?.id}?lang=ko`]: ".recap li p",
  "checked?lesson=eager-protocol&run=crash.eager": "article .diagram text",
  challenges: ".lesson-card",
  "challenge/notice-the-crash": ".diagram text",
  "glossary?lang=ko": ".glossary dd",
  workshops: ".shelf",
  "workshop/rebalancing-30?view=guide": ".answered",
  "workshop/rebalancing-30?present=1": ".slide h1",
  nowhere: ".problem a",
  "lesson/eager-protocol?step=99": ".problem a",
  "sandbox?s=1.cut": ".problem, [role=alert]",
  "lesson/rolling-deploy?step=1": ".diagram text",
  "lesson/eager-vs-cooperative?step=the-bill&embed=1": ".diagram text",
};

for (const [address, part] of Object.entries(PAGES)) {
  test(`#/${address}`, async ({ page }) => {
    await page.goto(`./#/${address}`);
    await page.locator(part).filter({ visible: true }).first().waitFor();
    await audit(page, "the page");
  });
}

for (const { lesson, step, panels } of stepsWithEachPanel()) {
  test(`${lesson} shows ${panels.join(", ")}`, async ({ page }) => {
    await Player.open(page, lesson, `step=${step}`);
    await audit(page, step);
  });
}

test("a question, open and answered", async ({ page }) => {
  const player = await Player.open(page, "eager-vs-cooperative", "step=predict");
  await audit(page, "open");
  await player.button("In neither").click();
  await audit(page, "answered wrongly");
});

test("a term's definition", async ({ page }) => {
  const player = await Player.open(page, "groups-101");
  await player.caption.getByRole("button").first().click();
  await expect(page.locator(".definition")).not.toBeEmpty();
  await audit(page, "the definition");
});

test("the inspector and the list of keys", async ({ page }) => {
  const player = await Player.open(page, "eager-protocol", "step=member-list&lang=ko");
  await player.root.locator("[data-event]").last().click();
  await expect(page.locator(".inspector")).toBeVisible();
  await audit(page, "the inspector");
  await page.keyboard.press("?");
  await expect(page.locator(".shortcuts")).toBeVisible();
  await audit(page, "the keys", { covering: true });
});

test("the sandbox's form, with its pop-ups", async ({ page }) => {
  await openDraft(page, SCENARIO);
  const sandbox = new Sandbox(page);
  await audit(page, "the form");
  await sandbox.button("Why?").click();
  await page.locator(".why li button").first().click();
  await sandbox.button("Break something").click();
  await audit(page, "Why? and Break something", { covering: true });
});

test("the sandbox's text, with an error and the File menu", async ({ page }) => {
  const sandbox = await Sandbox.open(page);
  await sandbox.write(QUIET.replace("rate", "rait"));
  await expect(sandbox.button("Line 7")).toBeVisible();
  await audit(page, "the text");
  await sandbox.button("File").click();
  await audit(page, "the menu", { covering: true });
});

test("the sandbox's import", async ({ page }) => {
  await (await Sandbox.open(page)).tab("Import");
  const samples = ["01-java-escapes.properties", "11-describe-all-groups.txt"];
  const files = samples.map((name) => path.join(import.meta.dirname, "../import/tests/samples", name));
  await page.getByRole("tabpanel").locator("input[type=file]").setInputFiles(files);
  await expect(page.getByLabel("Time for each record")).toBeVisible();
  await audit(page, "the report");
});

test("Compare modes, and one of its runs", async ({ page }) => {
  await openDraft(page, QUIET);
  await page.locator("#tab-compare").click();
  await page.locator(".tables[aria-busy=false] td b:not(:empty)").last().waitFor();
  await audit(page, "the grid");
  await page.locator("[data-incident=crash] [data-mode=kip848] button").click();
  await expect(page.getByRole("dialog").locator(".player")).toBeFocused();
  await audit(page, "a run");
});

test("the Share dialog", async ({ page }) => {
  await Player.open(page, "eager-protocol");
  const share = await Share.open(page);
  await audit(page, "a link");
  await share.choose("Mermaid");
  await audit(page, "Mermaid");
});

test("the workshop editor", async ({ page }) => {
  await page.goto("./#/workshops");
  await page.getByRole("link", { name: "Make a playlist" }).click();
  await page.getByLabel("What to add").selectOption("Lesson: Eager vs Cooperative");
  await page.getByRole("button", { name: "Add" }).click();
  await audit(page, "a playlist");
});

test("presenter mode, with its speaker notes and its QR code", async ({ page }) => {
  await page.goto("./#/lesson/eager-vs-cooperative?step=predict&present=1");
  await new Player(page, "eager-vs-cooperative").drawn();
  await audit(page, "a question");
  const [notes] = await Promise.all([page.waitForEvent("popup"), page.keyboard.press("n")]);
  await expect(notes.getByRole("timer")).toBeVisible();
  await audit(notes, "the notes");
  await page.keyboard.press("q");
  await expect(page.getByLabel("The site's public address")).toBeVisible();
  await audit(page, "the QR code's form", { covering: true });
});

test("the element", async ({ page }) => {
  const player = '<partiscope-player lesson="eager-protocol" step="3"></partiscope-player>';
  await paste(page, `<html lang="en"><title>Host</title><script src="${onSite("partiscope.js")}"></script>${player}`);
  await new Player(page, "eager-protocol").drawn();
  await audit(page, "the element");
});

test("the notice that the page cannot run", async ({ page }) => {
  await page.addInitScript(() => Reflect.deleteProperty(window, "WebAssembly"));
  await page.goto("./");
  await expect(page.getByRole("alert").getByText("It needs WebAssembly")).toBeVisible();
  await audit(page, "the notice");
});

test("Tab passes through the sandbox's editor and player, and out of the page", async ({ page }) => {
  const sandbox = await Sandbox.open(page);
  await sandbox.tab("Text");
  const stops = new Set<string>();
  for (let press = 0; press < 200 && !stops.has("body"); press++) {
    await page.keyboard.press("Tab");
    stops.add(await page.evaluate(() => document.activeElement?.localName ?? ""));
  }
  expect([...stops]).toEqual(expect.arrayContaining(["textarea", "input", "body"]));
});

test("the audit finds a faint label, a nameless button and a covered one", async ({ page }) => {
  await paste(
    page,
    `<div class="diagram"><svg><rect width="99" height="40" fill="#777"/><text y="20" fill="#fff">A</text></svg></div>
    <button></button><div style="position: fixed; inset: 0"></div>`,
  );
  expect(await violations(page)).toEqual(
    expect.arrayContaining([expect.stringMatching(/^button-name/), expect.stringMatching(/^"A".*4\.48$/)]),
  );
  expect(await focusFaults(page)).toEqual(['button "" is hidden when it has the focus']);
});
