// Every other test leans on these guards, so each is shown to fire.
import { expect, test } from "./support/fixtures.js";

const faults: { name: string; cause: () => void; report: RegExp }[] = [
  {
    name: "a console error",
    cause: () => {
      console.error("on purpose");
    },
    report: /^console error: on purpose$/m,
  },
  {
    name: "an uncaught exception",
    cause: () => void Promise.reject(new Error("on purpose")),
    report: /^page error: on purpose$/m,
  },
  {
    name: "an absolute address",
    cause: () => {
      new Image().src = "/logo.png";
    },
    report: /^request beyond the site: .*\/logo\.png$/m,
  },
  {
    name: "an inline script",
    cause: () => {
      document.head.append(Object.assign(document.createElement("script"), { text: "0" }));
    },
    report: /Content Security Policy/,
  },
];

for (const { name, cause, report } of faults) {
  test(`${name} is reported`, async ({ page, problems }) => {
    await page.goto("./");
    await page.evaluate(cause);
    await expect.poll(() => problems.join("\n")).toMatch(report);
    await page.close();
    problems.splice(0);
  });
}
