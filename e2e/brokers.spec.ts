// A cluster's stage and messages, in a lesson and in the sandbox.
import { expect, test } from "./support/fixtures.js";
import { Sandbox } from "./support/sandbox.js";

test.use({ viewport: { width: 1280, height: 720 } });

const NO_GROUP = `version = 1
title = "Three brokers"
duration = "1m"
cluster.brokers = 3
topics.orders = { partitions = 1, replicas = 3 }
producers.shop = { topic = "orders", rate = 1 }
`;

test("a cluster without a group plays in the sandbox, and a broker is crashed from its card", async ({ page }) => {
  const sandbox = await Sandbox.open(page, "./#/sandbox?t=20s");
  await sandbox.write(NO_GROUP);
  await sandbox.expectTitle("Three brokers");
  await sandbox.player.locator(".brokers .broker.member-0").click();
  await sandbox.button(/^Crash/).click();
  await expect(sandbox.actions).toHaveText(["broker-1 crashes"]);
  await expect(sandbox.caption).toContainText("broker-1 crashes");
  await expect(sandbox.player.locator(".health .gap-undetected")).toHaveCount(1);
  expect((await sandbox.figures()).join()).toMatch(/No reachable leader,0\ss,([7-9]|10)(\.\d)?\ss in the end/);
});

test("a cluster's message shows its fields from the keyboard", async ({ page }) => {
  await page.goto("./#/lesson/replication?step=3");
  await page.getByRole("button", { name: /^broker-3 fetches from broker-1/ }).press("Enter");
  await expect(page.getByRole("group", { name: "Fields" })).toContainText("fetch_offset5");
});
