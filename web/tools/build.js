// Builds dist/: the bindings, the bundles, the wasm modules and the types.
//   node tools/build.js [--quick] [--only MODULE] [--no-wasm] [--no-types] [--names]
// --quick is for development: it barely optimises the wasm, and writes no types.
import { build } from 'esbuild';
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { deserialize, serialize } from 'node:v8';
import { emitBindings } from './bindings/emit.js';
import { readHeaders } from './bindings/headers.js';
import { moveData } from './move-data.js';
import { buildFolder, inWeb } from './site.js';
import { split, stripNames } from './split.js';

/** The entry points in src/, each also among the `exports` of package.json. Those of one group
 * share chunks. A group of its own keeps an entry from downloading what only others use. */
const BUNDLES = [
  ['index.ts', 'viewer.ts', 'node.ts', 'geometry.ts', 'three.ts', 'three-node.ts'],
  ['react.ts'],
];

/** Each wasm module holds the C functions that these scripts call. */
const MODULES = { picker: ['index.js', 'geometry.js'], viewer: ['viewer.js', 'geometry.js'] };

/** The modules of src/generated beside `api`, by what `header name` matches. A chunk takes a module
 * whole, so these keep declarations out of the entry points that do not use them.
 * @type {Record<string, RegExp>} */
const BINDINGS = {
  view: /^(render|view)\.h (?!gp_highlight$)|_renderer_/,
  viewpoint: /^viewpoint\.h /,
  geometry: /^(geometry|raycast|proximity)\.h /,
  catalog: /^catalog\.h gp_(catalog|holder|property_group)/,
};

/** The folders and files of ../src that a viewer fetches only when it first needs them. */
const LATER = [
  /^(raster|render\/id)\//,
  /^(tools|proximity)\/|^base\/sort/,
  /^query\/(?!picker)/,
  /^accel\/(?!accel\.)/,
  /^bvh\/(presplit|ordered_node)/,
  /^geometry\/(boundary|solid|topology)/,
  /^(model\/((surface_)?properties|features|feature_\w+)|scene\/(node_properties|restyle|visibility_edit))\./,
  /^(scene\/(solids|feature_bounds)|render\/(draw\/paint|resources\/feature_ids))\./,
  /^hit\/(cap|hit|intersect|polygon_clip)/,
  /^(json\/(write|dtoa|read|flatten|collate)|model\/(from_arrays|appearance)|render\/passes\/(caps|edges|ground_shadow))/,
  /^view\/(keys|region|visibility|measurement|part_marks|viewpoint)/,
];

/** The same for functions elsewhere, as patterns. Those of glpick/geometry are among them. */
const LATER_FUNCTIONS = [
  'gp_renderer_(pick.*|read_ids|draw_pixels)',
  'gp_view_add_measurement|gpi_view_(snap|grab|tap)|end_press|gpi_accel_sync',
  'gp_picker_prepare',
];

/** The shaders that come with the rest, by a function of it that runs before they are used. */
const LATER_SHADERS = {
  gpi_find_edges: ['edge_buffer', 'find_edges', 'smooth_edges', 'edges'],
  gpi_find_ground_shadow: ['find_shadow', 'shadow'],
  draw_solids: ['cap', 'count_faces', 'mark_inside', 'settle'],
};

process.chdir(inWeb(''));
// Debian's Emscripten finds its own modules there.
process.env.NODE_PATH ??= '/usr/share/nodejs';
// Where CMAKE_C_COMPILER_LAUNCHER names ccache, this spares it a second slow start of emcc.
process.env.CCACHE_DEPEND ??= '1';
const flag = /** @type {const} */ ({ type: 'boolean', default: false });
const { values: flags } = parseArgs({
  options: {
    quick: flag,
    only: { type: 'string', multiple: true },
    'no-wasm': flag,
    'no-types': flag,
    names: flag,
  },
});
const folder = flags.quick ? join(buildFolder, 'quick') : buildFolder;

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

/**
 * Does the work unless it was last done for the same inputs.
 * @type {(name: string, inputs: string[], work: () => void) => void}
 */
function unlessDone(name, inputs, work) {
  const stamp = join(folder, `${name}.stamp`);
  const hash = createHash('sha256').update(JSON.stringify(inputs)).digest('hex');
  if (fs.existsSync(stamp) && read(stamp) === hash) return;
  fs.rmSync(stamp, { force: true });
  work();
  update(stamp, hash);
}

/** @returns {import('./bindings/headers.js').Api} */
function readApi() {
  const cache = join(folder, 'api.bin');
  const headers = fs.readdirSync('../include/glpick').map((name) => `../include/glpick/${name}`);
  unlessDone('api', [...headers, 'wasm/glue.h', 'tools/bindings/headers.js'].map(read), () => {
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(cache, serialize(readHeaders('wasm/glue.h', '../include')));
  });
  return deserialize(fs.readFileSync(cache));
}

/** @returns {string[]} The names of the C functions. */
function generate() {
  const api = readApi();
  /** @type {(declaration: import('./bindings/headers.js').Declaration) => string} */
  const moduleOf = ({ header, name }) =>
    Object.keys(BINDINGS).find((module) => BINDINGS[module].test(`${header} ${name}`)) ?? 'api';
  for (const module of ['api', ...Object.keys(BINDINGS)])
    update(`src/generated/${module}.ts`, emitBindings(api, moduleOf, module));
  return api.routines.map(({ name }) => name);
}

