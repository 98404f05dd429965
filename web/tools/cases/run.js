// Checks the package against a folder of picks with known answers, one JSON file to a model.
//   node tools/cases/run.js FOLDER [--method cpu|gpu|node] [--group A,B] [--only TEXT] [--at-least PERCENT]
// `cpu` and `gpu` run in Chromium. A case's model lies below the folder's parent.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { launch } from '../browser.js';
import { inWeb, serveSite } from '../site.js';
import { answer } from './answer.js';

/** @import {Hit, Vec2} from 'glpick' */
/** @import {Options, Question} from './answer.js' */
/**
 * @typedef {Hit & {within: Record<string, number>}} Wanted
 * @typedef {{options: Options, picks: {pixel: Vec2, hits: Wanted[]}[]}} View
 * @typedef {{ask: (file: string, questions: Question[]) => Promise<Hit[][][]>, close: () => unknown}} Subject
 */

const IDENTITY = ['node', 'name', 'mesh', 'primitive', 'instance', 'material', 'kind', 'element'];

/** @type {(wanted: Wanted[], hits: Hit[]) => string | undefined} */
function difference(wanted, hits) {
  if (wanted.length !== hits.length) return `${hits.length} hits, wanted ${wanted.length}`;
  for (const [index, want] of wanted.entries()) {
    /** @type {(key: string) => any[]} */
    const both = (key) => [Reflect.get(hits[index], key), Reflect.get(want, key)];
    const limits = { ...want.within, distance: want.within.position, normal: 0.02 };
    /** @type {(entry: [string, number]) => boolean} */
    const isFar = ([key, limit]) => {
      const [got, right] = both(key).map((value) => value != null && [value].flat());
      return !!right && !(got && Math.hypot(...right.map((x, i) => x - got[i])) <= limit);
    };
    const wrong =
      IDENTITY.find((key) => both(key)[0] !== both(key)[1]) ??
      Object.entries(limits).find(isFar)?.[0];
    if (wrong) return `${wrong} ${both(wrong)[0]}, wanted ${both(wrong)[1]}`;
  }
}

/** @type {(folder: string) => Promise<Subject>} */
async function inNode(folder) {
  const picker = await (await import('glpick')).createPicker();
  return {
    ask: (file, questions) => answer(picker, picker, join(folder, file), questions),
    close: () => picker.dispose(),
  };
}

/** @type {(folder: string, gpu: boolean) => Promise<Subject>} */
async function inChromium(folder, gpu) {
  const site = await serveSite({ '/data/': dirname(folder), '/cases/': inWeb('tools/cases') });
  const browser = await launch();
  const page = await browser.newPage();
  await page.goto(`${site.url}/examples/`);
  const tools = await page.evaluateHandle(async (gpu) => {
    const [library, { answer }] = await Promise.all(
      [gpu ? '/glpick/viewer.js' : '/glpick/index.js', '/cases/answer.js'].map((at) => import(at)),
    );
    const method = await (gpu
      ? library.createRenderer(new OffscreenCanvas(1, 1))
      : library.createPicker());
    return answer.bind(null, method.picker ?? method, method);
  }, gpu);
  return {
    ask: (file, questions) =>
      tools.evaluate(
        (ask, parameters) => ask(...parameters),
        [`/data/${basename(folder)}/${file}`, questions],
      ),
    close: () => Promise.all([browser.close(), site.close()]),
  };
}

/** @type {(subject: Subject, file: string, views: View[]) => Promise<(string | undefined)[]>} */
async function faults(subject, file, views) {
  const questions = views.map(({ options, picks }) => ({
    options,
    pixels: picks.map(({ pixel }) => pixel),
  }));
  const answers = await subject.ask(file, questions).catch(String);
  return views.flatMap(({ picks }, view) =>
    picks.map(({ pixel, hits }, pick) => {
      const fault = typeof answers === 'string' ? answers : difference(hits, answers[view][pick]);
      return fault && `view ${view}, pixel ${pixel}: ${fault}`;
    }),
  );
}

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    method: { type: 'string', default: 'cpu' },
    group: { type: 'string', default: 'core,extensions,compressed,tools' },
    only: { type: 'string', default: '' },
    'at-least': { type: 'string', default: '100' },
  },
});
if (positionals.length !== 1 || !['cpu', 'gpu', 'node'].includes(flags.method))
  throw new Error('give one folder of cases, and a method of cpu, gpu or node');

const folder = resolve(positionals[0]);
const gpu = flags.method === 'gpu';
const subject = await (flags.method === 'node' ? inNode(folder) : inChromium(folder, gpu));
let right = 0;
let total = 0;
for (const name of readdirSync(folder).sort()) {
  if (!name.endsWith('.json') || !name.includes(flags.only)) continue;
  /** @type {{group: string, file: string, views: View[]}} */
  const { group, file, views } = JSON.parse(readFileSync(join(folder, name), 'utf8'));
  if (!flags.group.split(',').includes(group)) continue;
  const asked = views.filter(({ options }) => !(gpu && options.all));
  const results = await faults(subject, file, asked);
  const wrong = results.filter(Boolean);
  if (wrong.length) console.log(`${name}: ${wrong.length} of ${results.length} wrong; ${wrong[0]}`);
  right += results.length - wrong.length;
  total += results.length;
}
await subject.close();
console.log(`${right} of ${total} answers right`);
process.exitCode = total && 100 * right >= Number(flags['at-least']) * total ? 0 : 1;
