// Types for dist/partiscope.js, which defines <partiscope-player> when it is loaded or imported.

/** The element's attributes. Each may change at any time. */
export interface PartiscopePlayerAttributes {
  /** A lesson's id, such as `eager-protocol`. */
  lesson?: string;
  /** The address of a scenario file, when there is no `lesson`. */
  src?: string;
  /** A step's number from 1, or its id. The player writes it as the reader moves. */
  step?: number | string;
  /** The first and the last step to offer, such as `3-6`. */
  steps?: string;
  /** A lesson's "what if" values, such as `callback=100ms partitions=6`. */
  set?: string;
  /** The group that a scenario is told about, if not its first. */
  group?: string;
  /** By default, the language of the nearest element that states one. */
  lang?: string;
  /** By default, the `color-scheme` around the element. */
  theme?: "light" | "dark";
  /** Plays when it comes into view, unless the reader prefers reduced motion. */
  autoplay?: boolean | "";
  /** Where the whole site is hosted. It adds a link that opens the current step there. */
  site?: string;
}

export interface StepChange {
  /** From 1, counted over the whole lesson. */
  step: number;
  id: string;
  /** How many steps the whole lesson has. */
  steps: number;
}

export interface PartiscopePlayerEventMap extends HTMLElementEventMap {
  /** The step has changed, whoever changed it. It bubbles. */
  stepchange: CustomEvent<StepChange>;
}

export interface PartiscopePlayerElement extends HTMLElement {
  addEventListener<Type extends keyof PartiscopePlayerEventMap>(
    type: Type,
    listener: (this: PartiscopePlayerElement, event: PartiscopePlayerEventMap[Type]) => void,
    options?: boolean | AddEventListenerOptions,
  ): void;
  addEventListener(...anyOther: Parameters<HTMLElement["addEventListener"]>): void;
  removeEventListener<Type extends keyof PartiscopePlayerEventMap>(
    type: Type,
    listener: (this: PartiscopePlayerElement, event: PartiscopePlayerEventMap[Type]) => void,
    options?: boolean | EventListenerOptions,
  ): void;
  removeEventListener(...anyOther: Parameters<HTMLElement["removeEventListener"]>): void;
}

declare global {
  interface HTMLElementTagNameMap {
    "partiscope-player": PartiscopePlayerElement;
  }
}
