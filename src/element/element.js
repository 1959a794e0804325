// Registers <partiscope-player>, and starts the WebAssembly when the first one is on the page.
// What a player does is in mod.rs.
/* exported partiscopeLoader */

/** @type {(host: HTMLElement, stage: HTMLElement) => () => void} */
let attach;
/** @type {Promise<void> | undefined} */
let started;
/** Every player's stage, and how to take the player off it. @type {Map<HTMLElement, () => void>} */
const playing = new Map();
/** @type {string | undefined} */
let trap;

const partiscopeLoader = {
  fetch: packed.fetch,
  isElement: true,
  // The host page has the scenario already.
  keep() {},
  /** @param {typeof attach} behaviour */
  define(behaviour) {
    attach = behaviour;
  },
  /** @param {string} cause */
  trapped(cause) {
    trap = cause;
    for (const stage of playing.keys()) report(stage, "trapped", cause);
    playing.clear();
  },
};

/** Shows the reason, above whatever the page has put inside the element for this case.
 * @type {(stage: HTMLElement, kind: string, cause: unknown) => void} */
const report = (stage, kind, cause) => {
  stage.innerHTML = `${PACKED.trouble}<slot></slot>`;
  stage.firstElementChild?.classList.add(kind);
  stage.querySelector("code")?.append(`${cause}`);
};

// A build tool may import this on a server, and a page may load it twice.
if (globalThis.customElements && !customElements.get("partiscope-player")) {
  const style = new CSSStyleSheet();
  style.replaceSync(PACKED.style);

  customElements.define(
    "partiscope-player",
    class extends HTMLElement {
      #stage = Object.assign(document.createElement("div"), { className: "stage-root" });

      constructor() {
        super();
        const shadow = this.attachShadow({ mode: "open" });
        shadow.adoptedStyleSheets = [style];
        shadow.append(this.#stage);
      }

      connectedCallback() {
        void this.#settle();
      }

      disconnectedCallback() {
        void this.#settle();
      }

      // It always waits, so a player that is only being moved plays on.
      async #settle() {
        const stage = this.#stage;
        try {
          await (started ??= packed.run());
        } catch (cause) {
          return report(stage, "unstarted", cause);
        }
        if (trap) return report(stage, "trapped", trap);
        if (!this.isConnected) {
          playing.get(stage)?.();
          playing.delete(stage);
        } else if (!playing.has(stage)) {
          playing.set(stage, attach(this, stage));
        }
      }
    },
  );
}
