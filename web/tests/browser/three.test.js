// glpick/three against the pixels that three.js draws, and glpick/react in Vite's production build.
import assert from 'node:assert/strict';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { build, preview } from 'vite';
import { inWeb } from '../../tools/site.js';
import { files, openPage } from '../support/chromium.js';

const imports = { 'glpick/three': '/glpick/three.js', three: '/three/build/three.module.js' };
files.set(
  '/blank.html',
  `<link rel="icon" href="icon.svg"><script type="importmap">${JSON.stringify({ imports })}</script>`,
);
for (const name of ['three-picture.js', 'three-rigs.js'])
  files.set(`/${name}`, (response) =>
    response
      .writeHead(200, { 'Content-Type': 'text/javascript' })
      .end(readFileSync(inWeb(`tests/support/${name}`))),
  );

test('pick names what three.js draws, at every pixel', async (t) => {
  const page = await openPage(t, '/blank.html');
  for (const orthographic of [false, true]) {
    const counts = await page.evaluate(
      async (orthographic) => (await import('/three-picture.js')).compare(orthographic),
      orthographic,
    );
    const named = (which) => Object.entries(counts).filter(([, count]) => which(count));
    assert.deepEqual(
      named(({ wrong }) => wrong.length),
      [],
    );
    assert.deepEqual(
      named(({ drawn }) => drawn < 30).map(([name]) => name),
      ['hidden', 'unseenLayer'],
    );
  }
});

test('the React example works in Vite’s production build, and fetches only three.wasm', async (t) => {
  const root = mkdtempSync(join(tmpdir(), 'glpick-'));
  t.after(() => rmSync(root, { recursive: true }));
  mkdirSync(join(root, 'node_modules'));
  for (const name of ['package.json', 'dist'])
    cpSync(inWeb(name), join(root, 'node_modules/glpick', name), { recursive: true });
  for (const name of ['react', 'react-dom', 'three', '@react-three'])
    symlinkSync(inWeb(`node_modules/${name}`), join(root, 'node_modules', name));
  cpSync(inWeb('pages/examples/react.tsx'), join(root, 'main.tsx'));
  writeFileSync(
    join(root, 'index.html'),
    '<link rel="icon" href="data:,"><div id="app"></div><script type="module" src="main.tsx"></script>',
  );
  const settings = { root, logLevel: 'error', preview: { host: '127.0.0.1', port: 0 } };
  await build(settings);
  const server = await preview(settings);
  t.after(() => server.close());

  const options = { viewport: { width: 320, height: 320 }, expected: /THREE\.Clock/ };
  const page = await openPage(t, server.resolvedUrls.local[0], options);
  await page.locator('output', { hasText: 'glpick finds' }).waitFor();
  const { x, y, width, height } = await page.locator('canvas').boundingBox();
  for (let up = -30; up < 30; up += 6) await page.mouse.click(x + width / 2, y + height / 2 - up);
  await page.locator('output', { hasText: /middle knot, triangle \d+/ }).waitFor();
  const fetched = await page.evaluate(() =>
    performance.getEntriesByType('resource').map(({ name }) => name),
  );
  assert.deepEqual(
    fetched.flatMap((name) => /(\w+)-[\w-]{8}\.wasm$/.exec(name)?.[1] ?? []),
    ['three'],
  );
});
