// The program's files, which are in memory. Paths are relative to its working folder.

/** @import { FileSystem } from "./messages.js" */

/** @param {string} path */
export function nameOf(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

export class Folders {
  /** @param {FileSystem} system */
  constructor(system) {
    this.system = system;
  }

  /** @param {string} path */
  exists(path) {
    return this.system.analyzePath(path).exists;
  }

  /** @param {string} path */
  isFolder(path) {
    return this.system.isDir(this.system.stat(path).mode);
  }

  /** The paths of all that is directly in a folder, if there is such a folder. @param {string} folder */
  list(folder) {
    const names = this.exists(folder) ? this.system.readdir(folder) : [];
    const prefix = folder === "." ? "" : `${folder}/`;
    return names.filter((name) => name !== "." && name !== "..").map((name) => prefix + name);
  }

  /**
   * The files in a folder and in those inside it, without the hidden ones.
   * @param {string} folder
   * @returns {string[]}
   */
  filesUnder(folder) {
    const visible = this.list(folder).filter((path) => !nameOf(path).startsWith("."));
    return visible.flatMap((path) => (this.isFolder(path) ? this.filesUnder(path) : [path]));
  }

  /** @param {string} path */
  read(path) {
    return this.system.readFile(path);
  }

  /** Also makes its folder. @param {string} path @param {Uint8Array | string} contents */
  write(path, contents) {
    let end = path.indexOf("/", 1);
    while (end !== -1) {
      if (!this.exists(path.slice(0, end))) {
        this.system.mkdir(path.slice(0, end));
      }
      end = path.indexOf("/", end + 1);
    }
    this.system.writeFile(path, contents);
  }

  /** Removes a file, or a folder with all that it holds. @param {string} path */
  remove(path) {
    if (!this.exists(path)) {
      return;
    }
    if (!this.isFolder(path)) {
      this.system.unlink(path);
      return;
    }
    for (const inner of this.list(path)) {
      this.remove(inner);
    }
    this.system.rmdir(path);
  }
}
