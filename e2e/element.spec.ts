// <partiscope-player>, in a page of another origin and in one from the disk.
import path from "node:path";
import { pathToFileURL } from "node:url";
import type { Locator, Page } from "@playwright/test";
import type { StepChange } from "../src/element/partiscope.js";
import { expect, test } from "./support/fixtures.js";
import * as hosts from "./support/hosts.js";
import { Player } from "./support/player.js";

const LESSON = "eager-protocol";
const GAP = '<div style="height: 3000px"></div>';
const inline = (scenario: string) => `<script type="application/toml">${scenario}</script>`;

async function open(page: Page, body: string, headers?: Record<string, string>) {
  await hosts.openArticle(page, `<script src="${hosts.onSite("partiscope.js")}"></script>${body}`, headers);
  return page.locator("partiscope-player");
}

const set = (element: Locator, name: string, value: string) =>
  element.evaluate((host, [name = "", value = ""]) => host.setAttribute(name, value), [name, value]);

test("it plays, and leaves the page's focus, title, address and history alone", async ({ page }) => {
  await open(page, `<input autofocus><partiscope-player lesson="${LESSON}" steps="2-4"></partiscope-player>`);
  const state = () => page.evaluate(() => [document.title, location.href, history.length, document.documentElement.attributes.length]);
  const [player, before] = [new Player(page, LESSON), await state()];
  await player.expectStep(2);
  await player.drawn();
  await expect(page.getByRole("textbox")).toBeFocused();
  await player.next.click();
  await page.keyboard.press("End");
  await player.expectStep(4);
  expect(await state()).toEqual(before);
  await expect(page.getByRole("main")).toHaveCount(0);
});

test("the page's styles and its own do not mix", async ({ page }) => {
  const element = await open(page, `<p class="card">Mine</p><partiscope-player lesson="${LESSON}" style="width: 640px"></partiscope-player>`);
  await new Player(page, LESSON).drawn();
  await expect(page.getByText("Mine")).toHaveCSS("border-top-width", "0px");
  const place = "partiscope-player { position: fixed; top: 0; left: 0 } body > p { display: none }";
  await page.addStyleTag({ content: place });
  const before = await element.screenshot();
  await page.addStyleTag({
    content: "html { font-size: 10px } * { color: red; font: 30px/3 serif; letter-spacing: 4px; --ink: red } p, button, svg { margin: 40px }",
  });
  expect((await element.screenshot()).equals(before)).toBe(true);
});

test("attributes take effect at once", async ({ page }) => {
  const element = await open(page, `<partiscope-player lesson="${LESSON}"></partiscope-player>`);
  const player = new Player(page, LESSON);
  await player.expectStep(1);
  await set(element, "step", player.text.steps[3]?.id ?? "");
  await player.expectStep(4);
  await set(element, "theme", "dark");
  await expect(player.root).toHaveCSS("color-scheme", "dark");
  await set(element, "site", "https://example.com/partiscope/");
  await expect(player.root.getByRole("link")).toHaveAttribute("href", /^https:\/\/example.com\/partiscope\/#\/lesson\/eager-protocol\?(?!.*embed)/);
  await set(element, "steps", "2-3");
  await player.expectStep(3);
  await set(element, "lang", "ko");
  await new Player(page, LESSON, "ko").expectStep(3);
});

test("another lesson opens at the page's step, not the reader's", async ({ page }) => {
  const element = await open(page, `<partiscope-player lesson="${LESSON}" step="2"></partiscope-player>`);
  await new Player(page, LESSON).next.click();
  await expect(element).toHaveAttribute("step", "3");
  await set(element, "lesson", "dynamic-vs-static");
  await new Player(page, "dynamic-vs-static").expectStep(2);
});

test("what-if values start as the page sets them, and then are the reader's", async ({ page }) => {
  const element = await open(page, '<partiscope-player lesson="eager-vs-cooperative" set="callback=100ms" style="height: 600px"></partiscope-player>');
  const player = new Player(page, "eager-vs-cooperative");
  const slider = player.slider("Callback time");
  await expect(slider).toHaveAttribute("aria-valuetext", /^100\sms$/);
  await slider.press("Home");
  await player.next.click();
  await expect(slider).toHaveAttribute("aria-valuetext", /^0/);
  await set(element, "set", "callback=100ms partitions=6");
  await expect(slider).toHaveAttribute("aria-valuetext", /^100\sms$/);
  await player.expectStep(2);
});

test("it takes its language and colours from the page around it", async ({ page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await open(page, `<div lang="ko-KR"><partiscope-player lesson="${LESSON}"></partiscope-player></div>`);
  await expect(new Player(page, LESSON, "ko").root.locator(".frame")).toHaveCSS("color", "rgb(27, 34, 48)");
});

test("each change of step is an event", async ({ page }) => {
  const element = await open(page, `<partiscope-player lesson="${LESSON}"></partiscope-player>`);
  const events = await page.evaluateHandle(() => {
    const heard: (StepChange & { attribute: unknown })[] = [];
    const player = document.querySelector("partiscope-player");
    player?.addEventListener("stepchange", ({ detail }) => heard.push({ ...detail, attribute: player.getAttribute("step") }));
    return heard;
  });
  const player = new Player(page, LESSON);
  await player.next.click();
  await set(element, "step", "5");
  await player.expectStep(5);
  const { steps } = player.text;
  expect(await events.jsonValue()).toEqual(
    [2, 5].map((step) => ({ step, id: steps[step - 1]?.id, steps: steps.length, attribute: `${step}` })),
  );
});

test("a scenario comes from a file or from the page, and may change", async ({ page }) => {
  await page.route("**/crash.toml", (route) => route.fulfill({ body: hosts.SCENARIO }));
  const element = await open(page, `<partiscope-player src="crash.toml">${inline(hosts.SCENARIO.replace("C crashes", "<i>Inline</i>"))}</partiscope-player>`);
  await expect(element.getByRole("region", { name: "C crashes" })).toBeVisible();
  await set(element, "src", "");
  await expect(element.getByRole("region", { name: "<i>Inline</i>" })).toBeVisible();
  await element.locator("script").evaluate((script) => (script.textContent = "version = 1\nduraton = 1"));
  await expect(element.getByText(/line 2: .*duraton/)).toBeVisible();
});

test("what is wrong is named", async ({ page, problems }) => {
  await page.route("**/gone.toml", (route) => route.fulfill({ status: 404 }));
  const element = await open(page, "<partiscope-player></partiscope-player>");
  await expect(element.getByText("Give this player a lesson attribute")).toBeVisible();
  await set(element, "src", "gone.toml");
  await expect(element.getByText("gone.toml: HTTP 404")).toBeVisible();
  await set(element, "lesson", "eager-protocl");
  await element.getByRole("link").first().click();
  await new Player(page, LESSON).expectStep(1);
  await expect(page).toHaveURL(/article\.html$/);
  expect(problems.splice(0)).toEqual([expect.stringContaining("404")]);
});

test("it does nothing before it is seen, or while it is off screen", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "no-preference" });
  const elements = await open(page, `<partiscope-player lesson="lag"></partiscope-player>${GAP}<partiscope-player lesson="${LESSON}" autoplay></partiscope-player>`);
  const player = new Player(page, LESSON);
  await new Player(page, "lag").drawn();
  await expect(player.root).toHaveCount(0);
  await elements.last().scrollIntoViewIfNeeded();
  await expect(player.button("Pause")).toBeVisible();
  await expect(elements.last()).toHaveAttribute("step", "2", { timeout: 15_000 });
  await page.evaluate(() => scrollTo(0, 0));
  await expect(player.button("Play")).toBeAttached();
  expect(await hosts.workDone(page)).toBe(0);
});

