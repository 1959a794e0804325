// Drafts, links and files, and what must never be in them.
import { readFileSync, readdirSync } from "node:fs";
import { inflateSync } from "node:zlib";
import { expect, test } from "./support/fixtures.js";
import { denyStorage } from "./support/hosts.js";
import { QUIET, Sandbox } from "./support/sandbox.js";

const FORMATS = new URL("../story/tests/formats/", import.meta.url);
const example = (path: string) => readFileSync(new URL(path, FORMATS), "utf8");
const LINK = `./${example("1/variants.link").trim()}`;
const LINKED_TITLE = "결제 그룹의 크래시";

/** The scenario that a link holds, read without the page. */
const unpack = (link: string) => inflateSync(Buffer.from(/s=1\.([\w-]+)/.exec(link)?.[1] ?? "", "base64url")).toString();

async function save(sandbox: Sandbox) {
  await sandbox.button("File").click();
  const download = sandbox.page.waitForEvent("download");
  await sandbox.button("Save as a file").click();
  const text = readFileSync(await (await download).path(), "utf8");
  await sandbox.page.keyboard.press("Escape");
  return text;
}

async function load(sandbox: Sandbox, text: string) {
  await sandbox.button("File").click();
  const chooser = sandbox.page.waitForEvent("filechooser");
  await sandbox.button("Open a scenario…").click();
  await (await chooser).setFiles({ name: "ours.toml", mimeType: "text/plain", buffer: Buffer.from(text) });
}

test("the draft and the position survive a reload, a link and a lesson", async ({ page }) => {
  const sandbox = await Sandbox.open(page);
  await sandbox.write(QUIET);
  await sandbox.expectTitle("Checkout");
  await sandbox.button("Next step").click();
  await expect(page).toHaveURL(/#\/sandbox\?t=2m$/);
  await page.reload();
  await expect(sandbox.clock).toHaveText("2:00.000");
  expect(await sandbox.text()).toBe(QUIET);

  for (const address of [LINK, "./#/sandbox?lesson=eager-vs-cooperative"]) {
    await page.goto(address);
    await expect(page.getByText("This is not your draft")).toBeVisible();
    await sandbox.fill("Title", "Borrowed");
    await expect.poll(() => unpack(page.url())).toContain("Borrowed");
    await page.reload();
    await sandbox.expectTitle("Borrowed");
    await page.getByRole("link", { name: "Back to my draft" }).click();
    await sandbox.expectTitle("Checkout");
  }

  await page.goto(LINK);
  await sandbox.button("Replace my draft").click();
  await expect(page).not.toHaveURL(/s=/);
  await page.reload();
  await sandbox.expectTitle(LINKED_TITLE);
});

test("without storage, the address keeps the work", async ({ page }) => {
  await denyStorage(page);
  const sandbox = await Sandbox.open(page);
  await sandbox.write(QUIET);
  await expect(page.getByText("kept in the address")).toBeVisible();
  await page.reload();
  expect(await sandbox.text()).toBe(QUIET);
});

test("a link that is cut off, damaged or newer says so", async ({ page }) => {
  const cases = [
    [LINK.slice(0, -30), "cut off"],
    [`${LINK.slice(0, -3)}AAA`, "damaged"],
    [LINK.replace("s=1.", "s=99."), "newer"],
  ] as const;
  for (const [address, cause] of cases) {
    await page.goto(address);
    await expect(page.locator(".problem")).toContainText(cause);
  }
  await page.getByRole("link", { name: "Open the sandbox" }).click();
  await new Sandbox(page).drawn();
});

for (const version of readdirSync(FORMATS).filter(Number)) {
  test(`the links, files and draft of format ${version} still open`, async ({ page }) => {
    const stored = JSON.parse(example(`${version}/storage.json`)) as Record<string, string>;
    await page.goto("./");
    await page.evaluate((entries) => void Object.assign(localStorage, entries), stored);
    const sandbox = await Sandbox.open(page);
    expect(Object.values(stored)).toContain(await sandbox.text());

    for (const name of readdirSync(new URL(version, FORMATS)).filter((name) => name.endsWith(".toml"))) {
      const text = example(`${version}/${name}`);
      const title = /title = "(.*)"/.exec(text)?.[1] ?? "";
      await page.goto(`./${example(`${version}/${name.replace(".toml", ".link")}`).trim()}`);
      await expect(page.getByRole("tab", { name: "Form", selected: true })).toBeVisible();
      await sandbox.expectTitle(title);
      await expect(sandbox.clock).toHaveText("0:12.500");
      const linked = await sandbox.figures();

      await sandbox.write(QUIET);
      await sandbox.expectTitle("Checkout");
      await load(sandbox, `\ufeff${text.replaceAll("\n", " \r\n")}`);
      await sandbox.expectTitle(title);
      expect(await sandbox.figures()).toEqual(linked);
    }
  });
}

test("a scenario saves as a file, and a wrong file shows its line", async ({ page }) => {
  const sandbox = await Sandbox.open(page);
  await load(sandbox, QUIET);
  await sandbox.expectTitle("Checkout");
  expect(await save(sandbox)).toBe(QUIET);
  await load(sandbox, QUIET.replace("version = 1", "version = 2"));
  await expect(sandbox.editor).toHaveAccessibleDescription(/Line 1.*version/);
  await load(sandbox, "#".repeat(1_000_001));
  await expect(page.getByText("ours.toml is over the limit")).toBeVisible();
});

for (const storage of ["allowed", "denied"]) {
  test(`a pasted password leaves no trace, with storage ${storage}`, async ({ page }) => {
    if (storage === "denied") await denyStorage(page);
    const secrets = /hunter2|kafka\.internal/;
    const kept = async () => (storage === "denied" ? unpack(page.url()) : sandbox.traces());
    const sandbox = await Sandbox.open(page);
    await sandbox.write(`${QUIET}config.bootstrap.servers = "kafka.internal:9092"
config."sasl.jaas.config" = 'PlainLoginModule required password="hunter2";'
# ssl.key.password = hunter2
`);
    await expect(page.getByText(/left out.*bootstrap.servers, sasl.jaas.config, a comment/)).toBeVisible();
    await expect.poll(kept).toContain("Checkout");
    expect(await kept()).not.toMatch(secrets);
    expect(await save(sandbox)).toBe(QUIET);

    await page.getByRole("link", { name: "Share" }).click();
    expect(unpack(await page.getByRole("dialog").getByRole("textbox").first().inputValue())).toBe(QUIET);
    await page.keyboard.press("Escape");
    await sandbox.button("Remove from the text").click();
    await expect(sandbox.editor).toHaveValue(QUIET);

    // As it stands in a properties file, which is not TOML.
    await sandbox.write(`${QUIET}ssl.key.password=hunter2\n`);
    await expect(sandbox.editor).toHaveAccessibleDescription(/Line 12/);
    await expect(sandbox.editor).not.toHaveAccessibleDescription(secrets);
    expect(await kept()).not.toMatch(secrets);
  });
}
