// Editing a scenario, and breaking things in its run.
import { LANGUAGES } from "./support/course.js";
import { misfits } from "./support/fit.js";
import { expect, test } from "./support/fixtures.js";
import { Player } from "./support/player.js";
import { QUIET, Sandbox } from "./support/sandbox.js";

test("the header leads to a working scenario", async ({ page }) => {
  await page.goto("./");
  await page.getByRole("link", { name: "Sandbox", exact: true }).click();
  const sandbox = new Sandbox(page);
  await sandbox.drawn();
  await expect(sandbox.caption).toContainText("3 members");
  await sandbox.button("Next step").click();
  await expect(sandbox.clock).toHaveText(/^0:10/);
});

test("a lesson opens in the sandbox with the reader's values, at the same instant", async ({ page }) => {
  const lesson = await Player.open(page, "eager-vs-cooperative", "step=5&callback=0ms");
  const { clock } = await lesson.look();
  await page.getByRole("link", { name: "Open in sandbox" }).click();
  const sandbox = new Sandbox(page);
  await expect(sandbox.field("Time to revoke")).toHaveValue("0ms");
  await expect(sandbox.clock).toHaveText(clock);
  await sandbox.expectTitle(lesson.text.title);
});

test("the form and the text edit one scenario, and comments stay", async ({ page }) => {
  const sandbox = await Sandbox.open(page);
  await sandbox.write(QUIET.replace("rate = 30", "rate = 45"));
  await sandbox.tab("Form");
  await expect(sandbox.field("Records a second")).toHaveValue("45");
  await sandbox.fill("Partitions", "8");
  await sandbox.fill("Members", "4");
  await expect(sandbox.caption).toContainText("4 members and reads 8 partitions");
  await expect(sandbox.field("Members")).toBeFocused();
  await sandbox.fill("session.timeout.ms", "10s");
  await sandbox.field("partition.assignment.strategy").selectOption("cooperative-sticky");

  await sandbox.fill("heartbeat.interval.ms", "20000");
  await expect(page.getByRole("alert").filter({ hasText: "heartbeat.interval.ms" })).toBeVisible();
  expect(await sandbox.text()).toBe(
    QUIET.replace("= 3 #", "= 8 #").replace("30", "45").replace('"C"', '"C", "D"') +
      'config."session.timeout.ms" = 10000\nconfig."partition.assignment.strategy" = "cooperative-sticky"\n',
  );
});

test("a wrong text shows its error at its line, and the last good run stays", async ({ page }) => {
  const sandbox = await Sandbox.open(page);
  await sandbox.write(QUIET);
  await sandbox.expectTitle("Checkout");
  const figures = await sandbox.figures();
  // Without leaving the field, as somebody who is still typing.
  await sandbox.editor.fill(QUIET.replace("rate", "rait").replace("Checkout", "Other"));
  await expect(sandbox.editor).toHaveAccessibleDescription(/Line 7.*rait.*rate/);
  await sandbox.button("Line 7").click();
  await page.keyboard.type("rate = 3", { delay: 0 });
  await sandbox.expectTitle("Other");
  await sandbox.button("Undo").click();
  await expect(sandbox.editor).toHaveAttribute("aria-invalid", "true");

  await sandbox.write(QUIET);
  await sandbox.write("[");
  await sandbox.expectTitle("Checkout");
  expect(await sandbox.figures()).toEqual(figures);
  await sandbox.tab("Form");
  await expect(sandbox.field("Partitions")).toBeDisabled();
  await sandbox.button("Back to the last right text").click();
  expect(await sandbox.text()).toBe(QUIET);
});

test("a fault is injected mid-run from the stage, undone and redone", async ({ page }) => {
  const sandbox = await Sandbox.open(page, "./#/sandbox?t=30s");
  await sandbox.write(QUIET);
  await sandbox.expectTitle("Checkout");
  const calm = await sandbox.figures();

  await sandbox.player.locator(".stage .disc.member-1").first().click();
  await expect(page.getByRole("combobox", { name: "What" })).toHaveValue("1");
  await sandbox.button(/^Crash/).click();
  await expect(sandbox.actions).toHaveText(["B crashes"]);
  await expect(sandbox.actions).toHaveAttribute("aria-valuetext", "0:30.000");
  await expect(sandbox.clock).toHaveText("0:30.000");
  await expect(sandbox.caption).toContainText("B crashes");
  const broken = await sandbox.figures();
  expect(broken.join()).toMatch(/Longest pause,0\ss,4\d(\.\d)?\ss in the end/);

  await sandbox.button("Undo").click();
  await expect.poll(() => sandbox.figures()).toEqual(calm);
  expect(await sandbox.text()).toBe(QUIET);
  await page.keyboard.press("Control+Shift+Z");
  await expect.poll(() => sandbox.figures()).toEqual(broken);
  await expect(sandbox.clock).toHaveText("0:30.000");
});

