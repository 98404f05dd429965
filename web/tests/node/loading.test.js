import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { serve } from '../../tools/server.js';
import { street } from '../support/features.js';
import { cutOut, dracoCube, halfClear, meshoptCube, room } from '../support/models.js';
import { near } from '../support/near.js';
import { emptyPicker, failure } from '../support/picker.js';

const top = mkdtempSync(join(tmpdir(), 'glpick-'));
const folder = join(top, 'model');
const leaf = cutOut('the%20leaf.png');
const files = {
  'leaf.gltf': leaf.text('leaf.bin'),
  'leaf.bin': leaf.binary,
  'the leaf.png': await halfClear(),
};
mkdirSync(folder);
for (const [name, data] of Object.entries(files)) writeFileSync(join(folder, name), data);

let onStall;
const server = await serve(top, {
  handle(request, response) {
    if (!request.url.includes('stall')) return false;
    response
      .writeHead(200, { 'Content-Length': request.url.includes('huge') ? 5 << 20 : 1000 })
      .write('glTF');
    onStall(response);
    return true;
  },
});
const stalled = () => new Promise((resolve) => (onStall = resolve));
after(() => {
  rmSync(top, { recursive: true });
  return server.close();
});

test('every kind of source gives the same model, with its cut-out ready', async () => {
  const text = Buffer.from(files['leaf.gltf']);
  const blobs = Object.entries(files).map(([name, data]) => new File([data], name));
  for (const [source, options] of [
    [join(folder, 'leaf.gltf')],
    [pathToFileURL(join(folder, 'leaf.gltf'))],
    [`${server.url}/model/leaf.gltf?version=2`],
    [blobs],
    [new Map(blobs.map((file) => [`a/${file.name}`, file]))],
    [text, { root: folder }],
    [new Blob([text]), { resolve: (uri) => Buffer.from(files[decodeURI(uri)]) }],
    [new Uint8Array(cutOut(await halfClear('webp')).glb()).buffer],
  ]) {
    const { picker, nameAt } = await emptyPicker();
    assert.deepEqual((await picker.load(source, options)).warnings, []);
    assert.deepEqual([nameAt(-0.5, 0), nameAt(0.5, 0)], ['wall', 'leaf'], String(source));
  }
});

test('Draco and meshopt are decoded', async () => {
  for (const file of [await dracoCube(), await meshoptCube(), await meshoptCube(1)]) {
    const { picker, pick } = await emptyPicker();
    await picker.load(file.glb());
    near(pick(0.2, 0.1).position, [0.2, 0.1, 0.5]);
    file.binary.fill(255);
    await assert.rejects(picker.load(file.glb()), failure('format'));
  }
});

test('progress counts the bytes of every file', async () => {
  const { picker } = await emptyPicker();
  const steps = [];
  await picker.load(`${server.url}/model/leaf.gltf`, { onProgress: (step) => steps.push(step) });
  const size = Object.values(files).reduce((sum, data) => sum + data.length, 0);
  assert.deepEqual(steps.at(-1), { loaded: size, total: size });
  assert.ok(steps.length >= 3);
  steps.forEach(({ loaded, total }, i) =>
    assert.ok(loaded <= total && loaded >= (steps[i - 1]?.loaded ?? 0)),
  );
});

test('a load is cancelled at any stage, and its download stops', async () => {
  const { picker } = await emptyPicker();
  const root = `${server.url}/model`;
  await assert.rejects(picker.load(room().glb(), { signal: AbortSignal.abort() }), {
    name: 'AbortError',
  });
  for (const source of [
    `${root}/stall.glb`,
    Buffer.from(leaf.text('stall.bin')),
    cutOut('stall.png').glb(),
  ]) {
    const controller = new AbortController();
    const load = picker.load(source, { root, signal: controller.signal });
    const response = await stalled();
    const closed = new Promise((resolve) => response.on('close', resolve));
    controller.abort(new Error('enough'));
    await assert.rejects(load, /enough/);
    await closed;
  }
  assert.deepEqual(picker.models, []);
});

