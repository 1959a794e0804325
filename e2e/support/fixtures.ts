import { test as base, expect } from "@playwright/test";

interface Fixtures {
  /**
   * The console errors, uncaught exceptions and requests beyond the site so far. Any that are left
   * when the test ends fail it, so a test that expects one takes it out with `splice`.
   */
  problems: string[];
}

/** Every spec imports `test` from here. Open pages with relative addresses: `./#/lesson/x`. */
export const test = base.extend<Fixtures>({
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
