import { createHash } from "node:crypto";
import { type Frame, type Page, expect } from "@playwright/test";
import { phrase, prose } from "./course.js";

/** One lesson's player, in a page or in a frame. */
export class Player {
  readonly text;
  readonly root;
  readonly caption;
  readonly clock;
  readonly next;
  readonly back;
  readonly choices;
  readonly figures;

  constructor(
    readonly host: Page | Frame,
    lesson: string,
    language = "en",
  ) {
    this.text = prose(lesson, language);
    this.root = host.getByRole("region", { name: this.text.title, exact: true });
    this.caption = this.root.getByRole("status");
    this.clock = this.root.getByRole("time");
    this.next = this.button(phrase(language, "player", "next"));
    this.back = this.button(phrase(language, "player", "back"));
    this.choices = this.root.locator(".choices").getByRole("button");
    this.figures = this.root.locator("[data-figure] .value");
  }

  /** Opens a lesson and waits for its diagrams. `query` is the address after its `?`. */
  static async open(page: Page, lesson: string, query = "") {
    await page.goto(`./#/lesson/${lesson}?${query}`);
    const player = new Player(page, lesson, new URLSearchParams(query).get("lang") ?? "en");
    await player.drawn();
    return player;
  }

  button(name: string) {
    return this.root.getByRole("button", { name, exact: true });
  }

  slider(name: string) {
    return this.root.getByRole("slider", { name });
  }

  /** The number, from 1, of the first step that asks a question. */
  get questionStep() {
    return this.text.steps.findIndex((step) => step.asks) + 1;
  }

  async drawn() {
    await expect(this.root.locator(".diagram text").filter({ visible: true }).first()).toBeVisible();
  }

  /** Steps count from 1, as they do in addresses. */
  async expectStep(number: number) {
    const step = this.text.steps[number - 1];
    if (!step) throw new Error(`${this.text.title} has no step ${number}`);
    await expect(this.caption).toContainText(`${step.heading}. `);
  }

  async expectResting() {
    await expect(this.root.locator(".clock")).not.toContainText(/slowed|hurried|real time/);
  }

  /** The caption, the clock, the figures and the diagrams on screen, once they have taken their sizes. */
  async look() {
    const { picture, ...words } = await this.root.evaluate(async (root) => {
      await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
      const shown = [...root.querySelectorAll(".diagram svg")].filter((svg) => svg.checkVisibility());
      return {
        caption: root.querySelector("[role=status]")?.textContent ?? "",
        clock: root.querySelector("time")?.textContent ?? "",
        figures: Object.fromEntries(
          Array.from(root.querySelectorAll<HTMLElement>("[data-figure]"), (figure) => [
            figure.dataset.figure ?? "",
            Array.from(figure.querySelectorAll(".value b"), (value) => value.textContent),
          ]),
        ),
        all: root.textContent,
        picture: shown.map((svg) => svg.innerHTML).join(),
      };
    });
    return { ...words, picture: createHash("sha1").update(picture).digest("hex") };
  }
}

/** Reads a clock such as "5:03.250". */
export const seconds = (clock: string) =>
  clock.split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
