// Starts the build that the address needs, and speaks when no WebAssembly can. This is a file of
// its own because strict hosts forbid inline scripts. src/loader.rs describes what it offers.
(() => {
  const { full = "", lean, leanAddresses = "" } = document.currentScript?.dataset ?? {};
  const page = document.documentElement;
  const firstView = document.getElementById("first-view");
  const parameters = new URLSearchParams(location.hash.split("?")[1]);
  let leave = () => firstView?.remove();
  let wantsFull = false;
  let scenario = "";

  /** @type {(kind: string, cause: unknown) => void} */
  const report = (kind, cause) => {
    const notice = document.querySelector("template")?.content.firstElementChild;
    if (!notice) return;
    notice.classList.add(kind);
    notice.querySelector("code")?.append(`${cause}`);
    notice.querySelector("textarea")?.append(scenario);
    page.ariaBusy = null;
    document.body.prepend(notice);
  };

  /** @type {(bindings: string) => void} */
  const start = (bindings) => {
    page.ariaBusy = "true";
    loader.run(bindings).catch(loader.giveUp);
  };

  /** @type {Loader} */
  const loader = {
    async run(bindings) {
      const wasm = fetch(bindings.replace(".js", "_bg.wasm"));
      const [module, response] = await Promise.all([import(`./${bindings}`), wasm]);
      await module.default({ module_or_path: response });
    },
    fetch: (path) => fetch(path),
    isLean: (address) => new RegExp(leanAddresses).test(address),
    handOver() {
      if (!wantsFull) start(full);
      wantsFull = true;
    },
    takeOver(leaveNext) {
      leave();
      leave = leaveNext;
      page.ariaBusy = null;
    },
    giveUp: (cause) => report("unstarted", cause),
    keep: (text) => (scenario = text),
  };
  window.partiscopeLoader = loader;

  /** @type {(thrown: unknown) => unknown} */
  const noticeTrap = (thrown) =>
    window.WebAssembly && thrown instanceof WebAssembly.RuntimeError && report("trapped", thrown);
  addEventListener("error", (event) => noticeTrap(event.error));
  addEventListener("unhandledrejection", (event) => noticeTrap(event.reason));

  // Until a build takes over, these choose what the stylesheet shows.
  page.lang = parameters.get("lang") ?? navigator.language;
  page.dataset.theme = parameters.get("theme") ?? "";

  if (lean && loader.isLean(location.hash)) start(lean);
  else loader.handOver();
})();
