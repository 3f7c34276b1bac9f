// Serves the site as the plainest server would, and runs the checks in each browser.
// Usage: node run.js SITE PROGRAM [chromium] [firefox]

import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { createServer } from "node:http";
import * as os from "node:os";
import * as path from "node:path";
import puppeteer from "puppeteer-core";
import { checks } from "./checks.js";

const [site, program] = process.argv.slice(2, 4).map((name) => path.resolve(name));
const wanted = process.argv.length > 4 ? process.argv.slice(4) : ["chromium", "firefox"];

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** The site is under a folder, as it is on GitHub Pages. */
function serve(request, response) {
  const name = path.basename(new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html"));
  const file = path.join(site, name);
  if (name === "blank") {
    response.writeHead(200, { "Content-Type": "text/html" }).end("<!doctype html>");
  } else if (request.url.startsWith("/acies/") && fs.existsSync(file)) {
    response.writeHead(200, { "Content-Type": TYPES[path.extname(name)] ?? "application/octet-stream" });
    response.end(fs.readFileSync(file));
  } else {
    response.writeHead(404).end();
  }
}

function findProgram(...names) {
  for (const folder of process.env.PATH.split(path.delimiter)) {
    const found = names.map((name) => path.join(folder, name)).find((file) => fs.existsSync(file));
    if (found) {
      return found;
    }
  }
  throw new Error(`${names[0]} is not installed`);
}

function launch(name, downloads) {
  if (name === "firefox") {
    return puppeteer.launch({
      browser: "firefox",
      executablePath: findProgram("firefox", "firefox-esr"),
      // With no display, Firefox has no WebGL on Linux.
      headless: !process.env.DISPLAY,
      extraPrefsFirefox: {
        "browser.download.folderList": 2,
        "browser.download.dir": downloads,
        "browser.download.alwaysOpenPanel": false,
        "webgl.force-enabled": true,
      },
    });
  }
  const args = ["--enable-unsafe-swiftshader", "--disable-component-update", "--disable-quic"];
  if (process.getuid?.() === 0) {
    args.push("--no-sandbox");
  }
  const downloadBehavior = { policy: "allow", downloadPath: downloads };
  return puppeteer.launch({ executablePath: findProgram("chromium", "google-chrome"), args, downloadBehavior });
}

const server = createServer(serve);
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
const address = `http://127.0.0.1:${server.address().port}/acies/`;

for (const name of wanted) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "acies-web-"));
  const acies = (...parameters) => execFileSync(program, parameters, { cwd: folder, encoding: "utf8" });
  const browser = await launch(name, folder);
  for (const check of checks.filter((one) => one.name.match(process.env.ONLY ?? ""))) {
    try {
      const figures = await check({ browser, address, folder, acies });
      console.log(`ok   ${name}: ${check.name}${figures ? ` (${figures})` : ""}`);
    } catch (error) {
      process.exitCode = 1;
      const page = (await browser.pages()).at(-1);
      const picture = path.join(os.tmpdir(), `acies-${name}-${check.name}.png`);
      await page.screenshot({ path: picture });
      console.log(`FAIL ${name}: ${check.name}, as ${picture} shows\n${error.stack}`);
      break;
    }
  }
  await browser.close();
  fs.rmSync(folder, { recursive: true });
}
server.close();
