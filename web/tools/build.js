// Builds dist/: the bindings, the bundles, the two wasm modules and the types.
//   node tools/build.js [--no-wasm] [--no-types] [--names]
import { build } from 'esbuild';
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { emitBindings } from './bindings.js';
import { readHeaders } from './headers.js';
import { buildFolder as folder, inWeb } from './site.js';

process.chdir(inWeb(''));
// Debian's Emscripten finds its own modules there.
process.env.NODE_PATH ??= '/usr/share/nodejs';
const flag = /** @type {const} */ ({ type: 'boolean', default: false });
const { values: flags } = parseArgs({
  options: { 'no-wasm': flag, 'no-types': flag, names: flag },
});

/** @type {(program: string, ...parameters: string[]) => void} */
function run(program, ...parameters) {
  const { status, error } = spawnSync(program, parameters, { stdio: 'inherit' });
  if (error) throw error;
  if (status !== 0) process.exit(1);
}

/** @type {(path: string) => string} */
const read = (path) => fs.readFileSync(path, 'utf8');

/** @type {(path: string, text: string) => void} Leaves an unchanged file's time alone. */
function update(path, text) {
  fs.mkdirSync(dirname(path), { recursive: true });
  if (!fs.existsSync(path) || read(path) !== text) fs.writeFileSync(path, text);
}

/** @returns {string[]} The names of the C functions. */
function generate() {
  const api = readHeaders('wasm/glue.h', '../include');
  /** @type {(declaration: import('./headers.js').Declaration) => boolean} */
  const draws = ({ header, name }) => /^(render|view)\.h$/.test(header) || /_renderer_/.test(name);
  update(
    'src/generated/api.ts',
    emitBindings(api, (declaration) => !draws(declaration)),
  );
  update('src/generated/view.ts', emitBindings(api, draws, './api.js'));
  return api.routines.map(({ name }) => name);
}

/** @type {import('esbuild').BuildOptions} */
const BUNDLE = {
  bundle: true,
  format: 'esm',
  target: 'es2022',
  minify: true,
  outdir: 'dist',
  logLevel: 'warning',
};

/** Draco's script would look for Node's files, and is given its wasm instead. */
const WITHOUT_NODE = { define: { 'globalThis.process': 'undefined' } };

const OTHER_LICENCES = `picker.wasm and viewer.wasm hold RapidJSON and parts of Emscripten and musl, under the MIT licence.
draco.wasm and draco-*.js are Draco, under https://www.apache.org/licenses/LICENSE-2.0.
meshopt-*.js is from meshoptimizer, under this licence:
`;

/** @returns {Promise<import('esbuild').Metafile>} */
async function bundle() {
  for (const name of fs.existsSync('dist') ? fs.readdirSync('dist') : [])
    if (name.endsWith('.js')) fs.rmSync(join('dist', name));
  const shared = { ...BUNDLE, ...WITHOUT_NODE, splitting: true, chunkNames: '[name]-[hash]' };
  const entryPoints = ['src/index.ts', 'src/viewer.ts', 'src/node.ts'];
  const { metafile } = await build({
    ...shared,
    entryPoints,
    external: ['node:*', 'sharp'],
    metafile: true,
  });
  fs.copyFileSync('node_modules/draco3dgltf/draco_decoder_gltf.wasm', 'dist/draco.wasm');
  const licences = [
    read('../LICENSE'),
    OTHER_LICENCES,
    read('node_modules/meshoptimizer/LICENSE.md'),
  ];
  update('dist/LICENSE', licences.join('\n'));
  return metafile;
}

/** @type {(metafile: import('esbuild').Metafile, file: string) => string[]} With all it imports at once. */
function scriptsOf(metafile, file) {
  const imports = metafile.outputs[file].imports.filter(({ kind }) => kind === 'import-statement');
  return [...new Set([file, ...imports.flatMap(({ path }) => scriptsOf(metafile, path))])];
}

/** @type {(module: string) => void} Emscripten is told to let any missing symbol become an import. */
function checkImports(module) {
  const supplied = ['core/instance', 'core/libc', 'viewer/gl', 'viewer/renderer'].map((name) =>
    read(`src/${name}.ts`),
  );
  const words = new Set(supplied.join().toLowerCase().match(/\w+/g));
  const missing = WebAssembly.Module.imports(
    new WebAssembly.Module(fs.readFileSync(`dist/${module}.wasm`)),
  )
    .map(({ name }) => name)
    .filter((name) => !(name in Math) && !words.has(name.replace(/^gl/, '').toLowerCase()));
  if (missing.length)
    throw new Error(
      `${module}.wasm needs ${missing.join(', ')}; GL functions are added in src/viewer/gl.ts`,
    );
}

/** @type {(downloads: Record<string, string[]>, routines: string[]) => void} */
function compile(downloads, routines) {
  for (const [module, scripts] of Object.entries(downloads)) {
    const called = new Set(
      scripts
        .map(read)
        .join()
        .match(/\bgp_\w+/g),
    );
    const names = ['malloc', 'free', ...routines.filter((name) => called.has(name))];
    update(join(folder, `${module}.exports`), names.map((name) => `_${name}\n`).join(''));
  }
  const settings = [
    '-DCMAKE_BUILD_TYPE=Web',
    '-DGLPICK_CODECS=OFF',
    `-DGLPICK_WASM_NAMES=${flags.names}`,
  ];
  run(
    'emcmake',
    'cmake',
    '-G',
    'Ninja',
    '--log-level=WARNING',
    '-S',
    'wasm',
    '-B',
    folder,
    ...settings,
  );
  run('cmake', '--build', folder, '-j', process.env.JOBS ?? String(availableParallelism()));
  for (const module of Object.keys(downloads))
    fs.copyFileSync(join(folder, `${module}.wasm`), `dist/${module}.wasm`);
  Object.keys(downloads).forEach(checkImports);
}

const routines = generate();
const metafile = await bundle();
const downloads = {
  picker: scriptsOf(metafile, 'dist/index.js'),
  viewer: scriptsOf(metafile, 'dist/viewer.js'),
};
update(join(folder, 'downloads.json'), JSON.stringify(downloads));
if (!flags['no-wasm']) compile(downloads, routines);
if (!flags['no-types']) run(process.execPath, 'node_modules/typescript/bin/tsc', '-p', 'src');
