import type { Frame, Page } from "@playwright/test";

/**
 * Lists text under 11 px, sideways scrolling, and each part named in `whole` that lies outside the
 * window or has to be scrolled.
 */
export function misfits(host: Page | Frame, whole: string[] = []) {
  return host.evaluate(async (selectors) => {
    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    const faults = new Set<string>();
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const { parentElement: element, textContent: text } = texts.currentNode;
      if (!text?.trim() || !element?.checkVisibility()) continue;
      const scale = element instanceof SVGGraphicsElement ? (element.getScreenCTM()?.a ?? 0) : 1;
      const size = parseFloat(getComputedStyle(element).fontSize) * scale;
      if (size < 10.95) faults.add(`${element.closest(".panel")?.className ?? text}: ${size.toFixed(1)} px`);
    }
    const page = document.documentElement;
    if (page.scrollWidth > page.clientWidth) faults.add(`the page is ${page.scrollWidth} px wide`);
    if (selectors.length > 0 && page.scrollHeight > page.clientHeight) {
      faults.add(`the page is ${page.scrollHeight} px tall`);
    }
    for (const selector of selectors) {
      const parts = [...document.querySelectorAll(selector)].filter((part) => part.checkVisibility());
      if (parts.length === 0) faults.add(`${selector} is not shown`);
      for (const part of parts) {
        const box = part.getBoundingClientRect();
        for (let outer = part.parentElement; outer; outer = outer.parentElement) {
          if (outer !== page && getComputedStyle(outer).overflowY === "visible") continue;
          const room =
            outer === page ? new DOMRect(0, 0, innerWidth, innerHeight) : outer.getBoundingClientRect();
          const cut = Math.max(room.top - box.top, box.bottom - room.bottom, box.right - room.right);
          if (cut > 1) faults.add(`${selector} loses ${Math.round(cut)} px`);
        }
      }
    }
    return [...faults];
  }, whole);
}
