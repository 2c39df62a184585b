// An impatient user and a busy agent, who both follow a seed. Each keeps a record of what they meant to do.

import { setTimeout as pause } from "node:timers/promises";

/** No note has these letters, so one that strays is found. */
export const USERS_LETTERS = "QJXK";
export const USERS_LINE = "Mine:";
const BRIEFLY = { timeout: 3000 };

/** A linear congruential generator. */
export class Random {
  constructor(seed) {
    this.state = Math.imul(seed, 2654435761) >>> 0;
  }

  between(least, most) {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return least + Math.floor((this.state / 2 ** 32) * (most - least + 1));
  }

  oneOf(choices) {
    return choices[this.between(0, choices.length - 1)];
  }
}

export class RandomAgent {
  /** The words that each note must have in the end. */
  written = { A: [], B: [] };
  goal = "";
  queued = [];

  constructor(vault, random) {
    Object.assign(this, { vault, random });
  }

  async write(word) {
    const id = this.random.oneOf(["A", "B"]);
    const call = (tool, args) => this.#call(tool, args);
    const steps = {
      event: () => call("append_agent_event", { name: id, event_type: "Remark", summary: word }),
      evidence: () => call("upsert_note", { itemId: id, key: "evidence", body: word, append: true }),
      // In B, the user types below the goal.
      goal: () => call("revise_plan", { name: "WF009", update: [{ id: "B", goal: word }] }),
      submit: () => this.#submit(),
      withdraw: () => this.#withdraw(),
    };
    const step = this.random.oneOf(["event", "event", "evidence", "goal", "submit", "submit", "withdraw"]);
    try {
      await steps[step]();
    } catch (error) {
      // A save can hold keys that are still to be put back. The agent is told so, and has written nothing.
      if (error.message.includes("invalid_json")) return;
      throw error;
    }
    if (step === "goal") this.goal = word;
    if (step === "event" || step === "evidence") this.written[id].push(word);
  }

  /** Saves that fail one after another can hold the folder for long, and the refusal says to try again. */
  async #call(tool, args) {
    for (let left = 3; ; left--) {
      try {
        return await this.vault.call(tool, args);
      } catch (error) {
        if (left === 0 || !error.message.includes('"code":"busy"')) throw error;
      }
    }
  }

  #waiting() {
    return this.queued.filter((id) => this.vault.metadata(id).status === "review");
  }

  async #submit() {
    if (this.#waiting().length >= 4) return;
    const id = `S${100 + this.queued.length}`;
    await this.#call("add_agent_task", { name: "WF009", id, title: "Submitted" });
    for (const to of ["ready", "claimed", "running", "review"]) {
      await this.#call("advance_agent_state", { name: id, to });
    }
    this.queued.push(id);
  }

  async #withdraw() {
    const [id] = this.#waiting();
    // The user may have decided first.
    if (id) await this.vault.call("reject_agent_gate", { name: id }).catch(() => undefined);
  }
}

export class RandomUser {
  /** What the user's line should say, by tab. */
  lines = { A: USERS_LINE, B: USERS_LINE, "other.txt": USERS_LINE };
  /** Each as the id and `GateApproved`, or as the id and a reason. */
  aimedAt = new Set();
  /** For the message of a failure, which the same seed does not always bring back. */
  steps = [];
  #tab = "A";

  constructor(vscode, random) {
    Object.assign(this, { vscode, page: vscode.page, random });
  }

