import type { Page } from "@playwright/test";

/**
 * Gives the focus to each control in turn, last to first and back, and lists those that refuse it,
 * do not show it, or are then out of sight or covered.
 */
export function focusFaults(page: Page) {
  return page.locator("dialog:modal, body:not(:has(dialog:modal))").evaluate((scope) => {
    const CONTROLS = "a[href], button, input, select, textarea, summary, [tabindex='0']";
    const controls = [...scope.querySelectorAll<HTMLElement>(CONTROLS)].filter(
      (control) => control.checkVisibility({ visibilityProperty: true }) && !control.matches(":disabled, [inert] *"),
    );
    const isMarked = (element: Element | null): boolean =>
      element !== null && (getComputedStyle(element).outlineStyle !== "none" || isMarked(element.parentElement));
    const isSeen = (control: Element) =>
      [...control.getClientRects()].some(({ x, y, width, height }) =>
        [0.1, 0.5, 0.9].some((share) => {
          const top = document.elementFromPoint(x + width * share, y + height * share);
          return control.contains(top) || top?.closest("label")?.control === control;
        }),
      );

    const faults = new Set<string>();
    for (const control of [...controls.toReversed(), ...controls]) {
      const name = `${control.localName} "${(control.ariaLabel ?? control.textContent).slice(0, 40)}"`;
      // The browser scrolls only to a control that does not have the focus yet.
      control.blur();
      control.focus({ focusVisible: true });
      if (document.activeElement !== control) faults.add(`${name} takes no focus`);
      else if (!isSeen(control)) faults.add(`${name} is hidden when it has the focus`);
      else if (!isMarked(control) && !control.matches(".player")) faults.add(`${name} does not show the focus`);
    }
    return [...faults];
  });
}
