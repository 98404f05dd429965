import { Gltf } from './gltf.js';

/** One mesh of three squares along x, from -1.5 to 1.5, that are the rows of a table. */
export function street() {
  const file = new Gltf();
  const corners = [0, -1, 0, 1, -1, 0, 1, 1, 0, 0, 1, 0];
  const houses = [0, 1, 2];
  const positions = houses.flatMap((n) => corners.map((at, i) => (i % 3 ? at : at + n - 1.5)));
  const indices = houses.flatMap((n) => [0, 1, 2, 0, 2, 3].map((vertex) => vertex + 4 * n));
  const ids = file.accessor(
    'SCALAR',
    houses.flatMap((n) => [n, n, n, n]),
  );
  const featureIds = [{ attribute: 0, propertyTable: 0, label: 'houses' }, {}];
  const material = file.add('materials', { pbrMetallicRoughness: { metallicFactor: 0 } });
  const mesh = file.mesh(
    { positions, indices },
    {
      material,
      attributes: { _FEATURE_ID_0: ids },
      extensions: { EXT_mesh_features: { featureIds } },
    },
  );
  file.add('nodes', { name: 'street', mesh });
  const house = {
    properties: { use: { type: 'STRING' }, key: { type: 'SCALAR', componentType: 'UINT64' } },
  };
  const properties = {
    use: {
      values: file.view(Buffer.from('shop<b>homeshop')),
      stringOffsets: file.view(Uint32Array.of(0, 4, 11, 15)),
    },
    key: { values: file.view(BigUint64Array.of(1n, 2n ** 63n + 1n, 3n)) },
  };
  file.json.extensionsUsed = ['EXT_mesh_features', 'EXT_structural_metadata'];
  file.json.extensions = {
    EXT_structural_metadata: {
      schema: { classes: { house } },
      propertyTables: [{ class: 'house', count: 3, properties }],
    },
  };
  return file;
}
