import type { Page } from "@playwright/test";

/** Opens the sandbox on a scenario, as if the reader had left it there. */
export async function openDraft(page: Page, scenario: string, query = "") {
  await page.addInitScript((text) => {
    localStorage.setItem("partiscope.draft", text);
  }, scenario);
  await page.goto(`./#/sandbox${query}`);
  await page.locator(".diagram text").first().waitFor({ state: "attached" });
}
