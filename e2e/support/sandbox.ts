import { type Page, expect } from "@playwright/test";

/** A small group to which nothing happens. */
export const QUIET = `version = 1
title = "Checkout"
duration = "2m"

[topics.orders]
partitions = 3 # one each
rate = 30

# Our service
[groups.billing]
members = ["A", "B", "C"]
`;

/** The sandbox page, in English. */
export class Sandbox {
  readonly player;
  readonly caption;
  readonly clock;
  readonly editor;
  readonly actions;

  constructor(readonly page: Page) {
    this.player = page.locator(".player");
    this.caption = this.player.getByRole("status");
    this.clock = this.player.locator(".clock time");
    this.editor = page.getByRole("textbox", { name: "The scenario, in TOML" });
    this.actions = this.player.getByRole("group", { name: "What happens" }).getByRole("slider");
  }

  static async open(page: Page, address = "./#/sandbox") {
    await page.goto(address);
    const sandbox = new Sandbox(page);
    await sandbox.drawn();
    return sandbox;
  }

  async drawn() {
    await expect(this.player.locator(".diagram text").filter({ visible: true }).first()).toBeVisible();
  }

  button(name: string | RegExp) {
    return this.page.getByRole("button", { name, exact: true });
  }

  field(name: string) {
    return this.page.getByRole("tabpanel").getByLabel(name, { exact: true });
  }

  async fill(name: string, value: string) {
    await this.field(name).fill(value);
    await this.field(name).press("Enter");
  }

  tab(name: string) {
    return this.page.getByRole("tab", { name }).click();
  }

  async write(text: string) {
    await this.tab("Text");
    await this.editor.fill(text);
    await this.editor.blur();
  }

  async text() {
    await this.tab("Text");
    await expect(this.editor).not.toHaveValue("");
    return this.editor.inputValue();
  }

  async expectTitle(title: string) {
    await expect(this.page.getByRole("region", { name: title, exact: true })).toBeVisible();
  }

  /** Each figure's name, and its values now and in the end. */
  figures() {
    return this.player.locator("[data-figure] :is(h2, b, small)").allTextContents();
  }

  /** Everything that the page has stored, and its address. */
  traces() {
    return this.page.evaluate(() => JSON.stringify([localStorage, sessionStorage, document.cookie, location.href]));
  }
}
