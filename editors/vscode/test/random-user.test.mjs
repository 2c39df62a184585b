// An impatient user at random, while an agent writes each second and the processor is busy.
// `SEED=7 SECONDS_OF_PLAY=180 node --test test/random-user.test.mjs` plays another, longer game.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { setTimeout as pause } from "node:timers/promises";
import { Random, RandomAgent, RandomUser, USERS_LETTERS, USERS_LINE } from "./support/random-user.mjs";
import { eventually } from "./support/wait.mjs";
import { openWindow } from "./support/window.mjs";

const SEED = Number(process.env.SEED ?? 1);
const PLAY_MS = Number(process.env.SECONDS_OF_PLAY ?? 45) * 1000;
const SETTINGS = {
  "editor.fontSize": 10,
  "workbench.editor.enablePreview": false,
  "[markdown]": { "editor.wordWrap": "off" },
};

const { codeServer, vault, vscode, page, scenario } = await openWindow({
  settings: SETTINGS,
  prepare(vault) {
    vault.addWorkflow("WF009", "Played", SEED % 4 === 0 ? "html" : "markdown");
    for (const [id, section] of [
      ["A", "Goal"],
      ["B", "Acceptance Criteria"],
    ]) {
      vault.addTask(id, "Typed in", "WF009", "ready", "claimed", "running");
      vault.write(id, vault.read(id).replace(new RegExp(`${section}.*\n`), `$&\n${USERS_LINE}\n`));
    }
    vault.write("other.txt", USERS_LINE);
  },
});

async function openTabs(names) {
  await vscode.command("Agent Notes: Show Inbox");
  await vscode.open("A");
  await vscode.showBoard("WF009");
  await vscode.command("View: Focus First Editor Group");
  for (const name of names.toReversed()) {
    await vscode.open(name);
    await vscode.goToLineWith(name, USERS_LINE);
    await page.keyboard.press("End");
  }
}

async function repeatUntil(end, step) {
  for (let turn = 0; Date.now() < end; turn++) await step(turn);
}

async function play(user, agent) {
  const end = Date.now() + PLAY_MS;
  const burner = spawn(process.execPath, ["-e", `while (Date.now() < ${end});`]);
  const switchAutoSave = async (turn) => {
    const isOn = (turn + SEED) % 2 === 0;
    codeServer.writeSettings({ ...SETTINGS, "files.autoSave": isOn ? "afterDelay" : "off" });
    await pause(Math.min(15_000, PLAY_MS / 3));
  };
  try {
    await Promise.all([
      repeatUntil(end, () => user.act()),
      repeatUntil(end, (turn) => Promise.all([agent.write(`word${turn}.`), pause(1000)])),
      repeatUntil(end, switchAutoSave),
    ]);
  } finally {
    burner.kill();
  }
}

/** A failure's picture should show the tab that could not be saved, and its log the file. */
async function saveAll(user) {
  try {
    await vscode.save();
  } catch (error) {
    await vscode.dirtyTabs.first().click();
    await pause(1000);
    console.error([...user.steps, vault.read("A"), vault.read("B")].join("\n"));
    throw error;
  }
}

function assertTypingIsInPlace(user) {
  for (const [name, meant] of Object.entries(user.lines)) {
    const [own, others] = [true, false].map((isOwn) =>
      vault
        .read(name)
        .split("\n")
        .filter((line) => line.startsWith(USERS_LINE) === isOwn),
    );
    assert.deepEqual(own, [meant], [`${name} has ${own}`, `and not ${meant}`, ...user.steps].join("\n"));
    const strays = others.filter((line) => new RegExp(`[${USERS_LETTERS}]`).test(line));
    assert.deepEqual(strays, [], [`${name} has ${strays}`, ...user.steps].join("\n"));
  }
}

/** An undo between a merge and its save takes a write out of the file. The note must then say so. */
async function assertNoWriteIsLostInSilence(agent) {
  for (const [id, words] of Object.entries(agent.written)) {
    const lost = words.filter((word) => !vault.read(id).includes(word));
    if (id === "B" && !vault.read(id).split("Acceptance")[0].includes(agent.goal)) lost.push(agent.goal);
    if (lost.length === 0) continue;
    console.log(`${id} lacks ${lost.join(" ")}`);
    // With the review open too, the board's page is not the only one.
    const review = page.locator(".tab", { hasText: "Review" });
    if (await review.isVisible()) await review.click({ button: "middle" });
    await eventually(() => vscode.card(id).waitFor());
    await vscode.card(id).getByText("It lacks a write that its file had.").waitFor();
  }
  vault.run("check");
}

function decisionsOn(id) {
  const events = vault.blocks(id).filter((block) => block.actor === "user");
  return events.map(({ type, details }) => `${id} ${details.reason ?? type}`);
}

scenario(`seed ${SEED}: no key strays, no write is lost in silence, and no decision is made unasked`, async () => {
  const user = new RandomUser(vscode, new Random(SEED));
  const agent = new RandomAgent(vault, new Random(SEED + 1000));
  await openTabs(Object.keys(user.lines));
  await play(user, agent);
  // Keys that strayed in the last moment are put back only when the extension hears of them.
  await pause(4000);
  await saveAll(user);
  await eventually(() => assertTypingIsInPlace(user));
  await assertNoWriteIsLostInSilence(agent);
  const decisions = ["A", "B", "WF009", ...agent.queued].flatMap(decisionsOn);
  assert.deepEqual(
    decisions.filter((decision) => !user.aimedAt.has(decision)),
    [],
  );
  const typed = Object.values(user.lines).join("").length;
  console.log(`${typed} characters kept, ${decisions.length} of ${user.aimedAt.size} decisions made`);
});
