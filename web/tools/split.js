// Splits a wasm module in two: a core, and the rest, which is linked into it when first called.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join, relative } from 'node:path';

const FEATURES = [
  'simd',
  'sign-ext',
  'nontrapping-float-to-int',
  'bulk-memory',
  'mutable-globals',
].map((name) => `--enable-${name}`);
/** A function of fewer lines of text is no larger than what would stand in for it. */
const SMALL = 40;

/** @type {(program: string, ...parameters: string[]) => string} */
const run = (program, ...parameters) =>
  execFileSync(program, parameters, { encoding: 'utf8', maxBuffer: 1 << 28 });

/** @type {(from: string, to: string) => void} */
export function stripNames(from, to) {
  run('wasm-opt', ...FEATURES, '--strip-debug', '--strip-producers', from, '-o', to);
}

/**
 * The functions that only the matching object files define.
 * @type {(folder: string, wanted: RegExp[]) => Set<string>}
 */
function definedOnlyIn(folder, wanted) {
  const [inside, outside] = [new Set(), new Set()];
  const objects = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.o'))
    .map((path) => join(folder, path));
  const symbols = run('emnm', '--quiet', '--print-file-name', '--defined-only', ...objects);
  for (const [, path, name] of symbols.matchAll(/^(.+\.o): \S+ [tT] (\S+)$/gm))
    (wanted.some((pattern) => pattern.test(relative(folder, path))) ? inside : outside).add(name);
  return new Set([...inside].filter((name) => !outside.has(name)));
}

/**
 * The names and numbers of the functions that can only be reached through those named.
 * @type {(module: string, isLater: (name: string) => boolean) => Map<string, number>}
 */
function reachedThrough(module, isLater) {
  const [head, ...bodies] = run('wasm-dis', module).split(/^ \(func (?=\$)/m);
  const functions = new Map(bodies.map((body) => [body.slice(1, body.search(/\s/)), body]));
  /** @type {(text: string, pattern: RegExp) => string[]} */
  const names = (text, pattern) => [...text.matchAll(pattern)].map(([, name]) => name);
  /** @type {(name: string) => boolean} The linker numbers static functions that share a name. */
  const isCore = (name) =>
    !isLater(name.replace(/\.\d+$/, '')) || (functions.get(name) ?? '').split('\n').length < SMALL;
  const entrances = (head.match(/^ \((export|elem) .*/gm) ?? []).join('\n');
  const core = new Set(names(entrances, /\$([^\s)]+)/g).filter(isCore));
  for (const name of core)
    for (const callee of names(functions.get(name) ?? '', /\(call \$([^\s)]+)/g))
      if (isCore(callee)) core.add(callee);
  const numbers = new Map([...functions.keys()].map((name, number) => [name, number]));
  for (const name of core) numbers.delete(name);
  return numbers;
}

/**
 * @param {object} files
 * @param {string} files.named The module with its functions' names.
 * @param {string} files.whole The same without them.
 * @param {string} files.core
 * @param {string} files.rest
 * @param {string} objects The folder of the object files that it was linked from.
 * @param {RegExp[]} sources The paths in that folder that the core can do without.
 * @param {RegExp} functions The names of more functions that it can do without.
 * @returns {string[]} The names of the functions in the rest.
 */
export function split({ named, whole, core, rest }, objects, sources, functions) {
  const defined = definedOnlyIn(objects, sources);
  const later = reachedThrough(named, (name) => defined.has(name) || functions.test(name));
  const outputs = ['-o1', core, '-o2', rest];
  run('wasm-split', ...FEATURES, whole, `--split-funcs=${[...later.values()].join()}`, ...outputs);
  return [...later.keys()];
}
