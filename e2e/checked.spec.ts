import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "./support/fixtures.js";
import { Player } from "./support/player.js";

const index = path.resolve(import.meta.dirname, "../conformance/recordings/index.tsv");
const RECORDINGS = readFileSync(index, "utf8").trim().split("\n").length - 1;

test("the page compares every recording, and draws real lanes under simulated ones", async ({ page }) => {
  test.slow();
  await page.goto("./#/checked?run=crash.eager");
  const open = page.getByRole("article");
  await expect(open.getByRole("heading", { level: 3 })).toContainText(["Simulator", "take 1", "take 2", "take 3"]);
  await expect(open.getByRole("img", { name: /P4 has been paused for/ })).toHaveCount(4);
  await expect(open.getByRole("row", { name: /Evictions/ }).getByRole("cell")).toHaveText(["1", "1"]);
  await expect(page.getByRole("heading", { name: "What the model leaves out" })).toBeVisible();
  await expect(page.getByRole("status")).toContainText(`matches ${RECORDINGS} of ${RECORDINGS}`, { timeout: 80_000 });
});

test("a recording that the simulator does not match is marked", async ({ page }) => {
  await page.route("**/recordings/crash.eager.txt", async (route) => {
    const text = await (await route.fetch()).text();
    await route.fulfill({ body: text.replace(/^.* evicted .*\n/gm, "") });
  });
  await page.goto("./#/checked?lesson=assign-vs-subscribe&run=crash.eager");
  const evictions = page.getByRole("row", { name: /Evictions/ });
  await expect(evictions.getByRole("img", { name: "differs" })).toBeVisible();
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("a lesson links to its recordings, and they link back", async ({ page }) => {
  const player = await Player.open(page, "eager-protocol", "lang=ko");
  await player.root.getByRole("link", { name: /실제 Kafka 기록/ }).click();
  await expect(page.getByRole("article").getByRole("table")).toBeVisible();
  await page.getByRole("link", { name: player.text.title }).click();
  await player.expectStep(1);
});

test("a lesson without a recording says so", async ({ page }) => {
  const [header = ""] = readFileSync(index, "utf8").split("\n");
  await page.route("**/recordings/index.tsv", (route) => route.fulfill({ body: header }));
  const player = await Player.open(page, "eager-protocol");
  await expect(player.root.getByText("No recording of real Kafka backs this lesson.")).toBeVisible();
});

test("a cluster's takes are laid over the simulator, and a different ISR is marked", async ({ page }) => {
  await page.route("**/recordings/min-isr.frozen.txt", async (route) => {
    const text = await (await route.fetch()).text();
    await route.fulfill({ body: text.replace("isr 1 elr 2", "isr 1 elr -") });
  });
  await page.goto("./#/checked?run=min-isr.frozen");
  const open = page.getByRole("article");
  await expect(open.getByRole("img", { name: /the log ends at 2\d\d in Kafka/ })).toHaveCount(3, { timeout: 20_000 });
  const verdict = (row: string) => open.getByRole("row", { name: row }).getByRole("img");
  await expect(verdict("orders-0: high watermark")).toHaveAccessibleName("matches");
  await expect(verdict("orders-0, change 1")).toHaveAccessibleName("matches");
  await expect(verdict("orders-0, change 2")).toHaveAccessibleName("differs");
  await page.unrouteAll({ behavior: "ignoreErrors" });
});