test('cancelling does not wait for the caller’s own resolver', async () => {
  const { picker } = await emptyPicker();
  const controller = new AbortController();
  const resolve = () => new Promise(() => setTimeout(() => controller.abort()));
  const load = picker.load(Buffer.from(files['leaf.gltf']), { resolve, signal: controller.signal });
  await assert.rejects(load, { name: 'AbortError' });
});

test('a download that memory cannot hold is refused before it ends', async () => {
  const { picker } = await emptyPicker({ maxMemory: 4 << 20 });
  void stalled();
  await assert.rejects(picker.load(`${server.url}/stall-huge.glb`), failure('memory'));
});

test('dispose cancels loads, and later calls throw', async () => {
  const { picker, pick } = await emptyPicker();
  const model = await picker.load(room().glb());
  const load = picker.load(Buffer.from(leaf.text('stall.bin')), { root: server.url });
  await stalled();
  picker.dispose();
  picker.dispose();
  await assert.rejects(load, failure('cancelled'));
  const disposed = failure('argument', /disposed/);
  assert.throws(() => pick(0, 0), disposed);
  assert.throws(() => model.bounds(), disposed);
  await assert.rejects(picker.load(room().glb()), disposed);
});

test('an error names the cause and the place', async () => {
  const { picker } = await emptyPicker();
  const broken = room();
  broken.json.nodes[1].mesh = 9;
  await assert.rejects(picker.load(broken.glb()), {
    ...failure('format', /9/),
    where: '/nodes/1/mesh',
  });
  await assert.rejects(picker.load(room().glb().subarray(0, 200)), failure('format'));
  await assert.rejects(picker.load(Buffer.from('<!doctype html>')), failure('format'));
  await assert.rejects(picker.load(`${server.url}/absent.glb`), failure('file', /absent.glb.*404/));
  await assert.rejects(picker.load(join(top, 'absent.glb')), failure('file', /absent.glb/));
  await assert.rejects(picker.load(Buffer.from(files['leaf.gltf'])), failure('file', /leaf.bin/));
  await assert.rejects(picker.load(room().glb(), { limits: { objects: 2 } }), failure('limit'));
  for (const source of [null, 7, {}, [], ['room.glb']])
    await assert.rejects(picker.load(source), failure('argument'));
  await assert.rejects(picker.load(new Response()), failure('argument', /not from.*Response/));
  assert.deepEqual(picker.models, []);
});

test('a missing or damaged image is a warning, and counts as white', async () => {
  for (const image of ['absent.png', (await halfClear()).subarray(0, 40)]) {
    const { picker, nameAt } = await emptyPicker();
    const { warnings } = await picker.load(cutOut(image).glb(), { root: folder });
    assert.match(warnings[0].where, /^\/images\/0/);
    assert.equal(nameAt(-0.5, 0), 'leaf');
  }
});

test('a model’s files stay in its folder, unless `root` widens that', async () => {
  const { picker } = await emptyPicker();
  writeFileSync(join(top, 'shared.bin'), room().binary);
  symlinkSync(join(top, 'shared.bin'), join(folder, 'link.bin'));
  for (const uri of ['../shared.bin', 'link.bin']) {
    const path = join(folder, 'outside.gltf');
    writeFileSync(path, room().text(uri));
    await assert.rejects(picker.load(path), failure('file', /folder/));
    await picker.load(path, { root: top });
  }
});

test('a schema beside the model is read, and a missing one is a warning that names it', async () => {
  const { picker } = await emptyPicker();
  const file = street();
  const metadata = file.json.extensions.EXT_structural_metadata;
  for (const place of [top, folder])
    writeFileSync(join(place, 'schema.json'), JSON.stringify(metadata.schema));
  delete metadata.schema;
  for (const uri of ['schema.json', 'absent.json', '../schema.json']) {
    metadata.schemaUri = uri;
    writeFileSync(join(folder, 'street.glb'), file.glb());
    const model = await picker.load(join(folder, 'street.glb'));
    assert.equal(model.row(0, 0).use, uri === 'schema.json' ? 'shop' : undefined);
    assert.deepEqual(
      model.warnings.map(({ message }) => message.includes(uri)),
      uri === 'schema.json' ? [] : [true],
    );
  }
});
