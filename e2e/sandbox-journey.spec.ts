// "What about our service?", from pasted settings to a colleague's browser.
import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { expect, test } from "./support/fixtures.js";
import { Sandbox } from "./support/sandbox.js";

const sample = (name: string) => readFileSync(new URL(`../import/tests/samples/${name}`, import.meta.url), "utf8");
const SPRING = sample("02-spring-basic.yml")
  .replace("greenhouse-alerts", "parcel-sorter")
  .replace("    producer:", '      sasl.jaas.config: PlainLoginModule required password="hunter2";\n    producer:');

async function compareModes(sandbox: Sandbox) {
  await sandbox.tab("Compare");
  const grid = sandbox.page.locator(".tables");
  await expect(grid).toHaveAttribute("aria-busy", "false", { timeout: 25_000 });
  return grid.getByRole("cell").allTextContents();
}

async function paste(page: Page, text: string) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.getByLabel("Settings or command output").press("ControlOrMeta+V");
}

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

test("pasted settings and a table are compared, shared, and give a stranger the same figures", async ({ page, browser }) => {
  test.slow();
  const ours = await Sandbox.open(page);
  await ours.tab("Import");
  await paste(page, SPRING);
  await expect(page.getByRole("tabpanel")).toContainText("session.timeout.ms");
  await paste(page, sample("07-describe-stable.txt"));
  await expect(page.getByRole("tabpanel")).toContainText("lag 1,300");
  await ours.button("Use this scenario").click();
  await expect(ours.caption).toContainText("parcel-sorter has 3 members and reads 8 partitions");
  await ours.tab("Form");
  await expect(ours.field("session.timeout.ms")).toHaveValue("30000");
  await ours.button("Next step").click();
  await ours.button("Next step").click();
  const [clock, figures, text] = [await ours.clock.innerText(), await ours.figures(), await ours.text()];
  expect(clock).not.toBe("0:00.000");
  const grid = await compareModes(ours);
  expect(grid.filter((cell) => /\d/.test(cell))).toHaveLength(100);

  await page.getByRole("link", { name: "Share" }).click();
  const link = await page.getByRole("dialog").getByRole("textbox").first().inputValue();
  expect(await ours.traces()).not.toMatch(/hunter2|example\.test/);

  const elsewhere = await browser.newContext();
  const theirs = await Sandbox.open(await elsewhere.newPage(), link);
  await expect(theirs.clock).toHaveText(clock);
  expect(await theirs.figures()).toEqual(figures);
  expect(await theirs.text()).toBe(text);
  expect(text).not.toMatch(/hunter2|example\.test/);
  expect(await compareModes(theirs)).toEqual(grid);
  await elsewhere.close();
});
