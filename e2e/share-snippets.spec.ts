// The Share dialog: whatever it hands out works where it is pasted.
import { writeFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { inflateSync } from "node:zlib";
import { prose } from "./support/course.js";
import { misfits } from "./support/fit.js";
import { expect, test } from "./support/fixtures.js";
import { Player } from "./support/player.js";
import { LAST, LESSON, MOVED, Share, openScenario, paste, scenario } from "./support/share.js";

const FORMATS = ["Link", "Iframe", "Web component", "Single file", "Animation", "Picture", "Mermaid"];

for (const format of ["Iframe", "Web component"]) {
  test(`${format}: the preview and the pasted snippet play the chosen steps`, async ({ page }) => {
    const caption = await (await Player.open(page, LESSON, MOVED)).caption.textContent();
    const share = await Share.open(page);
    await share.choose(format);
    await share.range(LAST - 1, LAST);
    const heading = prose(LESSON).steps[LAST - 2]?.heading ?? "";
    await expect(share.preview.frameLocator("iframe").getByRole("status")).toContainText(heading, { timeout: 20_000 });

    await paste(page, await share.text(format));
    const host = format === "Iframe" ? page.frameLocator("iframe") : page;
    await expect(host.getByRole("status")).toContainText(heading, { timeout: 20_000 });
    await expect(host.getByRole("button", { name: "Back", exact: true })).toBeDisabled();
    await host.getByRole("button", { name: "Next step" }).click();
    await expect(host.getByRole("status")).toHaveText(caption ?? "");
  });

  for (const title of ["Billing & co", '"></script><img src=x><!--']) {
    test(`${format}: a scenario called ${title} plays when pasted`, async ({ page }) => {
      await openScenario(page, scenario(title));
      await paste(page, await (await Share.open(page)).text(format));
      const host = format === "Iframe" ? page.frameLocator("iframe") : page;
      await expect(host.getByRole("region", { name: title, exact: true })).toContainText("payroll-0", { timeout: 20_000 });
      await expect(page.locator("img")).toHaveCount(0);
    });
  }
}

test("the single file opens the same step from the disk", async ({ page, context }, info) => {
  await Player.open(page, LESSON, "step=4");
  const share = await Share.open(page);
  const address = await share.text("Single file", "The address that opens this step in it");
  const { name, bytes } = await share.download(page, "Download partiscope.html");
  await writeFile(info.outputPath(name), bytes);
  await context.route(/^file:/, (route) => route.continue());
  await page.goto(new URL(address, pathToFileURL(info.outputPath(name))).href);
  await new Player(page, LESSON).expectStep(4);
  await expect((await Share.open(page)).root).toContainText("not on a web server");
});

test("no format holds a password, and none a real name once they are replaced", async ({ page }) => {
  await openScenario(page, scenario("Payroll"));
  const share = await Share.open(page);
  const everything = async () => {
    const link = new URLSearchParams((await share.text("Link")).split("?")[1]).get("s") ?? "";
    const texts = [inflateSync(Buffer.from(link.slice(2), "base64url")).toString()];
    texts.push(await share.text("Web component"), await share.text("Mermaid"));
    for (const format of ["Animation", "Picture"]) {
      await share.choose(format);
      texts.push((await share.download(page, "Download SVG")).bytes.toString());
    }
    return texts;
  };
  for (const text of await everything()) {
    expect(text).toMatch(/payroll/i);
    expect(text).not.toContain("hunter2");
  }
  await share.root.getByRole("checkbox", { name: "Replace real names" }).check();
  for (const text of await everything()) expect(text).not.toMatch(/payroll|billing|invoices|hunter2/i);
});

for (const [width, height] of [
  [1280, 720],
  [640, 360],
  [360, 740],
] as const) {
  test(`every format fits ${width} × ${height}`, async ({ page }) => {
    await page.setViewportSize({ width, height });
    await Player.open(page, "what-is-a-rebalance");
    const share = await Share.open(page);
    for (const format of FORMATS) {
      await share.choose(format);
      expect(await misfits(page), format).toEqual([]);
      expect(await share.root.evaluate((dialog) => dialog.scrollWidth - dialog.clientWidth), format).toBe(0);
    }
  });
}
