// Builds agent-notes.vsix for this platform, with the server named by AGENT_NOTES_BIN inside.

import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const PAGES = ["board", "agent", "review"];

const extension = path.resolve(import.meta.dirname, "..");
const repository = path.resolve(extension, "../..");
const stage = path.join(extension, "stage");
const program = process.platform === "win32" ? "agent-notes.exe" : "agent-notes";
const server = path.resolve(process.env.AGENT_NOTES_BIN || path.join(repository, "target/dist", program));

async function bundle(options) {
  const common = { absWorkingDir: extension, outdir: path.join(stage, "dist"), bundle: true, minify: true };
  return Object.keys((await build({ ...common, ...options, metafile: true })).metafile.inputs);
}

/** The licences of the packages whose code ends up in the bundles. */
function notices(inputs) {
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  const noticeOf = (folder) => {
    const home = path.join(extension, folder);
    const licence = readdirSync(home).find((name) => /^licen[cs]e/i.test(name));
    if (!licence) throw new Error(`${folder} is bundled, but has no licence file.`);
    return `== ${folder.split("node_modules/").at(-1)} ==\n\n${readFileSync(path.join(home, licence), "utf8")}`;
  };
  return [...folders].sort().map(noticeOf).join("\n\n");
}

if (!existsSync(server)) {
  console.error(`There is no server at ${server}. Run \`cargo build --profile dist\`, or set AGENT_NOTES_BIN.`);
  process.exit(1);
}

rmSync(stage, { recursive: true, force: true });
const inputs = await Promise.all([
  bundle({ entryPoints: ["src/host/extension.ts"], platform: "node", target: "node20", external: ["vscode"] }),
  bundle({ entryPoints: PAGES.flatMap((page) => [`src/webview/${page}.tsx`, `src/webview/${page}.css`]) }),
]);
writeFileSync(path.join(stage, "THIRD-PARTY.txt"), notices(inputs.flat()));

const copies = {
  [`bin/${program}`]: server,
  "dist/agent-notes.injection.json": path.join(repository, "syntaxes/agent-notes.injection.json"),
  LICENSE: path.join(repository, "LICENSE"),
  "README.md": path.join(extension, "README.md"),
  media: path.join(extension, "media"),
  "package.json": path.join(extension, "package.json"),
};
for (const [name, source] of Object.entries(copies)) {
  cpSync(source, path.join(stage, name), { recursive: true, dereference: true });
}
chmodSync(path.join(stage, "bin", program), 0o755);
// The stage holds exactly what ships; vsce only wants to see that the question was considered.
writeFileSync(path.join(stage, ".vscodeignore"), "");

await createVSIX({
  cwd: stage,
  packagePath: path.join(extension, "agent-notes.vsix"),
  target: `${process.platform}-${process.arch === "arm" ? "armhf" : process.arch}`,
  dependencies: false,
  allowMissingRepository: true,
});
