// Draws each model in a folder, and one of our own, with glpick and with three.js, and writes
// OUT/index.html.
//   node compare/pictures.js MODELS PROGRAM OUT [--size WxH] [--viewer] [--docs]
// PROGRAM is the native glpick. With --viewer it only frames, and the browser package draws.
// --docs rewrites the table in docs/extensions.md.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join, parse, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { REVISION } from 'three';
import { inWeb } from '../tools/site.js';
import { writeDifference } from './difference.js';
import { makePrisms } from './prisms.js';
import { summary, toMarkdown, toPage } from './report.js';
import { openStudio } from './studio.js';
import { frame, run } from './shot.js';

/** @import {Row} from './report.js' */

const PEER = `three.js r${REVISION}`;
const GENERATED = 'DispersionPrisms.gltf';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    size: { type: 'string', default: '400x300' },
    viewer: { type: 'boolean' },
    docs: { type: 'boolean' },
  },
});
const [models, program, out] = positionals.map((path) => resolve(path));

/** @type {(folder: string) => string[]} */
const filesIn = (folder) => fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();

/** @type {(...parts: unknown[]) => string} */
const digest = (...parts) =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 16);

/** @type {(file: string) => unknown} Changes with the file, and with those that it may name. */
function stampOf(file) {
  const beside = file.endsWith('.glb') ? [] : filesIn(dirname(file));
  const files = [file, ...beside.map((name) => join(dirname(file), name))];
  return files.map((path) => [path, fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs]);
}

const paths = filesIn(models).filter((path) => /\.(glb|gltf)$/i.test(path));
if (!paths.length) {
  console.error(`${models} holds no .glb or .gltf file`);
  process.exit(1);
}
const studio = await openStudio(models, out);
const page = await studio.newPage();
const sky = join(out, 'sky.hdr');
const prisms = makePrisms();
fs.writeFileSync(join(out, GENERATED), prisms);
const setUp = digest(
  PEER,
  prisms,
  ...[sky, inWeb('compare/page/three.js')].map((path) => fs.readFileSync(path)),
);

/** @type {(side: string, shot: import('./shot.js').Shot, output: string) => Promise<void>} */
async function drawInPage(side, shot, output) {
  const url = await page.evaluate(
    async ({ side, shot }) => (await import(`/${side}.js`)).picture(shot),
    { side, shot },
  );
  fs.writeFileSync(output, url.slice(url.indexOf(',') + 1), 'base64');
}

/** @type {(path: string) => Promise<Omit<Row, 'name'>>} three.js's picture is kept between runs. */
async function compare(path) {
  const folder = path === GENERATED ? out : models;
  const file = join(folder, path);
  const shot = await frame(program, folder, path, flags.size);
  if (path === GENERATED) shot.url = `/out/${path}`;
  const pictures = [
    `glpick-${digest(path)}.png`,
    `three-${digest(setUp, shot, path === GENERATED || stampOf(file))}.png`,
    `difference-${digest(path)}.png`,
  ];
  const [ours, theirs, difference] = pictures.map((name) => join(out, name));
  // three.js draws a point as one pixel, and leaves a file's lights undimmed.
  const look = ['--environment', sky, '--background', shot.background, '--point-size', '1'];
  look.push('--physical-lights');
  if (flags.viewer) await drawInPage('glpick', shot, ours);
  else await run(program, 'render', file, '-o', ours, '--size', flags.size, ...look);
  if (!fs.existsSync(theirs)) await drawInPage('three', shot, theirs);
  return { pictures, mean: await writeDifference(ours, theirs, shot.background, difference) };
}

/** @type {Row[]} */
const rows = [];
for (const path of [...paths, GENERATED]) {
  /** @type {Omit<Row, 'name'>} */
  const result = await compare(path).catch((/** @type {Error & {stderr?: string}} */ error) => ({
    error: error.stderr ?? error.message.split('\n')[0],
  }));
  rows.push({ name: parse(path).name, ...result });
  console.error(
    result.mean?.toFixed(1).padStart(5) ?? JSON.stringify(result.error),
    JSON.stringify(path),
  );
}
await studio.close();

fs.writeFileSync(join(out, 'index.html'), toPage(rows, PEER));
console.log(`${summary(rows, PEER)}\nThe pictures are in ${join(out, 'index.html')}`);
if (flags.docs) {
  const manual = inWeb('../docs/extensions.md');
  const table = /(?<=<!-- comparison -->\n).*(?=<!-- end of comparison -->)/s;
  const text = `${summary(rows, PEER)}\n\n${toMarkdown(rows)}\n\n`;
  fs.writeFileSync(
    manual,
    fs.readFileSync(manual, 'utf8').replace(table, () => text),
  );
}
if (rows.slice(0, -1).every(({ error }) => error)) process.exitCode = 1;
