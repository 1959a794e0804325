// Starts the page. This is a file of its own because strict hosts forbid inline scripts.
// Trunk.toml writes the script tag, with the lessons build's file names in its data attributes.
(async () => {
  let { bindings = "", wasm = "" } = document.currentScript?.dataset ?? {};
  if (/^#\/*checked/.test(location.hash)) {
    // Trunk puts no hash in the second build's names, so it borrows the first one's.
    const version = `?${encodeURIComponent(wasm)}`;
    [bindings, wasm] = [`./partiscope-full.js${version}`, `./partiscope-full_bg.wasm${version}`];
  }
  const { default: start } = await import(bindings);
  await start({ module_or_path: wasm });
})().catch((error) => {
  document.body.textContent = `Partiscope could not start. It needs WebAssembly. ${error}`;
  throw error;
});
