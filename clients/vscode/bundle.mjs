// Writes the extension as one file, and beside it the licence of everything in that file.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outdir: "out",
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
  metafile: true,
});

function licence(folder) {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  return readFileSync(`${folder}/${file}`, "utf8");
}

const packages = new Set(Object.keys(metafile.inputs).flatMap((input) => input.match(/.*node_modules\/[^/]+/) ?? []));
const notices = [...packages].map((folder) => `${folder.split("/").at(-1)}\n\n${licence(folder)}`);
writeFileSync("out/LICENSES.txt", [licence("../.."), ...notices].join("\n\n"));
