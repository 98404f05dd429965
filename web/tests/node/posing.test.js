import assert from 'node:assert/strict';
import { test } from 'node:test';
import { near } from '../support/near.js';
import { failure, roomPicker } from '../support/picker.js';

const moved = (x, y, z) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1];

test('a model describes its file', async () => {
  const { model } = await roomPicker();
  assert.deepEqual(model.clips, [{ name: 'lift', start: 0, end: 1 }]);
  assert.deepEqual(model.variants, ['open']);
  assert.deepEqual([model.count('node'), model.scene], [5, 0]);
  assert.deepEqual([model.find('node', 'right'), model.path('right')], [[2], [3, 2]]);
  assert.deepEqual(model.get('node', 'cubes').children, [1, 2]);
  near(model.get('material', 'green').baseColor, [0, 0.8, 0, 1]);
  assert.deepEqual(model.json('/nodes/1/extras'), { price: 7 });
  assert.equal(model.json('/nodes/2/extras'), undefined);
  assert.deepEqual(model.elementVertices({ mesh: 0, primitive: 0, element: 1 }), [0, 2, 3]);
  const { indices } = model.json('/meshes/0/primitives/0');
  assert.deepEqual(model.readAccessor(indices), Uint32Array.of(0, 1, 2, 0, 2, 3));
  assert.deepEqual(model.bounds('left'), { min: [-1.5, -0.5, -0.5], max: [-0.5, 0.5, 0.5] });
  assert.equal(model.bounds('eye'), null);
});

test('clips, transforms and weights move the pick', async () => {
  const { picker, model, pick, nameAt } = await roomPicker();
  const { revision } = picker;
  model.setAnimation('lift', 1);
  assert.ok(picker.revision > revision);
  assert.deepEqual(model.getAnimation(), { clip: 0, time: 1 });
  assert.deepEqual([nameAt(-1, 0), nameAt(-1, 1.5)], ['wall', 'left']);
  model.setTransform('cubes', moved(0, -2, 0));
  near(model.getTransform('left', 'world'), moved(-1, -0.5, 0));
  model.setTransforms([1, 2], new Float32Array([...moved(2, 2, 0), ...moved(0, 2, 0)]));
  assert.deepEqual([nameAt(2, 0), nameAt(0, 0)], ['left', 'right']);
  model.setWeights('right', [0.5]);
  assert.deepEqual(model.getWeights('right'), [0.5]);
  near(pick(0, 0).position, [0, 0, 1]);
  model.reset();
  assert.deepEqual([nameAt(-1, 1.5), nameAt(1, 0)], ['left', 'right']);
});

test('variants, flags, overrides and sections change the pick', async () => {
  const { picker, model, pick, nameAt } = await roomPicker();
  model.setVariant('open');
  assert.deepEqual([model.getVariant(), nameAt(1, 0)], [0, 'wall']);
  model.setVariant(null);

  model.setFlag('cubes', 'visible', false);
  assert.equal(model.getFlag('left', 'visible', 'world'), false);
  assert.deepEqual([nameAt(1, 0), nameAt(1, 0, { includeHidden: true })], ['wall', 'wall']);
  model.reset();

  model.setOverride({ material: 'blue' }, { opacity: 0.01 });
  model.setOverride(pick(-1, 0), { presence: 'blocking' });
  assert.equal(model.getOverride({ material: 2 }).opacity, 0.01);
  assert.deepEqual([nameAt(-1, 0), nameAt(1, 0)], [null, 'wall']);
  model.clearOverrides();

  picker.section = { planes: [{ normal: [0, 0, -1], offset: 0 }], cap: true };
  assert.deepEqual([picker.section.planes.length, pick(1, 0.1).kind], [1, 'cap']);
  picker.section = null;
  assert.deepEqual([picker.section, pick(1, 0.1).kind], [null, 'triangle']);
});

test('placements share a model and have their own poses', async () => {
  const { picker, model, pick } = await roomPicker();
  const copy = picker.place(model, { scene: 'bare', transform: moved(4, 0, 3) });
  assert.equal(picker.model(pick(3, 0).placement), copy);
  assert.deepEqual([copy.scene, copy.hasNode('left')], [1, false]);
  model.remove();
  assert.deepEqual([pick(-1, 0), pick(3, 0).name, picker.models], [null, 'wall', [copy]]);
  assert.throws(() => model.count('node'), failure('argument', /removed/));
  assert.throws(() => model.setAnimation(0), failure('argument'));
  assert.throws(() => picker.place(model), failure('argument'));
});
