// The pictures that the Share dialog hands out, as other programs see them.
import { createRequire } from "node:module";
import type { Page } from "@playwright/test";
import type { Mermaid } from "mermaid";
import { SHOWCASES, prose } from "./support/course.js";
import { expect, test } from "./support/fixtures.js";
import { Player } from "./support/player.js";
import { Share, openScenario, paste } from "./support/share.js";

const address = (bytes: Buffer, type = "image/svg+xml") => `data:${type};base64,${bytes.toString("base64")}`;

async function download(page: Page, query: string, format: string, label = "Download SVG") {
  await Player.open(page, "eager-protocol", query);
  const share = await Share.open(page);
  await share.choose(format);
  if (format === "Animation") await share.range(1, 3);
  return share.download(page, label);
}

/** An image's size, its number of colours, and the colour of its ground. */
function inspect(page: Page, source: string) {
  return page.evaluate(async (src) => {
    const image = Object.assign(new Image(), { src });
    await image.decode();
    const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
    if (!pen) throw new Error("no canvas");
    pen.drawImage(image, 0, 0);
    const colours = new Set(new Uint32Array(pen.getImageData(0, 0, image.width, image.height).data.buffer));
    return { width: image.width, colours: colours.size, ground: [...pen.getImageData(8, 100, 1, 1).data] };
  }, source);
}

test("the animation moves inside an img, without a script", async ({ page }) => {
  const { name, bytes } = await download(page, "", "Animation");
  expect(name).toBe("eager-protocol.svg");
  expect(bytes.toString()).not.toMatch(/<script|href=/);
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await paste(page, `<img src="${address(bytes)}">`);
  // This leaves out the progress mark, so that only the diagram can make a difference.
  const diagram = () => page.screenshot({ clip: { x: 0, y: 140, width: 880, height: 400 } });
  const first = await diagram();
  await expect.poll(async () => first.equals(await diagram()), { timeout: 20_000, intervals: [1000] }).toBe(false);
});

test("the animation tells each step, ends on the picture that reduced motion gets, and loops", async ({ page }) => {
  const { bytes } = await download(page, "", "Animation");
  await paste(page, bytes.toString());
  const picture = page.locator("svg");
  const seconds = Number(/dur="(\d+)ms"/.exec(bytes.toString())?.[1]) / 1000;
  const textAt = (time: number) =>
    picture.evaluate(async (svg: SVGSVGElement, time) => {
      svg.pauseAnimations();
      svg.setCurrentTime(time);
      await new Promise(requestAnimationFrame);
      const shown = [...svg.querySelectorAll("text")].filter((text) => text.getBoundingClientRect().width > 0);
      return shown.map((text) => `${text.textContent} ${Math.round(text.getBoundingClientRect().x)}`);
    }, time);
  const still = await textAt(0);
  expect(await textAt(seconds / 2)).toEqual(still);

  await page.emulateMedia({ reducedMotion: "no-preference" });
  const headings = prose("eager-protocol").steps.map((step) => step.heading);
  const told = new Set<string | undefined>();
  for (let time = 0; time < seconds; time += 3) {
    const texts = await textAt(time);
    told.add(headings.filter((heading) => texts.some((text) => text.startsWith(heading))).join());
  }
  expect([...told]).toEqual(headings.slice(0, 3));
  expect(await textAt(seconds - 0.1)).toEqual(still);
  expect(await textAt(seconds + 1)).toEqual(await textAt(1));
});

for (const [theme, ground] of [
  ["light", [247, 246, 242, 255]],
  ["dark", [18, 22, 31, 255]],
] as const) {
  test(`the ${theme} PNG decodes and is not blank`, async ({ page }) => {
    const { name, bytes } = await download(page, `step=5&theme=${theme}`, "Picture", "Download PNG");
    expect([name, bytes.subarray(1, 4).toString()]).toEqual(["eager-protocol-5.png", "PNG"]);
    const seen = await inspect(page, address(bytes, "image/png"));
    expect(seen).toMatchObject({ width: 1760, ground });
    expect(seen.colours).toBeGreaterThan(500);
  });
}

