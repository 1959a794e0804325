// What the site shows where it cannot run, and when it stops. Every other test runs it under a
// sub-path and a strict content security policy.
import { prose } from "./support/course.js";
import { expect, test } from "./support/fixtures.js";
import { SCENARIO, breakTheDom, linkTo } from "./support/hosts.js";

test.describe("without scripts", () => {
  test.use({ javaScriptEnabled: false });

  test("there is a picture and the reason", async ({ page }) => {
    await page.goto("./");
    await expect(page.locator(".trouble p").first()).toBeVisible();
    expect(await page.locator(".trouble").innerText()).toContain("needs JavaScript and WebAssembly");
    await expect(page.locator("img")).toBeInViewport();
    await expect(page.locator("img")).not.toHaveJSProperty("naturalWidth", 0);
  });
});

for (const [language, reason] of [["en", "It needs WebAssembly"], ["ko", "시작하지 못했습니다"]] as const) {
  test(`a policy that forbids WebAssembly leaves the lesson's picture in ${language}`, async ({ page, baseURL }) => {
    await page.route(`${baseURL}`, async (route) => {
      const headers = { "content-type": "text/html", "content-security-policy": "script-src 'self'" };
      await route.fulfill({ response: await route.fetch(), headers });
    });
    await page.goto(`./#/lesson/dynamic-vs-static?lang=${language}`);
    await expect(page.getByRole("alert").getByText(reason)).toBeVisible();
    await expect(page.getByRole("alert").locator("p:visible")).toHaveCount(2);
    await expect(page.getByRole("img", { name: prose("dynamic-vs-static", language).title })).toBeInViewport();
  });
}

test("a browser without WebAssembly keeps the home page's picture", async ({ page }) => {
  await page.addInitScript(() => Reflect.deleteProperty(window, "WebAssembly"));
  await page.goto("./");
  await expect(page.getByRole("alert").getByText("It needs WebAssembly")).toBeVisible();
  await expect(page.locator(".diagram text").filter({ visible: true }).first()).toBeInViewport();
});

test("a trap is reported, and the sandbox's text is offered back", async ({ page, problems }) => {
  const scenario = `${SCENARIO}# </textarea><b>mine</b>\nunfinished =`;
  await page.goto(`./#/sandbox?s=${linkTo(SCENARIO)}`);
  await page.getByRole("tab", { name: "Text" }).click();
  await page.getByRole("textbox", { name: "The scenario, in TOML" }).fill(scenario);
  await breakTheDom(page);
  await page.getByRole("button", { name: "Next step" }).click();
  const notice = page.getByRole("alert");
  await expect(notice.getByText("Partiscope has stopped")).toBeVisible();
  await expect(notice.getByRole("textbox", { name: "Copy your scenario first" })).toHaveValue(scenario);
  await page.close();
  expect(problems.splice(0)).toContainEqual(expect.stringContaining("unreachable"));
});
