// What is checked in each browser, in this order. Each check may give some figures to print.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { Visit, waitUntil } from "./visit.js";

/** Runs a command in a fresh copy of the browser's program, and gives what it printed. */
function runInPage(page, parameters) {
  return page.evaluate(async (parameters) => {
    const { Inboxes, download, instantiate } = await import("./program.js");
    window.compiled ??= await download(() => {});
    const lines = [];
    const options = { inboxes: new Inboxes(), environment: {}, imports: () => ({}), print: (line) => lines.push(line) };
    (await instantiate(window.compiled, options)).run(parameters);
    return lines.join("\n");
  }, parameters);
}

async function everyScenarioEndsAsOnTheDesktop({ browser, address, acies }) {
  const page = await browser.newPage();
  await page.goto(`${address}blank`);
  const listed = acies("list", "--json").trim().split("\n").map(JSON.parse);
  const scenarios = listed.map((line) => line.scenario).filter(Boolean);
  assert(scenarios.length > 30);
  const differing = [];
  for (const scenario of scenarios) {
    const { digest } = JSON.parse(await runInPage(page, ["run", scenario, "--json"]));
    if (digest !== JSON.parse(acies("run", scenario, "--json")).digest) {
      differing.push(scenario);
    }
  }
  assert.deepEqual(differing, []);
  await page.close();
  return `${scenarios.length} digests`;
}

async function aPlayerGivesOrdersHearsTheFightAndSaves(setting) {
  const began = Date.now();
  const visit = await Visit.open(setting);
  const seconds = (Date.now() - began) / 1000;
  await visit.page.evaluate(() => {
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function () {
      window.loudest = this.buffer.getChannelData(0).reduce((most, sample) => Math.max(most, sample), 0);
      start.call(this);
    };
  });
  await visit.press("Write a formation");
  await visit.expect("opened The arrowhead");
  await visit.page.click("#editor-tab");
  await visit.clickTile(7, 8);
  await visit.clickTile(19, 8, "right");
  await visit.expect("action done Order");
  await visit.press("End turn");
  await visit.expect("waiting turn 2 orders");

  await visit.key("s", "Control");
  await visit.page.keyboard.type("Kept é");
  await visit.key("Enter");
  await visit.expect("wrote .*Kept.*ron");
  await visit.waitForText("#battles", "Kept");
  const hasSpeaker = await visit.page.evaluate(async () => {
    const context = new AudioContext();
    await Promise.race([context.resume(), new Promise((resolve) => setTimeout(resolve, 2000))]);
    return context.state === "running";
  });
  if (hasSpeaker) {
    await waitUntil("a sound", () => visit.page.evaluate(() => window.loudest > 0));
  }
  await visit.page.close();
  return `the start screen came in ${seconds.toFixed(1)} s; sound ${hasSpeaker ? "played" : "has no device here"}`;
}

async function replaceCode(visit, code) {
  await visit.page.click(".cm-content");
  await visit.key("a", "Control");
  await visit.page.keyboard.type(code);
  await visit.key("s", "Control");
}

async function aModderEditsInMidBattleAndDownloadsHisMod(setting) {
  const visit = await Visit.open(setting);
  await visit.page.click("#files-tab");
  await visit.page.click("#battles button");
  await visit.expect("opened The arrowhead");
  await visit.expect("waiting turn 2 orders");

  await visit.page.click("#editor-tab");
  await visit.page.select("#mod-list", "my_mod");
  await visit.waitForText(".cm-content", "register_formation");
  await replaceCode(visit, "\nacies.register_formation('arrowhead', { widht = 3 })");
  await visit.waitForText("#faults", "arrowhead.lua:2");
  await visit.waitForText(".cm-lintRange-error", "widht");
  await replaceCode(visit, "acies.register_formation('arrowhead', { width = 2 })");
  await visit.expect("reloaded my_mod:arrowhead");
  await visit.page.waitForSelector(".cm-lintRange-error", { hidden: true });

  // Another tab saves the file while this one has typed more, and both changes are kept.
  await visit.page.keyboard.type(" -- typed here");
  const other = await Visit.open(setting);
  await other.page.click("#editor-tab");
  await other.page.click(".cm-content");
  await other.key("Home", "Control");
  await other.page.keyboard.type("-- saved there\n");
  await other.key("s", "Control");
  await other.expect("reloaded");
  await visit.page.bringToFront();
  await visit.waitForText(
    ".cm-content",
    "-- saved thereacies.register_formation('arrowhead', { width = 2 }) -- typed here",
  );
  await other.page.close();

  await visit.page.click("#download-mod");
  const zip = await visit.downloaded("my_mod.zip");
  const drawing = setting.acies("show", "my_mod:arrowhead", "--units", "swordsman=6", "--mods", zip, "--json");
  assert.equal(new Set(JSON.parse(drawing).slots.map((slot) => slot.x)).size, 2);

  await visit.press("menu");
  await visit.press("Share with its mods…");
  await visit.page.keyboard.type("sent");
  await visit.key("Enter");
  const shared = await visit.downloaded("sent.acies");
  assert.equal(JSON.parse(setting.acies("run", shared, "--turns", "1", "--json")).turns, 2);
  await visit.page.close();
}

async function aSharedFileIsDroppedAndADamagedOneRefused(setting) {
  const visit = await Visit.open(setting);
  const damaged = path.join(setting.folder, "damaged.acies");
  fs.writeFileSync(damaged, "not a zip");
  await visit.upload(damaged);
  await visit.waitForText("#notice", "cannot be read as a zip");

  setting.acies("share", "history:cannae", "--out", "cannae.acies");
  await visit.drop(path.join(setting.folder, "cannae.acies"));
  await visit.expect("opened Cannae");
  await visit.page.close();
}

async function oddsAndCommandersWorkInTheBackground(setting) {
  const visit = await Visit.open(setting, "&battle=history:cannae");
  await visit.press("Watch");
  await visit.timeFrames();
  await visit.expect("autosaved");
  const withCommanders = await visit.longestFrame();
  await visit.page.close();

  const design = await Visit.open(setting, "&battle=demo");
  await design.expect("opened");
  await design.press("Design");
  const began = Date.now();
  await design.timeFrames();
  await design.expect(/odds .* of [1-9]\d\d/);
  const seconds = Math.round((Date.now() - began) / 1000);
  const withOdds = await design.longestFrame();
  await design.page.close();
  return `100 battles of odds in ${seconds} s; longest frames ${withCommanders} ms at Cannae, ${withOdds} ms in Design`;
}

async function aChallengeIsScoredAndItsMedalKept(setting) {
  const visit = await Visit.open(setting, "&battle=challenges:hedge");
  await visit.press("base:spearman");
  await visit.dragTiles(12, 16, 17, 16);
  await visit.key("Enter");
  assert.match(await visit.expect("judged"), /Gold/);
  await visit.page.click("#files-tab");
  await visit.page.click("#download-everything");
  assert(fs.readFileSync(await visit.downloaded("acies-backup.zip")).includes("medals.json"));
  await visit.page.close();
}

export const checks = [
  everyScenarioEndsAsOnTheDesktop,
  aPlayerGivesOrdersHearsTheFightAndSaves,
  aModderEditsInMidBattleAndDownloadsHisMod,
  aSharedFileIsDroppedAndADamagedOneRefused,
  oddsAndCommandersWorkInTheBackground,
  aChallengeIsScoredAndItsMedalKept,
];
