// For `tsc`, which checks the scripts. loader.rs says what each function is for.
interface Loader {
  run(bindings: string): Promise<void>;
  fetch(path: string): Promise<Response>;
  isLean(address: string): boolean;
  handOver(): void;
  takeOver(leave: () => void): void;
  giveUp(cause: unknown): void;
  keep(scenario: string): void;
}

interface Window {
  partiscopeLoader: Loader;
}
