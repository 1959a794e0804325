// Every step of every lesson, in every language, held against the natively compiled command.
import { nativeSteps } from "./support/command.js";
import { LANGUAGES, LESSONS } from "./support/course.js";
import { misfits } from "./support/fit.js";
import { expect, test } from "./support/fixtures.js";
import { Player } from "./support/player.js";

test.use({ viewport: { width: 1280, height: 720 } });

for (const lesson of LESSONS) {
  for (const language of LANGUAGES) {
    test(`${lesson} in ${language} plays forward and back, and fits`, async ({ page, command }) => {
      const [player, native] = await Promise.all([
        Player.open(page, lesson, `lang=${language}`),
        nativeSteps(command, lesson, language),
      ]);
      const seen = [];
      for (const [index, { id, heading }] of player.text.steps.entries()) {
        if (index > 0) await player.next.press("Enter");
        const { all, ...view } = await player.look();
        expect(view.caption.startsWith(`${heading}. `), `${id}: ${view.caption}`).toBe(true);
        expect(view, `${id} is the same natively`).toMatchObject(native[index] ?? { missing: id });
        const body = view.caption.slice(heading.length + 2);
        expect(body, id).toMatch(/\p{L}/u);
        // A fact that cannot be filled in leaves a question mark with no word before it.
        expect(all, id).not.toMatch(/[⟦{}]|\s\?/);
        expect(seen.at(-1)?.view.caption.endsWith(body) ?? false, `${id} says more`).toBe(false);
        expect(view.picture, `${id} draws more`).not.toBe(seen.at(-1)?.view.picture);
        expect.soft(await misfits(page, [".panel", ".caption", ".controls"]), id).toEqual([]);
        seen.push({ id, view });
      }
      await expect(player.next).toBeDisabled();
      await expect(player.root).toContainText(player.text.takeaway);

      for (const { id, view } of seen.reverse().slice(1)) {
        await player.back.press("Enter");
        expect(await player.look(), `back at ${id}`).toMatchObject(view);
      }
      await expect(player.back).toBeDisabled();
    });
  }
}
