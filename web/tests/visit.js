// One visit to the site, which the checks drive with real clicks and keys. It follows the window by its trace.

import * as fs from "node:fs";
import * as path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** This is only against a hang. Nothing here is a test of speed. */
const PATIENCE = 180_000;

export async function waitUntil(what, isTrue) {
  const deadline = Date.now() + PATIENCE;
  while (Date.now() < deadline) {
    const found = await isTrue();
    if (found) {
      return found;
    }
    await sleep(50);
  }
  throw new Error(`gave up waiting for ${what}`);
}

export class Visit {
  lines = [];
  errors = [];
  #linesPassed = 0;

  static async open({ browser, address, folder }, query = "") {
    const visit = new Visit();
    visit.folder = folder;
    visit.page = await browser.newPage();
    await visit.page.setViewport({ width: 1366, height: 768 });
    visit.page.on("console", (message) => visit.lines.push(message.text()));
    visit.page.on("pageerror", (error) => visit.errors.push(error));
    visit.page.on("dialog", (dialog) => dialog.accept(visit.answer));
    await visit.page.goto(`${address}?trace${query}`);
    await visit.page.waitForSelector("#curtain", { hidden: true, timeout: PATIENCE });
    return visit;
  }

  /** Waits for a line of the trace, after the last one that was waited for. */
  async expect(pattern) {
    const found = await waitUntil(`${pattern} in the trace`, () => {
      if (this.errors.length > 0) {
        throw this.errors[0];
      }
      const index = this.lines.findIndex((line, at) => at >= this.#linesPassed && line.match(pattern));
      return index >= 0 && { index };
    });
    this.#linesPassed = found.index + 1;
    return this.lines[found.index];
  }

  async frames(count) {
    for (let frame = 0; frame < count; frame++) {
      await this.page.evaluate(() => new Promise(requestAnimationFrame));
    }
  }

  /** The trace gives places in points, which are smaller than pixels in a narrow window. */
  async #moveTo(x, y) {
    const scale = await this.page.$eval("canvas", ({ width, height }) => {
      return Math.max(Math.min(width / 1280, height / 720, 1), 0.8);
    });
    await this.page.mouse.move(x * scale, y * scale);
    await this.frames(3);
  }

  async #click(button) {
    await this.page.mouse.down({ button });
    await this.page.mouse.up({ button });
    await this.frames(5);
  }

  /** Clicks a button that the window has drawn. */
  async press(name) {
    const isIt = (line) => line.startsWith("trace widget") && line.endsWith(`] ${name}`);
    await waitUntil(`the button ${name}`, () => this.lines.findLast(isIt));
    await this.frames(5);
    const [x, y] = this.lines.findLast(isIt).match(/-?[\d.]+/g);
    await this.#moveTo(Number(x), Number(y));
    await this.#click("left");
  }

  async #moveToTile(column, row) {
    // The board moves in the frame after a pane opens or closes.
    await this.frames(5);
    const board = this.lines.findLast((line) => line.startsWith("trace board"));
    const [x, y, zoom] = board.match(/-?[\d.]+/g).map(Number);
    await this.#moveTo(x + column * zoom, y + row * zoom);
  }

  async clickTile(column, row, button = "left") {
    await this.#moveToTile(column, row);
    await this.#click(button);
  }

  async dragTiles(fromColumn, fromRow, toColumn, toRow) {
    await this.#moveToTile(fromColumn, fromRow);
    await this.page.mouse.down();
    await this.#moveToTile(toColumn, toRow);
    await this.page.mouse.up();
    await this.frames(5);
  }

  async key(key, modifier) {
    if (modifier) {
      await this.page.keyboard.down(modifier);
    }
    await this.page.keyboard.press(key);
    if (modifier) {
      await this.page.keyboard.up(modifier);
    }
    await this.frames(5);
  }

  /** Waits for a file to be downloaded, and gives its path. */
  async downloaded(name) {
    const file = path.join(this.folder, name);
    await waitUntil(name, () => fs.existsSync(file) && fs.statSync(file).size > 0);
    return file;
  }

  async upload(file) {
    // The button would open the system's own dialog, which cannot be clicked in.
    await this.page.$eval("#file-chooser", (chooser) => (chooser.click = () => {}));
    await this.page.$eval("#upload", (button) => button.click());
    await (await this.page.$("#file-chooser")).uploadFile(file);
  }

  /** A script cannot drag a file from the desktop, so this sends the event that the browser would. */
  drop(file) {
    const dropInPage = (name, bytes) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      const event = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
      document.querySelector("canvas").dispatchEvent(event);
    };
    return this.page.evaluate(dropInPage, path.basename(file), [...fs.readFileSync(file)]);
  }

  async waitForText(selector, text) {
    const read = () => this.page.$$eval(selector, (found) => found.map((element) => element.textContent).join());
    try {
      await waitUntil(`${text} in ${selector}`, async () => (await read()).includes(text));
    } catch (error) {
      throw new Error(`${error.message}, which has: ${await read()}`, { cause: error });
    }
  }

  /** From now on, notes the longest time for which the program has kept the page from doing anything else. */
  timeFrames() {
    return this.page.evaluate(() => {
      const frame = window.wasm_exports.frame;
      window.longestFrame = 0;
      const timed = () => {
        const began = performance.now();
        frame();
        window.longestFrame = Math.max(window.longestFrame, performance.now() - began);
      };
      window.wasm_exports = { ...window.wasm_exports, frame: timed };
    });
  }

  async longestFrame() {
    return Math.round(await this.page.evaluate(() => window.longestFrame));
  }
}
