// For `tsc`, which checks the scripts. loader.rs says what each function is for.
interface Loader {
  run(bindings: string, style?: string): Promise<void>;
  fetch(path: string): Promise<Response>;
  isLean(address: string): boolean;
  handOver(): void;
  takeOver(leave: () => void): void;
  giveUp(cause: unknown): void;
  keep(scenario: string): void;
  isElement: boolean;
}

interface Window {
  partiscopeLoader: Loader;
  /** Only in the single file. */
  partiscopePacked?: Pick<Loader, "run" | "fetch">;
}

// xtask/publish/src/pack.rs puts these ahead of the scripts that use them.
declare const PACKED: Record<"wasm" | "files" | "style" | "trouble", string>;
declare function instantiate(wasm: ArrayBuffer): Promise<void>;
declare const packed: { run(): Promise<void>; fetch: Loader["fetch"] };