/** @type {import('esbuild').BuildOptions} */
const BUNDLE = {
  absWorkingDir: inWeb(''),
  bundle: true,
  format: 'esm',
  target: 'es2022',
  minify: true,
  outdir: 'dist',
  logLevel: 'warning',
};

/** Draco's script would look for Node's files, and is given its wasm instead. */
const WITHOUT_NODE = { define: { 'globalThis.process': 'undefined' } };

const OTHER_LICENCES = `Our .wasm files hold RapidJSON and parts of Emscripten and musl, under the MIT licence.
draco.wasm and draco-*.js are Draco, under https://www.apache.org/licenses/LICENSE-2.0.
zstd-*.js is from fzstd, under this licence:
`;

/** @typedef {import('esbuild').Metafile['outputs']} Outputs */

/** @returns {Promise<Outputs>} */
async function bundle() {
  for (const name of fs.existsSync('dist') ? fs.readdirSync('dist') : [])
    if (name.endsWith('.js')) fs.rmSync(join('dist', name));
  const shared = { ...BUNDLE, ...WITHOUT_NODE, splitting: true, chunkNames: '[name]-[hash]' };
  const peers = Object.keys(JSON.parse(read('package.json')).peerDependencies);
  const external = ['node:*', 'glpick', ...peers];
  /** @type {Outputs} */
  const outputs = {};
  for (const group of BUNDLES) {
    const entryPoints = group.map((name) => `src/${name}`);
    const { metafile } = await build({ ...shared, entryPoints, external, metafile: true });
    Object.assign(outputs, metafile.outputs);
  }
  fs.copyFileSync('node_modules/draco3d/draco_decoder.wasm', 'dist/draco.wasm');
  const licences = [read('../LICENSE'), OTHER_LICENCES, read('node_modules/fzstd/LICENSE')];
  update('dist/LICENSE', licences.join('\n'));
  return outputs;
}

/**
 * Scripts with all that they import at once, and if `lazy` with what they import later too.
 * @type {(outputs: Outputs, entries: string[], lazy: boolean) => string[]}
 */
function scriptsOf(outputs, entries, lazy) {
  const found = new Set(entries.map((name) => `dist/${name}`));
  for (const file of found)
    for (const { path, kind, external } of outputs[file].imports)
      if (!external && (lazy || kind === 'import-statement')) found.add(path);
  return [...found];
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

/** @type {(later: string[]) => string[]} Their texts, given the functions of the rest. */
function laterShaders(later) {
  const embedded = read(join(folder, 'glpick/src/render/embedded/shaders.inc'));
  return Object.entries(LATER_SHADERS).flatMap(([first, names]) => {
    if (!later.includes(first)) throw new Error(`${first} is in the core, without its shaders`);
    return names.map((name) => {
      const literals = embedded.split(` glsl_${name}[] = `)[1].split('";\n')[0];
      return String(JSON.parse(`${literals.replaceAll('"\n"', '')}"`));
    });
  });
}

/** viewer.wasm stays whole, for the `wasm` option. A build that keeps names has all in the core. */
function splitViewer() {
  const [whole, core, rest] = ['', '-core', '-rest'].map((part) => `dist/viewer${part}.wasm`);
  if (flags.quick || flags.names) {
    fs.copyFileSync(whole, core);
    fs.writeFileSync(rest, '\0asm\x01\0\0\0');
  } else {
    const objects = join(folder, 'glpick/src/CMakeFiles/glpick_objects.dir');
    const geometry = read('src/generated/geometry.ts').match(/\bgp_\w+/g) ?? [];
    const functions = new RegExp(`^(${[...geometry, ...LATER_FUNCTIONS].join('|')})$`);
    const files = { named: join(folder, 'viewer.wasm'), whole, core, rest };
    moveData(core, rest, laterShaders(split(files, objects, LATER, functions)));
  }
}

/** @type {(outputs: Outputs, routines: string[]) => void} */
function compile(outputs, routines) {
  for (const [module, entries] of Object.entries(MODULES)) {
    const called = new Set(
      scriptsOf(outputs, entries, true)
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
    `-DGLPICK_WASM_MODULES=${Object.keys(MODULES).join(';')}`,
    `-DGLPICK_WASM_QUICK=${flags.quick}`,
  ];
  const places = ['-S', 'wasm', '-B', folder];
  unlessDone('cmake', settings, () =>
    run('emcmake', 'cmake', '-G', 'Ninja', '--log-level=WARNING', ...places, ...settings),
  );
  const modules = [...(flags.only ?? [...Object.keys(MODULES), 'three']), 'codecs'];
  const jobs = process.env.JOBS ?? String(availableParallelism());
  run('cmake', '--build', folder, '-j', jobs, '--target', ...modules);
  for (const module of modules) {
    const copy = flags.quick || flags.names ? fs.copyFileSync : stripNames;
    copy(join(folder, `${module}.wasm`), `dist/${module}.wasm`);
    checkImports(module);
  }
  if (modules.includes('viewer')) splitViewer();
}

const routines = generate();
const outputs = await bundle();
const downloads = Object.fromEntries(
  Object.entries({ ...MODULES, three: ['three.js'] }).map(([name, [entry]]) => [
    name,
    scriptsOf(outputs, [entry], false),
  ]),
);
update(join(buildFolder, 'downloads.json'), JSON.stringify(downloads));
if (!flags['no-wasm']) compile(outputs, routines);
if (!flags['no-types'] && !flags.quick)
  run(process.execPath, 'node_modules/typescript/bin/tsc', '-p', 'src');
