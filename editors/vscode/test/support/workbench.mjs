import assert from "node:assert/strict";
import path from "node:path";
import { BRIEFLY, eventually } from "./wait.mjs";

/** VS Code's window, driven as a user would. */
export class Workbench {
  constructor(page, vault) {
    this.page = page;
    this.vault = vault;
    this.input = page.locator(".quick-input-box input");
    this.editor = page.locator(".editor-group-container.active .editor-instance .monaco-editor").first();
    this.dirtyTabs = page.locator(".tab.dirty");
    this.statusBar = page.locator(".statusbar");
    this.agentPane = page.locator(".pane-header", { has: page.getByRole("heading", { name: "Agent", exact: true }) });
    this.board = this.#webview(':not([src*="purpose=webviewView"])');
    // No test has both tabs open.
    this.review = this.board;
    this.agent = this.#webview('[src*="purpose=webviewView"] >> nth=0');
    this.dialog = page.locator(".monaco-dialog-box");
  }

  #webview(which) {
    return this.page.frameLocator(`iframe.webview.ready${which}`).frameLocator("#active-frame");
  }

  choice(text) {
    return this.page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first();
  }

  /** Retried whole, because the quick input closes when a view that is still loading takes the focus. */
  async #quickOpen(typed, label) {
    await eventually(async () => {
      await this.page.keyboard.press("Escape");
      await this.page.locator(".command-center-center").click(BRIEFLY);
      await this.input.fill(typed, BRIEFLY);
      await this.choice(label).click(BRIEFLY);
    });
  }

  command(title) {
    return this.#quickOpen(`>${title}`, title);
  }

  async open(name) {
    const file = this.vault.path(name);
    await this.#quickOpen(file, path.basename(file));
    await this.activeTab(name).waitFor();
  }

  async goToLineWith(name, text) {
    const lines = this.vault.read(name).split("\n");
    const columnIn = (held) => (text instanceof RegExp ? held.search(text) : held.indexOf(text));
    const line = lines.findIndex((held) => columnIn(held) !== -1);
    assert.notEqual(line, -1, `${name} holds ${text}`);
    await this.#quickOpen(`:${line + 1}:${columnIn(lines[line]) + 1}`, `line ${line + 1}`);
  }

  /** Opens a note with its status, and so its lenses, on screen. */
  async openAtStatus(id) {
    await this.open(id);
    await this.goToLineWith(id, this.vault.metadata(id).role ? '"role"' : '"status"');
  }

  activeTab(name) {
    return this.page.locator(".editor-group-container.active .tab.active", {
      hasText: path.basename(this.vault.path(name)),
    });
  }

  line(text) {
    return this.editor.locator(".view-line", { hasText: text }).first();
  }

  lens(title) {
    return this.editor.locator(".codelens-decoration a", { hasText: title });
  }

  prompt(text) {
    return this.page.locator(".quick-input-widget", { hasText: text });
  }

  async answer(prompt, text) {
    await this.prompt(prompt).waitFor();
    await this.input.fill(text);
    await this.input.press("Enter");
  }

  /** The field for a reason, once it has the focus: in a page, or VS Code's own after a lens or the palette. */
  reasonField() {
    return eventually(async () => {
      if (await this.prompt(/What has to change\?|Why\?/).isVisible()) return this.input;
      for (const frame of this.page.frames()) {
        if (await frame.locator(".reason textarea:focus").isVisible()) return frame.locator(".reason textarea");
      }
      assert.fail("no field for a reason has the focus");
    });
  }

  async giveReason(text) {
    const field = await this.reasonField();
    await this.page.keyboard.type(text);
    await this.page.keyboard.press(field === this.input ? "Enter" : "Control+Enter");
  }

  /** The button of a decision in the review, once it takes one. */
  decisionButton(name = "Approve") {
    return this.review.locator(`nav [aria-label="${name}"][aria-disabled="false"]`);
  }

  /** Clicks until `effect` shows, as a click right after a move counts as the rest of a double click. */
  async clickAnew(target, effect) {
    await eventually(async () => {
      await target.click(BRIEFLY);
      await effect.waitFor(BRIEFLY);
    });
  }

  async quickFix(title) {
    const row = this.page.locator(".action-widget .monaco-list-row", { hasText: title }).first();
    await eventually(async () => {
      await this.command("Quick Fix...");
      await row.waitFor(BRIEFLY);
    });
    // The menu ignores the mouse until it has moved.
    const { x, y } = await row.boundingBox();
    await this.page.mouse.move(x + 40, y + 10, { steps: 3 });
    await row.click();
  }

  notification(text) {
    return this.page.locator(".notifications-toasts .notification-list-item", { hasText: text });
  }

  /** Also those that have left the screen. */
  async notifications() {
    await this.command("Notifications: Show Notifications");
    return this.page.locator(".notifications-center .notification-list-item-message").allInnerTexts();
  }

  inboxRow(text) {
    return this.page.locator(".sidebar .customview-tree .monaco-list-row", { hasText: text });
  }

  async showBoard(name) {
    await this.command("Agent Notes: Show Board");
    const value = await this.board.locator("option", { hasText: name }).getAttribute("value");
    await this.board.getByLabel("Board", { exact: true }).selectOption(value);
  }

  /** The card with this id; with `column`, only while it is there. */
  card(id, column) {
    const scope = column ? this.board.getByRole("region", { name: column, exact: true }) : this.board;
    return scope.getByRole("article", { name: new RegExp(`^${id} `) });
  }

  /** Types in front of the first `before` in the note, which it opens. */
  async typeIn(name, before, text) {
    await this.open(name);
    await this.goToLineWith(name, before);
    await this.page.keyboard.type(text);
    await this.line(text).waitFor();
  }

  async save() {
    await this.command("File: Save All Files");
    await gone(this.dirtyTabs);
  }

  async discardTyping() {
    for (let left = await this.dirtyTabs.count(); left > 0; left--) {
      await this.page.keyboard.press("Escape");
      await this.dirtyTabs.first().click();
      await this.command("File: Revert File");
    }
  }

  /** Each test starts from a window with no editors and no messages. */
  async tidy() {
    await this.command("View: Close All Editor Groups");
    await this.page.locator(".tab").first().waitFor({ state: "detached" });
    await this.command("Notifications: Clear All Notifications");
  }
}

export function button(scope, name) {
  return scope.getByRole("button", { name, exact: true });
}

export function gone(locator) {
  return locator.first().waitFor({ state: "hidden" });
}
