import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cube, cutOut, halfClear, room } from '../support/models.js';
import { failure, roomPicker } from '../support/picker.js';

const MB = 2 ** 20;

function heavyRoom(megabytes) {
  const file = room();
  file.view(new Uint8Array(megabytes * MB));
  return file;
}

test('running out of memory is an error that the picker survives', async () => {
  const { picker, camera, nameAt } = await roomPicker({ maxMemory: 8 * MB });
  const crowded = room();
  for (let i = 0; i < 100000; i++) crowded.add('nodes', { mesh: 1 });
  const nodes = Array(100000).fill({ mesh: 0 });
  await assert.rejects(picker.load(heavyRoom(9).glb()), failure('memory'));
  await assert.rejects(picker.load(crowded.glb()), failure('memory'));
  assert.throws(
    () => picker.create({ meshes: [{ primitives: [cube] }], nodes }),
    failure('memory'),
  );
  assert.throws(() => picker.map(camera, ['position']), failure('memory'));
  assert.ok(picker.memory.total <= 8 * MB);
  assert.equal(nameAt(1, 0), 'right');
  await picker.load(heavyRoom(3).glb());
});

test('a load fails cleanly wherever the memory ends', async () => {
  const file = room();
  for (let i = 0; i < 10000; i++) file.json.scenes[0].nodes.push(file.add('nodes', { mesh: 1 }));
  const bytes = file.glb();
  const outcomes = new Set();
  for (let maxMemory = 2 * MB; maxMemory < 8 * MB; maxMemory += MB / 8) {
    const { picker, pick } = await roomPicker({ maxMemory });
    try {
      await picker.load(bytes);
      outcomes.add(pick(0, 0.1).placement);
    } catch (error) {
      outcomes.add(error.status ?? error);
    }
  }
  assert.deepEqual(outcomes, new Set(['memory', 1]));
});

test('loads, failures and queries leave nothing behind', async () => {
  const { picker, camera, at, pick } = await roomPicker({ maxMemory: 4 * MB });
  const broken = heavyRoom(1);
  broken.json.nodes[0].mesh = 9;
  const [good, bad, leaf] = [heavyRoom(1), broken, cutOut(await halfClear())].map((file) =>
    file.glb(),
  );
  for (let round = 0; round < 20; round++) {
    (await picker.load(good)).remove();
    (await picker.load(leaf)).remove();
    await assert.rejects(picker.load(bad), failure('format'));
  }
  for (let round = 0; round < 10000; round++) {
    picker.drill(camera, at(1, 0.1));
    picker.face(pick(1, 0.1));
    picker.selectRect(camera, at(1, 0), at(1.02, 0.02));
  }
});

test('memory that grows leaves earlier models and results intact', async () => {
  const { picker, pick } = await roomPicker();
  const before = pick(1, 0.1);
  await picker.load(heavyRoom(40).glb(), { scene: 'bare' });
  assert.deepEqual(pick(1, 0.1), before);
});
