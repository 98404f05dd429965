// Prints what a page downloads, gzipped, and fails when that is over the budget.
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { buildFolder, inWeb } from './site.js';

const KB = 1000;
/** @type {Record<string, number>} */
const BUDGETS = { picker: 90 * KB, viewer: 150 * KB };

/** @type {(files: string[]) => number} */
const gzipped = (files) =>
  files.reduce((sum, file) => sum + gzipSync(readFileSync(inWeb(file)), { level: 9 }).length, 0);

/** @type {Record<string, string[]>} */
const downloads = JSON.parse(readFileSync(`${buildFolder}/downloads.json`, 'utf8'));
for (const [name, scripts] of Object.entries(downloads)) {
  const [script, wasm] = [gzipped(scripts), gzipped([`dist/${name}.wasm`])];
  const [all, js, binary, budget] = [script + wasm, script, wasm, BUDGETS[name]].map((size) =>
    (size / KB).toFixed(1),
  );
  console.log(
    `${name}: ${all} KB gzipped (${js} of scripts, ${binary} of wasm); the budget is ${budget}`,
  );
  if (script + wasm > BUDGETS[name]) process.exitCode = 1;
}
