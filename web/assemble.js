// The last step of `web/build`: puts the program, the scripts and the licences together as a site.
// Usage: node assemble.js FOLDER_OF_THE_PROGRAM SITE

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import * as path from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const [programFolder, site] = process.argv.slice(2).map((folder) => path.resolve(folder));

/** @param {string} name */
function crate(name) {
  const options = ["metadata", "--locked", "--format-version=1", "--filter-platform=wasm32-unknown-emscripten"];
  const metadata = JSON.parse(execFileSync("cargo", options, { encoding: "utf8", maxBuffer: 2 ** 28 }));
  return metadata.packages.find((/** @type {{ name: string }} */ found) => found.name === name);
}

/** The licence of each package that has code in the site's scripts. @param {string[]} inputs */
function licencesOf(inputs) {
  const folders = new Set(inputs.map((input) => input.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0]));
  const texts = [];
  for (const folder of [...folders].filter((found) => found !== undefined).sort()) {
    const file = fs.readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    if (!file) {
      throw new Error(`${folder} has no licence file`);
    }
    texts.push(titled(path.relative("node_modules", folder), path.join(folder, file)));
  }
  return texts;
}

/** @param {string} title @param {string} file */
function titled(title, file) {
  const rule = "=".repeat(80);
  return `${rule}\n${title}\n${rule}\n${fs.readFileSync(file, "utf8")}`;
}

const program = gzipSync(fs.readFileSync(path.join(programFolder, "acies.wasm")), { level: 9 });

// This goes after each file's address, so that a browser never mixes the files of two builds.
const hash = createHash("sha256").update(program);
for (const name of fs.readdirSync("src").sort()) {
  hash.update(fs.readFileSync(path.join("src", name)));
}
const buildId = hash.digest("hex").slice(0, 12);

fs.rmSync(site, { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ["src/main.js", "src/worker.js", "src/program.js", "src/style.css"],
  outdir: site,
  bundle: true,
  minify: true,
  format: "esm",
  metafile: true,
  alias: { "acies-loader": path.join(programFolder, "acies.js") },
  define: { BUILD: JSON.stringify(buildId), PROGRAM_BYTES: String(program.length) },
});

const page = fs.readFileSync("src/index.html", "utf8");
fs.writeFileSync(
  path.join(site, "index.html"),
  page.replaceAll("BUILD", buildId).replace("VERSION", crate("acies").version),
);
fs.writeFileSync(path.join(site, "acies.bin"), program);
fs.copyFileSync("src/icon.svg", path.join(site, "icon.svg"));
fs.copyFileSync(path.join(crate("miniquad").manifest_path, "../js/gl.js"), path.join(site, "gl.js"));

const emscripten = String(process.env.ACIES_EMSCRIPTEN);
const licences = [
  titled("Acies", "../LICENSE"),
  fs.readFileSync("../NOTICES", "utf8"),
  titled("Emscripten", path.join(emscripten, "LICENSE")),
  titled("musl", path.join(emscripten, "system/lib/libc/musl/COPYRIGHT")),
  ...licencesOf(Object.keys(metafile.inputs)),
];
// The mark at its start tells a browser that it is UTF-8, which a plain server does not.
fs.writeFileSync(path.join(site, "licences.txt"), `\uFEFF${licences.join("\n")}`);

console.log(`Wrote ${site}. The program is ${(program.length / 1e6).toFixed(1)} MB to download.`);