test("the keyboard alone adds, moves and deletes an action", async ({ page }) => {
  const sandbox = await Sandbox.open(page, "./#/sandbox?t=30s");
  await sandbox.write(QUIET);
  await sandbox.expectTitle("Checkout");
  await sandbox.button("Break something").focus();
  // The member C, for 5 s, and the third incident.
  for (const key of ["Enter", "ArrowDown", "ArrowDown", "Tab", "ArrowDown", "Tab", "Tab", "Tab", "Enter"]) {
    await page.keyboard.press(key);
  }
  await expect(sandbox.actions).toHaveText(["C stalls, for 5 s"]);
  await expect(sandbox.button("Break something")).toBeFocused();

  await sandbox.actions.focus();
  for (const key of ["ArrowRight", "ArrowRight", "Shift+ArrowLeft"]) await page.keyboard.press(key);
  await expect(sandbox.actions).toHaveAttribute("aria-valuetext", "0:22.000");
  await expect(sandbox.clock).toHaveText("0:30.000");
  await page.keyboard.press("Delete");
  await expect(sandbox.actions).toHaveCount(0);
  await page.keyboard.press("Control+Z");
  await expect(sandbox.editor).toHaveValue(/at = "22s"\nstall = "C"\nfor = "5s"/);
});

test("an action is dragged along the time axis, as one step of the history", async ({ page }) => {
  const sandbox = await Sandbox.open(page);
  await sandbox.write(`${QUIET}[[actions]]\nat = "30s"\nproduce = "orders"\ncount = 5\n`);
  await sandbox.expectTitle("Checkout");
  const [pin, track] = [await sandbox.actions.boundingBox(), await page.locator(".action-track").boundingBox()];
  if (!pin || !track) throw new Error("the track is not shown");
  await page.mouse.move(pin.x + 10, pin.y + 10);
  await page.mouse.down();
  await page.mouse.move(pin.x + 10 + track.width / 2, pin.y + 40, { steps: 4 });
  await page.mouse.up();
  await expect(sandbox.editor).toHaveValue(/at = "1m30s"/);
  await sandbox.button("Undo").click();
  await expect(sandbox.actions).toHaveAttribute("aria-valuetext", "0:30.000");
});

test("a change that another action depends on is refused with its cause", async ({ page }) => {
  const sandbox = await Sandbox.open(page);
  await sandbox.write(`actions = [{ at = "1s", start = "D" }, { at = "20s", crash = "D" }]\n${QUIET}`);
  await sandbox.player.getByRole("button", { name: "Remove: D starts" }).click();
  await expect(page.getByText("there is no member `D`")).toBeVisible();
  await expect(sandbox.actions).toHaveCount(2);
});

test("a long run shows its progress, and can be cancelled", async ({ page }) => {
  const sandbox = await Sandbox.open(page);
  await sandbox.write(QUIET.replace('"2m"', '"10d"').replace('["A", "B", "C"]', "60"));
  await expect(page.getByRole("progressbar", { name: "Simulating" })).toBeVisible();
  await sandbox.button("Cancel").click();
  await expect(page.getByText("Cancelled.")).toBeVisible();
  await sandbox.expectTitle("A deploy, then a crash");
  await sandbox.write(QUIET);
  await sandbox.expectTitle("Checkout");
  await expect(page.getByText("Cancelled.")).toBeHidden();
});

test("the player and the form turn to another group together", async ({ page }) => {
  const sandbox = await Sandbox.open(page);
  await sandbox.write(`${QUIET}[groups."감사"]\nmembers = 2\n`);
  await sandbox.tab("Form");
  await page.getByRole("combobox", { name: "Group", exact: true }).selectOption("감사");
  await expect(sandbox.caption).toContainText("감사 has 2 members");
  await sandbox.fill("Members", "5");
  await expect(sandbox.caption).toContainText("감사 has 5 members");
});

test("markup in a title or a variant's name stays text", async ({ page }) => {
  const markup = "<img src=x onerror=alert(1)>**`x`**";
  const sandbox = await Sandbox.open(page);
  await sandbox.write(`${QUIET.replace("Checkout", markup)}[variants."${markup}"]\n[variants.b]\n`);
  await sandbox.expectTitle(markup);
  await expect(sandbox.player.getByRole("heading", { name: markup, level: 2 })).toBeVisible();
  await sandbox.tab("Form");
  await expect(page.getByRole("option", { name: markup })).toBeAttached();
  await expect(page.locator("main img")).toHaveCount(0);
});

for (const language of LANGUAGES) {
  test(`the sandbox fits each screen in ${language}`, async ({ page }) => {
    await Sandbox.open(page, `./#/sandbox?lang=${language}&t=1m40s`);
    for (const [width, height] of [[1280, 720], [1920, 1080], [390, 844], [640, 360]] as const) {
      await page.setViewportSize({ width, height });
      const whole = width < 1280 ? [] : [".caption", ".stage", ".action-track", ".controls"];
      expect(await misfits(page, whole), `at ${width}`).toEqual([]);
    }
    await expect(page.locator("main")).not.toContainText("⟦");
  });
}
