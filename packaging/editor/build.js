// Bundles the page's libraries, and writes the licences of their packages beside it.
// Run `npm ci && npm run build` in this folder, and commit both files.
// To update one, change the versions in package.json and run `npm install` first.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const TARGET = "../../stage_lab/checker/server/static/vendor/libraries";

const { metafile } = await build({
  entryPoints: ["exports.js"],
  outfile: `${TARGET}.js`,
  banner: { js: "/* Built by packaging/editor. Licences: libraries.txt */" },
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  metafile: true,
});

const [{ inputs }] = Object.values(metafile.outputs);
const folders = Object.keys(inputs).flatMap((path) => path.match(/^node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
const licences = [...new Set(folders)].sort().map((folder) => {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const licence = readdirSync(folder).find((file) => /^LICEN[CS]E/.test(file));
  return `${name} ${version}\n\n${readFileSync(`${folder}/${licence}`, "utf8").trim()}\n`;
});
writeFileSync(`${TARGET}.txt`, licences.join("\n----\n\n"));
