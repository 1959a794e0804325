import type { Page } from "@playwright/test";

/** WCAG's least contrast for text of an ordinary size. */
const LEAST = 4.5;

/**
 * Lists the diagrams' labels that are too faint, which axe cannot judge. It paints one pixel with
 * everything that lies at a label's middle, once with the label and once without.
 */
export function faintLabels(page: Page) {
  return page.locator(".diagram svg text").evaluateAll((labels: SVGTextElement[], least) => {
    const pixel = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    if (!pixel) throw new Error("there is no canvas");
    type Coat = [colour: string, opacity: number];

    const luminance = (coats: Coat[]) => {
      for (const [colour, opacity] of coats) {
        Object.assign(pixel, { fillStyle: colour, globalAlpha: opacity }).fillRect(0, 0, 1, 1);
      }
      const [red = 0, green = 0, blue = 0] = Array.from(pixel.getImageData(0, 0, 1, 1).data, (byte) =>
        byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
      );
      return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
    };
    const backgrounds = (element: Element | null): Coat[] =>
      element ? [...backgrounds(element.parentElement), [getComputedStyle(element).backgroundColor, 1]] : [];
    const coat = (shape: Element, paint: "fill" | "stroke" = "fill"): Coat[] => {
      const style = getComputedStyle(shape);
      // A label on a hatching has to stand out from its stripes.
      const stripes = style[paint].startsWith("url") && document.querySelector(".patterns");
      const colour = (stripes ? getComputedStyle(stripes) : style)[paint];
      return colour === "none" ? [] : [[colour, Number(style.opacity)]];
    };

    const faults = new Set<string>();
    for (const label of labels) {
      const box = label.getBBox();
      if (box.width === 0) continue;
      const middle = new DOMPoint(box.x + box.width / 2, box.y + box.height / 2);
      const pile = [...(label.parentElement?.children ?? [])].filter(
        (shape) => shape === label || (shape instanceof SVGGeometryElement && shape.isPointInFill(middle)),
      );
      const paint = (own: Coat[]) =>
        luminance([...backgrounds(label), ...pile.flatMap((shape) => (shape === label ? own : coat(shape)))]);
      const halo = coat(label, "stroke");
      const both = [paint(halo), paint([...halo, ...coat(label)])];
      const ratio = (Math.max(...both) + 0.05) / (Math.min(...both) + 0.05);
      if (ratio >= least) continue;
      const classes = pile.map((shape) => shape.getAttribute("class")).join(" < ");
      faults.add(`"${label.textContent}" (${classes}): ${ratio.toFixed(2)}`);
    }
    return [...faults];
  }, LEAST);
}
