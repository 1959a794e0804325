import { test as base, expect } from "@playwright/test";
import { buildCommand } from "./command.js";

interface Fixtures {
  /**
   * The console errors, uncaught exceptions and requests beyond the site so far. Any that are left
   * when the test ends fail it, so a test that expects one takes it out with `splice`.
   */
  problems: string[];
}

interface WorkerFixtures {
  /** The path of the `partiscope` command. It is built only when a test asks for it. */
  command: string;
}

/** Every spec imports `test` from here. Open pages with relative addresses: `./#/lesson/x`. */
export const test = base.extend<Fixtures, WorkerFixtures>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  command: [async ({}, use) => use(await buildCommand()), { scope: "worker", timeout: 900_000 }],
  problems: [
    async ({ context, baseURL }, use) => {
      if (!baseURL) throw new Error("playwright.config.ts sets no baseURL");
      const problems: string[] = [];
      context.on("console", (message) => {
        if (message.type() === "error") problems.push(`console error: ${message.text()}`);
      });
      context.on("weberror", (thrown) => problems.push(`page error: ${thrown.error().message}`));
      await context.route(
        (url) => !url.href.startsWith(baseURL),
        (route) => {
          problems.push(`request beyond the site: ${route.request().url()}`);
          return route.abort();
        },
      );
      await use(problems);
      expect(problems, "the page ran cleanly").toEqual([]);
    },
    { auto: true },
  ],
});

export { expect };
