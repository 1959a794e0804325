// Starts the page. This is a file of its own because strict hosts forbid inline scripts.
// Trunk.toml writes the script tag, with the built files' names in its data attributes.
(async () => {
  const { bindings = "", wasm } = document.currentScript?.dataset ?? {};
  const { default: start } = await import(bindings);
  await start({ module_or_path: wasm });
})().catch((error) => {
  document.body.textContent = `Partiscope could not start. It needs WebAssembly. ${error}`;
  throw error;
});
