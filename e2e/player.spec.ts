// What a reader can do with the player.
import { expect, test } from "./support/fixtures.js";
import { Player, seconds } from "./support/player.js";

const SOLO = "eager-protocol";
const VERSUS = "eager-vs-cooperative";

test("the keys step, jump, play and list themselves", async ({ page }) => {
  const player = await Player.open(page, SOLO);
  const last = player.text.steps.length;
  const moves = [
    ["ArrowRight", 2],
    ["PageDown", 3],
    ["ArrowLeft", 2],
    ["PageUp", 1],
    ["End", last],
    ["ArrowRight", last],
    ["Home", 1],
    ["ArrowLeft", 1],
  ] as const;
  for (const [key, step] of moves) {
    await page.keyboard.press(key);
    await player.expectStep(step);
  }
  const help = page.getByRole("heading", { name: "Keyboard shortcuts" });
  await page.keyboard.press("?");
  await expect(help).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(help).toBeHidden();
  await page.keyboard.press("Space");
  await expect(player.button("Pause")).toBeVisible();
  await page.keyboard.press("Space");
  await expect(player.button("Play")).toBeVisible();
});

test("the keys leave the player alone when the focus is elsewhere", async ({ page }) => {
  const player = await Player.open(page, SOLO);
  await page.getByRole("link", { name: "Lessons" }).press("ArrowRight");
  await player.slider("Callback time").press("ArrowRight");
  await player.root.press("ArrowRight");
  await player.expectStep(2);
});

test("a step opens from the list", async ({ page }) => {
  const player = await Player.open(page, SOLO);
  const step = page.getByRole("group", { name: "Steps" }).getByRole("button").nth(2);
  await step.click();
  await player.expectStep(3);
  await expect(step).toHaveAttribute("aria-current", "step");
});

test("scrubbing moves the clock, the picture and the narration", async ({ page }) => {
  const player = await Player.open(page, SOLO);
  const scrubber = player.slider("Simulated time");
  const before = await player.look();
  await scrubber.click();
  const middle = await player.look();
  expect(seconds(middle.clock)).toBeGreaterThan(seconds(before.clock));
  expect(middle.picture).not.toBe(before.picture);
  expect(middle.caption).not.toBe(before.caption);
  await scrubber.press("End");
  await player.expectStep(player.text.steps.length);
  await scrubber.press("Home");
  await expect(player.clock).toHaveText("0:00.000");
  await player.expectStep(1);
});

for (const [answer, verdict] of [
  ["Only in the eager group", "Right."],
  ["In neither", "Not quite."],
] as const) {
  test(`a question hides the future until it is answered: ${verdict}`, async ({ page }) => {
    const player = await Player.open(page, VERSUS, "step=predict");
    const totals = player.root.getByText("in the end");
    const worldStop = player.root.locator(".lanes").getByText("stop-the-world");
    await expect(totals).toHaveCount(0);
    await expect(worldStop).toHaveCount(0);
    await expect(player.root).not.toContainText("the right answer");

    await player.button(answer).click();
    await expect(player.root.getByText(verdict, { exact: true })).toBeVisible();
    await expect(player.button("Only in the eager group the right answer")).toBeVisible();
    await expect(totals).not.toHaveCount(0);
    await expect(worldStop).toHaveCount(1);
    await player.choices.first().click();
    await expect(player.root.getByText(verdict, { exact: true })).toBeVisible();
  });
}

test("what-if changes the figures, and Reset restores them", async ({ page }) => {
  const player = await Player.open(page, VERSUS, "step=the-bill");
  const usual = await player.figures.allTextContents();
  await player.slider("Callback time").press("Home");
  await expect(player.figures).not.toHaveText(usual);
  await expect(player.caption).toContainText("With instant callbacks");
  await player.button("Reset").click();
  await expect(player.figures).toHaveText(usual);
  await expect(page).not.toHaveURL(/callback/);
});

test("a message shows its fields, by mouse and by keyboard", async ({ page }) => {
  const player = await Player.open(page, SOLO, "step=member-list");
  const message = player.root.getByRole("button", { name: "asks to join" }).last();
  const fields = player.root.getByRole("group", { name: "Fields" });
  await message.click();
  await expect(fields.getByRole("term")).toContainText(["group_id", "member_id", "protocols"]);
  await fields.getByRole("button", { name: "Close" }).click();
  await expect(fields).toBeHidden();

  for (const key of ["Enter", "Space"]) {
    await message.press(key);
    await expect(fields).toBeVisible();
    await expect(player.button("Play")).toBeVisible();
    await page.keyboard.press("Escape");
    await expect(fields).toBeHidden();
  }
});

test("the keys still work after a Close button has been used", async ({ page }) => {
  const player = await Player.open(page, SOLO);
  await page.keyboard.press("?");
  await player.button("Close").press("Enter");
  await page.keyboard.press("ArrowRight");
  await player.expectStep(2);
});

test("a figure is defined on hover and on focus", async ({ page }) => {
  const player = await Player.open(page, SOLO);
  const meaning = page.getByRole("tooltip");
  await expect(meaning).toHaveCount(0);
  await player.root.getByRole("heading", { name: "Everything stopped" }).hover();
  await expect(meaning).toContainText("every partition was paused at once");
  await page.mouse.move(0, 0);
  await player.root.locator("[data-figure=rebalances]").focus();
  await expect(meaning).toContainText("How often the generation rose");
  await expect(meaning).toBeInViewport({ ratio: 1 });
});

test("the sides of a comparison share one clock", async ({ page }) => {
  const player = await Player.open(page, VERSUS, "step=2");
  const scrubbers = player.slider("Simulated time");
  await expect(scrubbers).toHaveCount(2);
  for (const [side, place] of [[0, "700"], [1, "300"]] as const) {
    await scrubbers.nth(side).fill(place);
    const other = scrubbers.nth(1 - side);
    await expect(other).toHaveValue(place);
    await expect(other).toHaveAttribute("aria-valuetext", await player.clock.innerText());
  }
});
