// Starts the page. This is a file of its own because strict hosts forbid inline scripts.
// Trunk.toml writes the script tag, with the builds' file names in its data attributes.
(async () => {
  let { bindings = "", wasm = "", full } = document.currentScript?.dataset ?? {};
  const lean = /^(#\/*((lesson|recap)\/[^?]*)?(\?.*)?)?$/.test(location.hash);
  if (full && !lean) [bindings, wasm] = [`./${full}.js`, `./${full}_bg.wasm`];
  const { default: start } = await import(bindings);
  await start({ module_or_path: wasm });
})().catch((error) => {
  document.body.textContent = `Partiscope could not start. It needs WebAssembly. ${error}`;
  throw error;
});
