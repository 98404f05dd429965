// What a page downloads before it can pick or draw.
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { buildFolder, inWeb } from '../tools/site.js';

/** @type {(files: string[]) => number} In KB. */
const gzipped = (files) =>
  files.reduce((sum, file) => sum + gzipSync(readFileSync(inWeb(file)), { level: 9 }).length, 0) /
  1000;

/** @returns {string[]} The lines of a table. */
export function sizeTable() {
  /** @type {Record<string, string[]>} */
  const scripts = JSON.parse(readFileSync(`${buildFolder}/downloads.json`, 'utf8'));
  const rows = Object.entries(scripts).map(([name, files]) => {
    const module = name === 'viewer' ? 'viewer-core' : name;
    const [script, wasm] = [gzipped(files), gzipped([`dist/${module}.wasm`])];
    const sizes = [script, wasm, script + wasm].map((size) => `${size.toFixed(1)} KB`).join(' | ');
    return `| ${name} | ${sizes} |`;
  });
  return ['| First download, gzipped | Scripts | Wasm | In all |', '|---|--:|--:|--:|', ...rows];
}
