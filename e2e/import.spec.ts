import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

import type { Page } from "@playwright/test";

import { expect, test } from "./support/fixtures.js";

const path = (name: string) => fileURLToPath(new URL(`../import/tests/samples/${name}`, import.meta.url));
const sample = (name: string) => readFileSync(path(name), "utf8");

async function open(page: Page) {
  await page.goto("./#/sandbox");
  await page.getByRole("tab", { name: "Import" }).click();
  return page.getByRole("tabpanel");
}

async function paste(page: Page, text: string) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.getByLabel("Settings or command output").press("ControlOrMeta+V");
}

async function use(page: Page) {
  await page.getByRole("button", { name: "Use this scenario" }).click();
  await page.getByRole("tab", { name: "Text" }).click();
  return page.getByRole("tabpanel").getByRole("textbox");
}

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

test("pasted settings and a table become the scenario, and the password goes nowhere", async ({ page }) => {
  const tab = await open(page);
  await paste(page, sample("01-java-escapes.properties"));
  await expect(tab).toContainText("session.timeout.ms60000 input 1, line 6");
  await paste(page, sample("07-describe-stable.txt"));
  await expect(tab).toContainText("3 members, lag 1,300");
  await expect(tab).toContainText("This list looks cooperative and runs eager");
  await expect(tab).toContainText("bootstrap.servers, sasl.*, security.protocol");
  await expect(page.getByLabel("Settings or command output")).toHaveValue("");
  const shown = await page.content();

  await expect(tab).not.toContainText("outlasts");
  await page.getByLabel("Time for each record").fill("3s");
  await expect(tab).toContainText("A full batch outlasts the poll deadline");
  await page.getByLabel("Records a second").fill("many");
  await expect(page.getByLabel("Records a second")).toHaveAttribute("aria-invalid", "true");
  await page.getByLabel("Records a second").fill("0.8");

  await expect(await use(page)).toHaveValue(/rate = 0\.6\n[^]*\[groups\.parcel-sorter\]\nmembers = 3\nprocess = "3s"/);
  await expect(page.locator(".theatre")).toContainText("The group parcel-sorter has 3 members");
  const stored = () => page.evaluate(() => JSON.stringify([localStorage, sessionStorage, location.href]));
  await expect.poll(stored).toContain("parcel-sorter");
  expect(shown + (await stored())).not.toMatch(/FAKE-PASSWORD|fake-user|example\.test|192\.0\.2/);
});

test("chosen files can be decided between and removed", async ({ page }) => {
  const tab = await open(page);
  await tab.locator("input[type=file]").setInputFiles(["06-dotenv.env", "11-describe-all-groups.txt"].map(path));
  await expect(tab.getByLabel("Group", { exact: true })).toHaveValue("bakery-orders");
  await tab.getByRole("button", { name: "Remove 06-dotenv.env" }).click();
  await expect(tab).toContainText("There are several groups");
  await tab.getByLabel("Group", { exact: true }).selectOption("stock-tally");
  await expect(tab).not.toContainText("There are several groups");
  await expect(tab.getByLabel("Group", { exact: true })).toBeFocused();

  const text = await use(page);
  await expect(text).toHaveValue(/\[groups\.stock-tally\]/);
  await expect(text).not.toHaveValue(/bakery/);
  await page.getByRole("tab", { name: "Import" }).click();
  await expect(tab).toContainText("The sandbox is playing this");
});

test("dropped files are read, and one that is too large says so", async ({ page }) => {
  const tab = await open(page);
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["\ufeffgroup.id=결제\r\n"], "<b>ours</b>.properties"));
    transfer.items.add(new File(["x".repeat(3_000_000)], "huge.log"));
    return transfer;
  });
  await tab.getByRole("textbox").dispatchEvent("drop", { dataTransfer });
  await expect(tab).toContainText("결제 <b>ours</b>.properties, line 1");
  await expect(tab).toContainText("over the limit of 1,000,000 bytes");
  await expect(tab.getByRole("button", { name: "Use this scenario" })).toBeDisabled();
  await tab.getByRole("button", { name: "Remove huge.log" }).click();
  await expect(tab.getByRole("button", { name: "Use this scenario" })).toBeEnabled();
});

test("typed text is added with a button", async ({ page }) => {
  const tab = await open(page);
  await page.getByLabel("Settings or command output").fill("KAFKA_GROUP_ID=${TEAM}");
  await tab.getByRole("button", { name: "Add text" }).click();
  await expect(tab).toContainText("depends on TEAM, which no input sets");
});
