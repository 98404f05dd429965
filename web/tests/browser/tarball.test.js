// The package as its users get it: packed, and installed in a React and Vite project with no settings.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { promisify } from 'node:util';
import { build, createServer, preview } from 'vite';
import { inWeb } from '../../tools/site.js';
import { openPage } from '../support/chromium.js';
import { cutOut, dracoCube, halfClear, meshoptCube, room } from '../support/models.js';

const root = mkdtempSync(join(tmpdir(), 'glpick-'));
after(() => rmSync(root, { recursive: true }));
const run = (program, ...parameters) =>
  promisify(execFile)(program, parameters, { cwd: root }).catch((error) =>
    assert.fail(error.stdout + error.stderr),
  );

cpSync(inWeb('tests/browser/react-app'), root, { recursive: true });
mkdirSync(join(root, 'public'));
for (const [name, file] of Object.entries({
  room: room(),
  draco: await dracoCube(),
  meshopt: await meshoptCube(),
}))
  writeFileSync(join(root, `public/${name}.glb`), file.glb());
writeFileSync(join(root, 'package.json'), '{"type": "module"}');
const [{ filename, files }] = JSON.parse((await run('npm', 'pack', '--json', inWeb(''))).stdout);
await run('npm', 'install', '--offline', '--no-audit', `./${filename}`);
for (const name of [
  'react',
  'react-dom',
  'scheduler',
  'csstype',
  '@types/react',
  '@types/react-dom',
])
  cpSync(inWeb(`node_modules/${name}`), join(root, 'node_modules', name), { recursive: true });

async function useApp(t, server) {
  t.after(() => server.close());
  const page = await openPage(t, server.resolvedUrls.local[0]);
  const shows = (text) => page.locator('output', { hasText: text }).waitFor();
  await shows('mount 0 has wall');

  // This file never comes, so each step that follows its request is in mid-load.
  await page.route('**/slow.glb', () => {});
  const inMidLoad = (step) => Promise.all([page.waitForRequest('**/slow.glb'), step()]);
  await inMidLoad(() => page.fill('input', 'slow.glb'));
  await inMidLoad(() => page.click('text=Remount'));
  await page.fill('input', 'draco.glb');
  await shows('mount 1 has KHR_draco');
  await page.mouse.click(200, 150);
  await shows('picked KHR_draco');

  await page.fill('input', 'meshopt.glb');
  await shows('mount 1 has EXT_meshopt');
  await page.click('text=Find');
  await shows('found EXT_meshopt');
}

const settings = {
  root,
  logLevel: 'error',
  server: { host: '127.0.0.1', port: 0 },
  preview: { host: '127.0.0.1', port: 0 },
};

test('the tarball has the package and nothing else', () => {
  const outside = files.map(({ path }) => path).filter((path) => !path.startsWith('dist/'));
  assert.deepEqual(outside.sort(), ['README.md', 'package.json']);
});

test('its types check in a strict project', async () => {
  const options =
    '--noEmit --strict --jsx react-jsx --module preserve --target es2022 --skipDefaultLibCheck';
  await run(
    process.execPath,
    inWeb('node_modules/typescript/bin/tsc'),
    ...options.split(' '),
    'main.tsx',
  );
});

test('Node picks with it, and asks for sharp only when a pick needs an image that is no PNG', async () => {
  writeFileSync(join(root, 'leaf.glb'), cutOut(await halfClear('webp')).glb());
  const script = `const picker = await (await import('glpick')).createPicker();
    await picker.load('public/draco.glb');
    console.log(picker.pick(picker.frame(), [400, 300]).name);
    await picker.load('leaf.glb').catch((error) => console.log(error.message));`;
  const { stdout } = await run(process.execPath, '--input-type=module', '-e', script);
  assert.match(stdout, /^KHR_draco.*\n.*npm install sharp\n$/);
});

test('it picks in the dev server, through a remount and a new src in mid-load', async (t) => {
  await useApp(t, await (await createServer(settings)).listen());
});

test('it picks in the production build, likewise', async (t) => {
  process.env.NODE_ENV = 'production';
  await build(settings);
  await useApp(t, await preview(settings));
});
