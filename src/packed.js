// Unpacks the WebAssembly and the data files that partiscope.html and partiscope.js carry inside
// them. It stands in for the two functions of a loader that would ask a server.
/* exported packed */
const packed = (() => {
  /** @type {(base64: string) => Response} */
  const unpack = (base64) => {
    const gzipped = atob(base64);
    const bytes = new Uint8Array(gzipped.length).map((_, index) => gzipped.charCodeAt(index));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
  };

  /** @type {Promise<Record<string, string>> | undefined} */
  let files;

  return {
    run: async () => instantiate(await unpack(PACKED.wasm).arrayBuffer()),
    /** @type {Loader["fetch"]} */
    async fetch(path) {
      const all = await (files ??= unpack(PACKED.files).json());
      return Object.hasOwn(all, path) ? new Response(all[path]) : new Response(null, { status: 404 });
    },
  };
})();
