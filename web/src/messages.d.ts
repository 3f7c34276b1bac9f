// What the window and the page say to each other. `src/ui/page/messages.rs` has the same types, and explains them.

export type ListedMod = { id: string; folder: string | null; isBuiltIn: boolean; files: string[] };

export type MarkedFault = { modId: string; file: string; line: number | null; message: string; isWarning: boolean };

export type FileToEdit = { modId: string; file: string; line: number; text: string };

export type ToPage =
  | { kind: "mods"; mods: ListedMod[] }
  | { kind: "faults"; faults: MarkedFault[] }
  | ({ kind: "edit" } & FileToEdit)
  | { kind: "showFiles" }
  | { kind: "download"; name: string }
  | { kind: "downloadFile"; path: string }
  | { kind: "sound"; samplesPerSecond: number; gains: [number, number] }
  | { kind: "idle"; isIdle: boolean }
  | { kind: "notice"; text: string; isRefusal: boolean };

export type FromPage =
  | { kind: "filesChanged" | "downloadEverything" }
  | { kind: "open" | "uploaded"; path: string }
  | { kind: "showFile"; place: string }
  | { kind: "newMod" | "copyMod" | "downloadMod"; id: string };

export type Ask = (request: FromPage) => void;

export type Bytes = Uint8Array<ArrayBuffer>;

/** The part of Emscripten's file system that the page uses. */
export type FileSystem = {
  readdir(path: string): string[];
  stat(path: string): { mode: number; ino: number; size: number; mtime: Date };
  isDir(mode: number): boolean;
  analyzePath(path: string): { exists: boolean };
  readFile(path: string): Bytes;
  writeFile(path: string, contents: Uint8Array | string): void;
  utime(path: string, accessed: number, modified: number): void;
  mkdir(path: string): void;
  cwd(): string;
  chdir(path: string): void;
  unlink(path: string): void;
  rmdir(path: string): void;
};
