// Other people's pages, for Partiscope to be a guest in.
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { deflateSync } from "node:zlib";
import { type Frame, type Page, test } from "@playwright/test";

/** The folder of the site under test. */
export const SITE = path.resolve(import.meta.dirname, "../..", process.env.PARTISCOPE_SITE ?? "dist");

/** "C crashes", with a caption of its author's. */
export const SCENARIO = readFileSync(path.join(import.meta.dirname, "../mkdocs/docs/crash.toml"), "utf8");

/** A scenario as an address's `s`. */
export const linkTo = (scenario: string) => `1.${deflateSync(scenario).toString("base64url")}`;

/** The full address of one of the site's files. */
export const onSite = (file: string) => `${test.info().project.use.baseURL}${file}`;

const article = (body: string) => `<!doctype html><title>Host</title><link rel="icon" href="data:,">${body}`;

/** Opens a page of another origin. It needs a real server, or Chromium keeps it from the site's. */
export async function openArticle(page: Page, body: string, headers: Record<string, string> = {}) {
  const server = createServer((_, response) => {
    response.writeHead(200, { "content-type": "text/html", connection: "close", ...headers }).end(article(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/article.html`;
  await page.route(url, (route) => route.continue());
  await page.goto(url).finally(() => server.close());
}

/** Opens a file from the disk, with the network off. It may load only itself and `others`. */
export async function openFile(page: Page, file: string, address = "", others: string[] = []) {
  const allowed = [file, ...others].map((name) => pathToFileURL(name).href);
  await page.context().setOffline(true);
  await page.route((url) => allowed.includes(url.href.split("#")[0] ?? ""), (route) => route.continue());
  await page.goto(`${allowed[0]}${address}`);
}

export function writeArticle(body: string) {
  const file = test.info().outputPath("article.html");
  writeFileSync(file, article(body));
  return file;
}

export const denyStorage = (page: Page) =>
  page.addInitScript(() => {
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("denied", "SecurityError");
      },
    });
  });

export function onlyFrame(page: Page) {
  const [frame] = page.mainFrame().childFrames();
  if (!frame) throw new Error("the page has no frame");
  return frame;
}

/** How many animation frames and timers are asked for in the next half second. */
export function workDone(host: Page | Frame) {
  return host.evaluate(async () => {
    const [frame, timer] = [requestAnimationFrame.bind(window), setTimeout.bind(window)];
    let count = 0;
    Object.assign(window, {
      requestAnimationFrame: (callback: FrameRequestCallback) => (count++, frame(callback)),
      setTimeout: (callback: () => void, delay: number) => (count++, timer(callback, delay)),
    });
    await new Promise((done) => timer(done, 500));
    Object.assign(window, { requestAnimationFrame: frame, setTimeout: timer });
    return count;
  });
}

/** Rust does not expect making an element to fail, so the next view that it builds traps. */
export function breakTheDom(page: Page) {
  return page.evaluate(() => {
    document.createElement = () => {
      throw new Error("on purpose");
    };
  });
}
