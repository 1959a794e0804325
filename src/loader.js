// Starts the build that the address needs, and speaks when no WebAssembly can. This is a file of
// its own because strict hosts forbid inline scripts. src/loader.rs describes what it offers.
(() => {
  const { full = "", fullStyle, lean, leanAddresses = "", pictures } = document.currentScript?.dataset ?? {};
  const page = document.documentElement;
  const firstView = document.getElementById("first-view");
  const [, path = "", query] = /^#?\/*([^?]*)\??(.*)/.exec(location.hash) ?? [];
  const parameters = new URLSearchParams(query);
  const tongue = parameters.get("lang") ?? navigator.language;
  const language = pictures?.split(" ").find((code) => tongue.startsWith(code)) ?? "en";
  let leave = () => firstView?.remove();
  let wantsFull = false;
  let scenario = "";

  /** @type {(file: string) => Promise<void>} */
  const showPicture = async (file) => {
    const response = pictures && (await loader.fetch(`pictures/${language}/${file}`));
    if (firstView && response && response.ok) firstView.innerHTML = await response.text();
  };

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

  /** @type {(href: string) => Promise<unknown>} */
  const addStyle = (href) =>
    new Promise((onload, fail) => {
      const link = { rel: "stylesheet", href, onload, onerror: () => fail(`${href}: not loaded`) };
      document.head.append(Object.assign(document.createElement("link"), link));
    });

  /** @type {(bindings: string, style?: string) => void} */
  const start = (bindings, style) => {
    page.ariaBusy = "true";
    loader.run(bindings, style).catch(loader.giveUp);
  };

  /** @type {Loader} */
  const loader = {
    async run(bindings, style) {
      const wasm = fetch(bindings.replace(".js", "_bg.wasm"));
      const [module, response] = await Promise.all([import(`./${bindings}`), wasm, style && addStyle(style)]);
      await module.default({ module_or_path: response });
    },
    fetch: (path) => fetch(path),
    isLean: (address) => new RegExp(leanAddresses).test(address),
    handOver() {
      if (!wantsFull) start(full, fullStyle);
      wantsFull = true;
    },
    takeOver(leaveNext) {
      leave();
      leave = leaveNext;
      page.ariaBusy = null;
    },
    giveUp(cause) {
      report("unstarted", cause);
      if (path) void showPicture(`${/^lesson\/([\w-]+)$/.exec(path)?.[1] ?? "home"}.svg`);
    },
    keep: (text) => (scenario = text),
    isElement: false,
    ...window.partiscopePacked,
  };
  window.partiscopeLoader = loader;

  /** @type {(thrown: unknown) => unknown} */
  const noticeTrap = (thrown) =>
    window.WebAssembly && thrown instanceof WebAssembly.RuntimeError && report("trapped", thrown);
  addEventListener("error", (event) => noticeTrap(event.error));
  addEventListener("unhandledrejection", (event) => noticeTrap(event.reason));

  // Until a build takes over, these choose what the stylesheet shows.
  page.lang = tongue;
  page.dataset.theme = parameters.get("theme") ?? "";
  firstView?.replaceChildren();
  if (!path) void showPicture("home.html");

  if (lean && loader.isLean(location.hash)) start(lean);
  else loader.handOver();
})();
