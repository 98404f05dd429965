import assert from 'node:assert/strict';
import { test } from 'node:test';
import { street } from '../support/features.js';
import { emptyPicker, failure } from '../support/picker.js';

test('features have exact properties, and are hidden and mapped', async () => {
  const { picker, pick, camera } = await emptyPicker();
  const model = await picker.load(street().glb());
  const [house] = model.features(pick(0, 0));
  const properties = { use: '<b>home', key: 2n ** 63n + 1n };
  assert.deepEqual(house, { set: 0, id: 1, table: 0, label: 'houses', properties });
  assert.equal(model.propertyTables[0].rowCount, 3);
  assert.equal(model.surfaceProperties(pick(0, 0)), null);
  model.setColor(model.findFeatures({ table: 0, ids: [0, 2] }), '#f00');
  model.setVisibility(model.featureAt(pick(0, 0)), 'hidden');
  assert.deepEqual([pick(0, 0), pick(1, 0).featureId], [null, 2]);
  const { feature, face, ...rest } = picker.map(camera, ['feature', 'face']);
  const at = (layer) => [300, 400, 500].map((x) => layer[300 * 800 + x]);
  assert.deepEqual([at(feature), at(face), rest], [[0n, -1n, 2n], [0, -1, 4], {}]);
  model.setOpacity(model.featureAt(pick(1, 0)), 0);
  assert.equal(pick(1, 0), null);
});

test('nodes take properties by name', async () => {
  const { picker } = await emptyPicker();
  const model = await picker.load(street().glb());
  const given = { name: 'Straße', id: 2n ** 60n + 1n };
  assert.equal(model.setProperties({ street: given, lane: {} }), 1);
  assert.throws(() => model.setProperties('[]'), failure('format', /names of nodes/));
  assert.deepEqual(model.getProperties('street'), given);
  model.setProperties(null);
  assert.equal(model.getProperties(0), null);
});

test('a catalog searches and groups nodes, rows and materials', async () => {
  const { picker } = await emptyPicker();
  const model = await picker.load(street().glb());
  model.setProperties({ street: { Name: 'High Street', Size: { lanes: 2 } } });
  assert.deepEqual([model.getLabel(0), model.featureSets], ['High Street', ['houses', null]]);
  const catalog = await picker.createCatalog();
  assert.deepEqual(catalog.keys, ['glTF material', 'key', 'Name', 'Size.lanes', 'use']);
  assert.deepEqual(
    catalog.search('lanes>1').map((index) => catalog.holder(index).node),
    [0],
  );
  const [, shops] = catalog.group('use');
  assert.deepEqual(
    [shops.value, [...catalog.find(shops.holders)[0].elements]],
    ['shop', [0, 1, 4, 5]],
  );
  catalog.dispose();
  assert.throws(() => catalog.search('x'), failure('argument', /disposed/));
  const second = await picker.createCatalog();
  picker.dispose();
  second.dispose();
});
