// The Share dialog, its links, and what it does when the browser refuses.
import { expect, test } from "./support/fixtures.js";
import { Player } from "./support/player.js";
import { LESSON, MOVED, Share, openScenario, paste, scenario } from "./support/share.js";

test("the dialog is modal, works by keyboard and gives the focus back", async ({ page }) => {
  const player = await Player.open(page, LESSON, "step=2");
  const opener = page.getByRole("link", { name: "Share", exact: true });
  await opener.press("Enter");
  const share = new Share(page);
  await expect(share.root.getByRole("button", { name: "Close" })).toBeFocused({ timeout: 20_000 });
  await expect(page.locator("dialog:modal")).toHaveCount(1);
  await page.keyboard.press("Tab");
  await page.keyboard.press("ArrowRight");
  await expect(share.root.getByRole("textbox", { name: "Iframe" })).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(opener).toBeFocused();
  await expect(page).not.toHaveURL(/share=/);
  await player.expectStep(2);
});

test("the copied link opens the same step with the same what-if values", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const caption = await (await Player.open(page, LESSON, MOVED)).caption.textContent();
  const share = await Share.open(page);
  await share.root.getByRole("button", { name: "Copy" }).click();
  await expect(share.root).toContainText("Copied.");
  const other = await context.newPage();
  await other.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await expect(new Player(other, LESSON).caption).toHaveText(caption ?? "");
  await expect(other.getByRole("dialog")).toHaveCount(0);
});

test("a scenario's link keeps the instant and the group", async ({ page }) => {
  await openScenario(page, `${scenario("Payroll")}\n[groups.zebra]\nmembers = ["zed"]`, "&t=7s&group=zebra");
  const share = await Share.open(page);
  const place = async () => Object.fromEntries(new URLSearchParams((await share.text("Link")).split("?")[1]));
  expect(await place()).toMatchObject({ t: "7s", group: "zebra" });
  await share.root.getByRole("checkbox", { name: "Replace real names" }).check();
  await expect.poll(async () => (await place()).group).toMatch(/^group.*2$/);
  const link = await share.text("Link");
  await page.goto("about:blank");
  await page.goto(link);
  await expect(page.locator(".player").getByRole("time").first()).toHaveText("0:07.000", { timeout: 20_000 });
  await expect(page.locator(".player")).not.toContainText("zed");
});

test("a frame that denies the clipboard and downloads gets text to select", async ({ page, problems }) => {
  const denial = `sandbox="allow-scripts allow-same-origin" allow="clipboard-write 'none'"`;
  await paste(page, `<iframe ${denial} width="1200" height="700" src="./#/lesson/${LESSON}?share=1"></iframe>`);
  const frame = page.frames()[1];
  if (!frame) throw new Error("no frame");
  const share = new Share(frame);
  await share.root.getByRole("button", { name: "Copy" }).click();
  await expect(share.root).toContainText("The text is selected");
  const selected = await share.root
    .getByRole("textbox")
    .and(frame.locator(":focus"))
    .evaluate((field: HTMLTextAreaElement) => field.value.slice(field.selectionStart, field.selectionEnd));
  expect(selected).toBe(await share.text("Link"));

  const downloads: unknown[] = [];
  page.on("download", (download) => downloads.push(download));
  await share.choose("Picture");
  await share.root.getByRole("button", { name: "Download SVG" }).click();
  await share.root.getByText("Copy the text instead").click();
  await expect(share.root.getByRole("textbox")).toHaveValue(/^<svg[^]*<\/svg>$/);
  await share.root.getByRole("button", { name: "Download PNG" }).click();
  await share.root.getByText("Save or copy this picture").click();
  await expect(share.root.getByRole("img", { name: "PNG" })).toHaveJSProperty("naturalWidth", 1760);
  expect(downloads).toEqual([]);
  // The browser reports its own refusals.
  expect(problems.splice(0).filter((problem) => !/clipboard|download/i.test(problem))).toEqual([]);
});
