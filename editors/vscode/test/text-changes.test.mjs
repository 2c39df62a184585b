import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { build } from "esbuild";

const entryPoints = [path.resolve(import.meta.dirname, "../src/host/text-changes.ts")];
const { outputFiles } = await build({ entryPoints, bundle: true, format: "esm", write: false });
const { changesBetween } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);

test("changes lead from any text to any other, and cut no character or line ending in two", () => {
  const pieces = ["", "a", "\r\n", "😀", "😁"];
  const texts = pieces.flatMap((a) => pieces.flatMap((b) => pieces.map((c) => a + b + c)));
  for (const [before, after] of texts.flatMap((before) => texts.map((after) => [before, after]))) {
    let result = before;
    for (const { start, end, text } of changesBetween(before, after).reverse()) {
      const parts = [result.slice(0, start), text, result.slice(end)];
      assert.ok(parts.every((part) => part.isWellFormed() && !part.endsWith("\r")));
      result = parts.join("");
    }
    assert.equal(result, after);
  }
});
