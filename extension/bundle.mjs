// Writes dist/: the bundle, the licences of what it holds, and the README as VS Code shows it.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";

import { build } from "esbuild";

const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
  metafile: true,
});

const folders = Object.keys(metafile.inputs).flatMap((file) => file.match(/^.*node_modules\/[^/]+/) ?? []);
const licences = [...new Set(folders)].sort().flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => /^licen[cs]e/i.test(name))
    .map((name) => `==> ${folder.split("/").at(-1)}\n\n${readFileSync(`${folder}/${name}`, "utf8")}`),
);
writeFileSync("dist/licenses.txt", licences.join("\n"));

// An extension's page shows no image by a relative path.
const inlined = (file) => `data:image/png;base64,${readFileSync(file, "base64")}`;
writeFileSync("dist/README.md", readFileSync("README.md", "utf8").replace(/(?<=\]\()\S+\.png(?=\))/g, inlined));
