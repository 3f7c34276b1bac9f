// What the scripts are given from outside this folder.

/** `assemble.js` sets these two. */
declare const BUILD: string;
declare const PROGRAM_BYTES: number;

/** The loader that Emscripten writes. */
declare module "acies-loader" {
  export default function load(options: object): Promise<{
    FS: import("./messages.js").FileSystem;
    callMain(parameters: string[]): number;
  }>;
}

/** The globals of miniquad's `gl.js`. */
interface Window {
  importObject: { env: Record<string, Function> };
  wasm_exports: Record<string, any>;
  wasm_memory: WebAssembly.Memory;
  animation(): void;
  resize(canvas: HTMLCanvasElement, onResize: Function): void;
  into_sapp_keycode(code: string): number;
}
