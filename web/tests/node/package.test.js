import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { inWeb } from '../../tools/site.js';

const read = (path) => readFileSync(inWeb(path), 'utf8');

test('every entry point imports on a server, with no DOM', async () => {
  assert.equal(globalThis.document, undefined);
  const entries = await Promise.all(
    ['glpick', 'glpick/viewer', '../../dist/index.js'].map((name) => import(name)),
  );
  assert.equal(typeof entries[1].GlpickViewer, 'function');
  assert.equal(new Set(entries.map(({ GlpickError }) => GlpickError.prototype)).size, 1);
});

test('the package has the library’s version', () => {
  const parts = read('../include/glpick/base.h').matchAll(/#define GP_VERSION_\w+ (\d+)/g);
  assert.equal(
    JSON.parse(read('package.json')).version,
    [...parts].map((part) => part[1]).join('.'),
  );
});

test('the lock file names no registry', () => {
  assert.doesNotMatch(read('package-lock.json'), /"resolved"/);
});