test("a still paints each shape as the page does, and follows the viewer's theme", async ({ page, context }) => {
  // At this width the page arranges its stage as the picture does.
  await page.setViewportSize({ width: 1010, height: 720 });
  const { bytes } = await download(page, "step=5", "Picture");
  const host = await context.newPage();
  await paste(host, bytes.toString());
  const paints = (page: Page, shapes: string) =>
    page.locator(shapes).evaluateAll((all) => {
      const plain = (paint: string) =>
        paint
          .replace(/color\(srgb (\S+) (\S+) ([^ )]+)\)/, (_, ...shares: string[]) => {
            return `rgb(${shares.slice(0, 3).map((share) => Math.round(Number(share) * 255 + 0.001)).join(", ")})`;
          })
          .replace("-auto", "");
      return all.map((shape) => {
        const { fill, stroke, strokeWidth, strokeDasharray, opacity, fontWeight } = getComputedStyle(shape);
        return [shape.tagName, plain(fill), plain(stroke), strokeWidth, strokeDasharray, opacity, fontWeight].join(" ");
      });
    });
  for (const colorScheme of ["light", "dark"] as const) {
    await Promise.all([page, host].map((each) => each.emulateMedia({ colorScheme })));
    const live = await paints(page, ".panel svg > :not(.target, .halo)");
    const exported = new Set(await paints(host, "svg *"));
    expect(new Set(live).size).toBeGreaterThan(25);
    expect(live.filter((paint) => !exported.has(paint))).toEqual([]);
  }
});

/** Has the real Mermaid draw a diagram, and gives the picture's words. */
async function drawMermaid(page: Page, diagram: string) {
  await paste(page, "");
  await page.addScriptTag({ path: createRequire(import.meta.url).resolve("mermaid/dist/mermaid.min.js") });
  return page.evaluate(async (text) => {
    const { mermaid } = window as unknown as { mermaid: Mermaid };
    document.body.innerHTML = (await mermaid.render("drawn", text)).svg;
    return [...document.querySelectorAll("text")].map((each) => each.textContent);
  }, diagram);
}

for (const lesson of [...SHOWCASES, "consumer-protocol"]) {
  test(`Mermaid draws every row of ${lesson}`, async ({ page }) => {
    await Player.open(page, lesson);
    const share = await Share.open(page);
    await share.choose("Mermaid");
    const field = share.root.getByRole("textbox").last();
    await expect(field).toHaveValue(/^sequenceDiagram/);
    const diagram = await field.inputValue();
    const rows = diagram.match(/: \d+:\d\d\.\d{3} /g) ?? [];
    expect(rows.length).toBeGreaterThan(5);
    const words = await drawMermaid(page, diagram);
    expect(words.filter((text) => /^\d+:\d\d\.\d{3} /.test(text))).toHaveLength(rows.length);
  });
}

test("markup and Mermaid's own words stay text", async ({ page }) => {
  const title = "<b>x</b><br>; #35; %% $$a$$ &lt; wrap: `y` end";
  const members = ["end", "loop-x", "결제"];
  await openScenario(
    page,
    `version = 1\ntitle = "${title}"\nduration = "30s"\ntopics.t.partitions = 3\n` +
      `groups.g.members = ${JSON.stringify(members)}\nactions = [{ at = "5s", stop = "end" }]`,
  );
  const share = await Share.open(page);
  await share.choose("Picture");
  const { bytes } = await share.download(page, "Download SVG");
  const parsed = await page.evaluate(
    (svg) => new DOMParser().parseFromString(svg, "image/svg+xml").querySelector("title")?.textContent,
    bytes.toString(),
  );
  expect(parsed).toBe(title);
  expect(await drawMermaid(page, await share.text("Mermaid"))).toEqual(expect.arrayContaining([title, ...members]));
});
