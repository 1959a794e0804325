// partiscope.html, where nothing else can be loaded.
import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "./support/fixtures.js";
import { SCENARIO, SITE, linkTo, onSite, onlyFrame, openArticle, openFile } from "./support/hosts.js";
import { Player } from "./support/player.js";

const FILE = path.join(SITE, "partiscope.html");
const LESSON = "eager-protocol";

test("it works from the disk, with the site's addresses", async ({ page }) => {
  await openFile(page, FILE, `#/lesson/${LESSON}?step=2&lang=ko`);
  await new Player(page, LESSON, "ko").expectStep(2);
  await page.keyboard.press("ArrowRight");
  await page.getByRole("button", { name: "English" }).click();
  const player = new Player(page, LESSON);
  await player.expectStep(3);
  await page.reload();
  await player.expectStep(3);

  await page.getByRole("link", { name: /^Checked against \d/ }).click();
  await expect(page.locator(".checked .diagram text").first()).toBeVisible();
  await page.getByRole("link", { name: "Partiscope", exact: true }).click();
  await new Player(page, "eager-vs-cooperative").drawn();
});

test("it plays a shared scenario from the disk", async ({ page }) => {
  await openFile(page, FILE, `#/sandbox?s=${linkTo(SCENARIO)}&embed=1`);
  await expect(page.getByRole("region", { name: "C crashes" })).toBeVisible();
});

test("it works in a sandboxed frame", async ({ page }) => {
  const src = onSite(`partiscope.html#/lesson/${LESSON}?embed=1&step=2`);
  await openArticle(page, `<iframe sandbox="allow-scripts" width="640" height="360" src="${src}"></iframe>`);
  const player = new Player(onlyFrame(page), LESSON);
  await player.next.click();
  await player.expectStep(3);
});

const srcdoc = (after = "") => {
  const escaped = (readFileSync(FILE, "utf8") + after).replaceAll("&", "&amp;").replaceAll('"', "&quot;");
  return `<meta charset="utf-8"><iframe sandbox="allow-scripts" width="1200" height="700" srcdoc="${escaped}"></iframe>`;
};

test("its links work in a sandboxed srcdoc frame", async ({ page }) => {
  await openArticle(page, srcdoc());
  const [frame, lesson] = [onlyFrame(page), "eager-vs-cooperative"];
  await frame.getByRole("link", { name: "Step through this comparison" }).click();
  const player = new Player(frame, lesson);
  await player.next.click();
  await player.expectStep(2);
  await frame.getByRole("link", { name: "Lessons", exact: true }).click();
  await expect(frame.getByRole("link", { name: "Start the course" })).toBeVisible();
});

test("a srcdoc frame takes an address from a script after it", async ({ page }) => {
  const address = `about:srcdoc#/lesson/${LESSON}?embed=1&step=4`;
  await openArticle(page, srcdoc(`<script>location.replace("${address}")</script>`));
  await new Player(onlyFrame(page), LESSON).expectStep(4);
});

test("a frame without scripts shows a picture and the reason", async ({ page, problems }) => {
  await openArticle(page, `<iframe sandbox width="900" height="700" src="${onSite("partiscope.html")}"></iframe>`);
  await expect(onlyFrame(page).getByText("it needs JavaScript and WebAssembly")).toBeVisible();
  await expect(onlyFrame(page).getByRole("img")).not.toHaveJSProperty("naturalWidth", 0);
  for (const problem of problems.splice(0)) expect(problem).toContain("Blocked script execution");
});