test("removal leaves nothing behind, and it can be put back", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await page.addInitScript(() => {
    const watching = new Set<object>();
    for (const { prototype } of [IntersectionObserver, MutationObserver, ResizeObserver]) {
      for (const [method, change] of [["observe", "add"], ["disconnect", "delete"]] as const) {
        const apply = (original: () => void, observer: object, all: []) => (watching[change](observer), original.apply(observer, all));
        Reflect.set(prototype, method, new Proxy(Reflect.get(prototype, method) as () => void, { apply }));
      }
    }
    Object.assign(window, { watching });
  });
  const observers = () => page.evaluate(() => (Reflect.get(window, "watching") as Set<object>).size);
  await open(page, `<partiscope-player lesson="${LESSON}" step="3"></partiscope-player>`);
  const player = new Player(page, LESSON);
  await player.drawn();
  const element = await page.locator("partiscope-player").elementHandle();
  const whilePlaying = await observers();

  await player.next.click();
  await element?.evaluate((host) => host.remove());
  // Playwright's own script watches the document.
  await expect.poll(observers).toBeLessThanOrEqual(1);
  expect(whilePlaying).toBeGreaterThan(3);
  expect(await hosts.workDone(page)).toBe(0);
  expect(await element?.evaluate((host) => host.shadowRoot?.firstElementChild?.childElementCount)).toBe(0);

  await element?.evaluate((host) => document.body.append(host));
  await player.expectStep(4);
  await player.next.click();
  await player.expectStep(5);
  await expect(player.root).toHaveCount(1);
});

test("it works from the disk, and may be loaded twice", async ({ page }) => {
  const script = path.join(hosts.SITE, "partiscope.js");
  const tag = `<script src="${pathToFileURL(script).href}"></script>`;
  const body = `<partiscope-player lesson="${LESSON}" lang="ko"></partiscope-player><partiscope-player>${inline(hosts.SCENARIO)}</partiscope-player>`;
  await hosts.openFile(page, hosts.writeArticle(body + tag + tag), "", [script]);
  await new Player(page, LESSON, "ko").drawn();
  await expect(page.getByRole("region", { name: "C crashes" })).toBeVisible();
});

test("it needs only its script and WebAssembly from a page's policy", async ({ page, baseURL }) => {
  const policy = (more: string) => ({ "content-security-policy": `default-src data:; style-src-attr 'unsafe-inline'; script-src ${baseURL} ${more}` });
  const body = `<partiscope-player lesson="${LESSON}"><p>Our own picture</p></partiscope-player>`;
  await open(page, body, policy("'wasm-unsafe-eval'"));
  await new Player(page, LESSON).drawn();
  await expect(page.getByText("Our own picture")).toBeHidden();

  await open(page, body, policy(""));
  await expect(page.getByRole("alert").getByText("It needs WebAssembly")).toBeVisible();
  await expect(page.getByText("Our own picture")).toBeVisible();
});

test("a trap is reported in the player", async ({ page, problems }) => {
  const element = await open(page, `<partiscope-player lesson="${LESSON}"></partiscope-player>`);
  await new Player(page, LESSON).drawn();
  await hosts.breakTheDom(page);
  await set(element, "lesson", "lag");
  await expect(element.getByRole("alert").getByText("Partiscope has stopped")).toBeVisible();
  await page.close();
  expect(problems.splice(0)).toContainEqual(expect.stringContaining("unreachable"));
});
