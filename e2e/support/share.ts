import { readFile } from "node:fs/promises";
import { deflateSync } from "node:zlib";
import { type Frame, type Page, expect } from "@playwright/test";
import { prose } from "./course.js";

export const LESSON = "eager-vs-cooperative";
export const LAST = prose(LESSON).steps.length;
export const MOVED = `step=${LAST}&callback=0ms`;

export const scenario = (title: string) => `version = 1
title = '${title}'
duration = "30s"

[topics.invoices]
partitions = 3

[groups.billing]
members = ["payroll-0", "payroll-1"]
config."ssl.key.password" = "hunter2"

[[actions]]
at = "5s"
stop = "payroll-1"
`;

/** The Share dialog, in English. */
export class Share {
  readonly root;
  readonly preview;

  constructor(readonly host: Page | Frame) {
    this.root = host.getByRole("dialog", { name: "Share" });
    this.preview = this.root.locator(".preview");
  }

  /** Opens the dialog over the page that is on screen. */
  static async open(host: Page | Frame) {
    await host.getByRole("link", { name: "Share", exact: true }).click();
    const share = new Share(host);
    await expect(share.root).toBeVisible({ timeout: 20_000 });
    return share;
  }

  async choose(format: string) {
    await this.root.getByRole("radio", { name: format }).check();
  }

  /** Steps count from 1. */
  async range(first: number, last: number) {
    await this.menu("From").selectOption({ index: first - 1 });
    await this.menu("To").selectOption({ index: last - 1 });
  }

  menu(name: string) {
    return this.root.getByRole("combobox", { name, exact: true });
  }

  /** The text that a format hands out. */
  async text(format: string, field = format) {
    await this.choose(format);
    const box = this.root.getByRole("textbox", { name: field, exact: true });
    await expect(box).not.toHaveValue("");
    return box.inputValue();
  }

  async download(page: Page, label: string) {
    const started = page.waitForEvent("download");
    await this.root.getByText(label, { exact: true }).click();
    const file = await started;
    return { name: file.suggestedFilename(), bytes: await readFile(await file.path()) };
  }
}

/** Opens the sandbox on a scenario. */
export async function openScenario(page: Page, scenario: string, query = "") {
  await page.goto(`./#/sandbox?s=1.${deflateSync(scenario).toString("base64url")}${query}`);
}

/** Puts HTML into a page of somebody else's, which stands beside the site. */
export async function paste(page: Page, html: string) {
  const body = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><body style="margin:0">${html}`;
  await page.route("**/host.html", (route) => route.fulfill({ contentType: "text/html", body }));
  await page.goto("./host.html");
}
