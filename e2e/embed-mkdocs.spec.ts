// The recipe in docs/embedding.md, built by a real MkDocs.
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import path from "node:path";
import { expect, test } from "./support/fixtures.js";
import { SITE, onSite } from "./support/hosts.js";
import { Player } from "./support/player.js";

test("a MkDocs page has three players, each with its own steps and keys", async ({ page }, info) => {
  const mkdocs = process.env.PARTISCOPE_MKDOCS;
  if (!mkdocs) throw new Error("run this through `cargo xtask test browser`, which installs MkDocs");
  const project = info.outputPath("mkdocs");
  cpSync(path.join(import.meta.dirname, "mkdocs"), project, { recursive: true });
  cpSync(path.join(SITE, "partiscope.js"), path.join(project, "docs/partiscope.js"));
  execFileSync(mkdocs, ["build", "--strict", "--quiet"], { cwd: project });
  const base = onSite("team/");
  await page.route(`${base}**`, (route) => {
    const file = route.request().url().slice(base.length).replace(/(^|\/)$/, "$1index.html");
    return route.fulfill({ path: path.join(project, "site", file) });
  });

  await page.goto(`${base}rebalancing/`);
  const lesson = new Player(page, "eager-protocol");
  await lesson.expectStep(3);
  const players = page.locator("partiscope-player");
  for (const [index, title] of ["C crashes", "B leaves"].entries()) {
    const player = players.nth(index + 1);
    await player.scrollIntoViewIfNeeded();
    await expect(player.getByRole("region", { name: title }).locator(".lead text").first()).toBeVisible();
    await player.getByRole("button", { name: "Next step" }).click();
    await expect(player).toHaveAttribute("step", "2");
  }
  await page.keyboard.press("ArrowRight");
  await expect(players.nth(2)).toHaveAttribute("step", "3");
  await expect(players.nth(1)).toHaveAttribute("step", "2");
  await lesson.expectStep(3);
  // The theme opens its own help on this key.
  await page.keyboard.press("?");
  await expect(players.nth(2).getByText("Keyboard shortcuts")).toBeVisible();
  await expect(page.locator("body")).not.toHaveClass(/modal-open/);
  await expect(page).toHaveTitle("Why deploys pause - Billing service");
});