  async act() {
    const usual = [this.#typeWords, this.#typeWords, this.#typeWords, this.#rest, this.#rest, this.#switchTab];
    const step = this.random.oneOf([...usual, this.#undo, this.#save, this.#useBoard, this.#useReview]);
    await step.call(this);
    this.steps.push(`${step.name} ${this.#tab} …${this.lines[this.#tab].slice(-12)}`);
  }

  async #type(text) {
    for (const letter of text) {
      await Promise.all([this.page.keyboard.type(letter), pause(this.random.between(80, 130))]);
    }
  }

  async #typeWords() {
    for (let left = this.random.between(1, 3); left > 0; left--) {
      const letters = Array.from({ length: this.random.between(2, 5) }, () => this.random.oneOf(USERS_LETTERS));
      const word = ` ${letters.join("")}`;
      this.lines[this.#tab] += word;
      await this.#type(word);
    }
  }

  #rest() {
    return pause(this.random.between(300, 1500));
  }

  async #switchTab() {
    this.#tab = this.random.oneOf(Object.keys(this.lines));
    const name = this.#tab.includes(".") ? this.#tab : `task-${this.#tab}-`;
    await this.page.locator(".tab", { hasText: name }).click({ position: { x: 30, y: 10 } });
    // Until its cursor shows, VS Code itself drops the keys.
    await this.page.locator(`.monaco-editor.focused[data-uri*="${name}"]`).waitFor();
  }

  /** It may take back a word or an agent's write, so the user looks at what is left. */
  async #undo() {
    await this.page.keyboard.press("Control+z");
    await pause(this.random.between(200, 300));
    const shown = await this.vscode.line(USERS_LINE).innerText();
    this.lines[this.#tab] = shown.replaceAll("\u00a0", " ");
  }

  #save() {
    return this.page.keyboard.press("Control+s");
  }

  /** The hand takes a moment to get to where the eye saw it. False if it is gone before the eye gets there. */
  async #click(target) {
    const box = await target.boundingBox(BRIEFLY).catch(() => undefined);
    if (!box) return false;
    await pause(this.random.between(150, 350));
    await this.page.mouse.click(box.x + box.width / 2, box.y + box.height / 2, {
      clickCount: this.random.between(1, 2),
    });
    return true;
  }

  async #frameWith(selector) {
    for (const frame of this.page.frames()) {
      if (
        await frame
          .locator(selector)
          .isVisible()
          .catch(() => false)
      )
        return frame;
    }
  }

  async #useBoard() {
    const cards = (await this.#frameWith(".decisions"))?.locator(".decisions .card");
    const names = (await cards?.locator(".id").allInnerTexts()) ?? [];
    if (names.length === 0) return;
    const id = this.random.oneOf(names);
    this.aimedAt.add(`${id} GateApproved`);
    await this.#click(cards.filter({ hasText: id }).getByRole("button", { name: "Approve" }));
    // A click that misses opens a card's note, and the user sees that before they type on.
    await pause(800);
    await this.#switchTab();
  }

  async #useReview() {
    const rows = this.vscode.inboxRow(/S\d+.*review gate/);
    if (!(await rows.first().isVisible()) || !(await this.#click(rows.first()))) return;
    await pause(this.random.between(1200, 2000));
    // The click asked for the review, which takes the focus however late it comes. A click that missed opens none.
    const tab = this.page.locator(".tab.active", { hasText: "Review" });
    await tab.waitFor({ timeout: 10_000 }).catch(() => undefined);
    const review = await this.#frameWith("article h1");
    const hasFocus = await review?.evaluate("document.hasFocus()");
    const id = hasFocus && (await review.locator("h1 .id").innerText());
    if (id) await this.random.oneOf([this.#approve, this.#reject, this.#typeIntoReview]).call(this, id);
    await pause(800);
    await this.#switchTab();
  }

  async #approve(id) {
    this.aimedAt.add(`${id} GateApproved`);
    for (let left = this.random.between(1, 2); left > 0; left--) await this.page.keyboard.press("Control+Enter");
  }

  async #reject(id) {
    const reason = `add a unit test, use the helper ${this.aimedAt.size}`;
    this.aimedAt.add(`${id} ${reason}`);
    await this.#type(`r${reason}`);
    await this.page.keyboard.press("Control+Enter");
  }

  #typeIntoReview() {
    return this.#type("a cue u a\n");
  }
}
