// The "what if" field into which the reader types records.
import type { Page } from "@playwright/test";
import { expect, test } from "./support/fixtures.js";
import { Player } from "./support/player.js";

async function open(page: Page, query: string) {
  const player = await Player.open(page, "compaction", query);
  return { player, field: player.root.getByRole("textbox", { name: "Type the records" }) };
}

test("typed records are compacted, kept in the address, and reset", async ({ page }) => {
  const { player, field } = await open(page, "step=compacts");
  await expect(player.caption).toContainText("removes 3 records");
  await field.clear();
  // Space and ? are the player's keys everywhere else.
  await field.pressSequentially("a=1 b=? a=2");
  await expect(field).toHaveValue("a=1 b=? a=2");
  await expect(player.caption).toContainText("removes 1 record. ");
  await expect(player.caption).toContainText("offsets: 1, 2 and 3");
  await expect(page).toHaveURL(/records=a%3D1\+b%3D%3F\+a%3D2/);

  const before = await player.look();
  await page.reload();
  await player.drawn();
  await expect(field).toHaveValue("a=1 b=? a=2");
  expect(await player.look()).toEqual(before);

  await player.button("Reset").click();
  await expect(field).toHaveValue("K1=a K2=b K1=c K3=d K2=null K1=e");
  await expect(page).not.toHaveURL(/records=/);
});

test("bad text gets its reason, and the last good run stays", async ({ page }) => {
  const { player, field } = await open(page, "step=compacts");
  await field.fill("K1=a oops");
  await field.press("Enter");
  await expect(field).toHaveAttribute("aria-invalid", "true");
  await expect(field).toHaveAccessibleDescription(/“oops” is not a record/);
  await expect(player.caption).toContainText("removes 3 records");

  await field.fill("K1=a");
  await expect(field).toHaveAttribute("aria-invalid", "false");
  await expect(player.caption).toContainText("removes nothing");

  await page.goto(`./#/lesson/compaction?step=compacts&records=${"K%3Dv+".repeat(11)}`);
  await expect(player.root).toContainText("That is 11 records, and the most is 10.");
  await expect(player.caption).toContainText("removes 3 records");
});

test("typed markup stays text", async ({ page }) => {
  const { player, field } = await open(page, "step=replay");
  await field.fill("<i>=<img/src=x> k=**{at}**");
  await expect(player.caption).toContainText("<i>=<img/src=x>, K4=f and k=**{at}**");
  await expect(player.root.locator(".diagram text", { hasText: "<i> = <img/src=x>" })).toBeVisible();
  await expect(player.root.locator("img")).toHaveCount(0);
});
