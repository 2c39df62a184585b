import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const read = (specifier) => readFileSync(new URL(import.meta.resolve(specifier)));
const injection = JSON.parse(read("../../../syntaxes/agent-notes.injection.json"));
const grammars = [
  injection,
  ...["markdown", "json"].map((name) => JSON.parse(read(`tm-grammars/grammars/${name}.json`))),
];
await oniguruma.loadWASM(read("vscode-oniguruma/release/onig.wasm"));

function loadMarkdown(injections) {
  return new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async (scope) => grammars.find((grammar) => grammar.scopeName === scope),
    getInjections: () => injections,
  }).loadGrammar("text.html.markdown");
}

const [injected, plain] = [await loadMarkdown([injection.scopeName]), await loadMarkdown([])];

function tokenize(text, grammar = injected) {
  let state = textmate.INITIAL;
  return text.split("\n").flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens.map(({ startIndex, endIndex, scopes }) => ({ text: line.slice(startIndex, endIndex), scopes }));
  });
}

function marked(text, scope) {
  const tokens = tokenize(text).filter(({ scopes }) => scopes.at(-1).endsWith(`.${scope}.agent-notes`));
  return tokens.map((token) => JSON.parse(token.text));
}

const block = (heading, json, fence = "```") => `${heading}\n\n${fence}json\n${json}\n${fence}\n`;

test("marks the statuses, ids and event types of a real note", () => {
  const note = read("../../../tests/example/backlog/item-I002-recolour-code-samples.md").toString();
  assert.deepEqual(marked(note, "status"), ["work", "work", "queue"]);
  assert.deepEqual(marked(note, "id"), ["I002", "I001", "I002"]);
  assert.deepEqual(marked(note, "event"), ["ItemRoleChanged"]);
});

test("reaches into the mirror and its dependencies, under any heading level and fence", () => {
  const note = block("### agent metadata", '{"tasks":[{"id":"T1.1","dependsOn":["A",\n"B"],"status":"todo"}]}', "~~~~");
  assert.deepEqual(marked(note, "id"), ["T1.1", "A", "B"]);
  assert.deepEqual(marked(note, "status"), ["todo"]);
});

test("leaves a key that is quoted inside a string alone", () => {
  const note = block("## Event Noted", JSON.stringify({ summary: 'set "status": "done"', status: "todo" }));
  assert.deepEqual(marked(note, "status"), ["todo"]);
});

test("keeps the heading, and gives the prose after broken JSON back to Markdown", () => {
  const tokens = tokenize(`${block("## Agent Metadata", '{"dependsOn": ["A", "B')}\nProse\n`);
  assert.ok(tokens.find(({ text }) => text === "Agent Metadata").scopes.includes("markup.heading.markdown"));
  assert.deepEqual(tokens.find(({ text }) => text === "Prose").scopes, [
    "text.html.markdown",
    "meta.paragraph.markdown",
  ]);
});

test("changes no token of ordinary Markdown, nor of a note that is quoted in it", () => {
  const json = '{"type": "Point", "id": "a", "status": "done"}';
  const page = `${block("## Events", json)}\n\`\`\`\`markdown\n${block("## Agent Metadata", json)}\`\`\`\`\n`;
  assert.deepEqual(tokenize(page), tokenize(page, plain));
});
