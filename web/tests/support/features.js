import sharp from 'sharp';
import { Gltf } from './gltf.js';
import { square } from './models.js';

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

/** Two instances of a square, the features 7 and 9 at x = -1 and 1. A texture divides each into a
 * lawn and a pond, and says how damp they are. The corners have the heights 1 to 4. */
export async function yard() {
  const file = new Gltf();
  const raw = { width: 2, height: 1, channels: 3 };
  const image = await sharp(Buffer.from([0, 20, 0, 1, 90, 0]), { raw })
    .png()
    .toBuffer();
  file.add('images', { bufferView: file.view(image), mimeType: 'image/png' });
  file.add('textures', { source: 0 });
  const ground = { featureCount: 2, texture: { index: 0 }, propertyTable: 0, label: 'ground' };
  const mesh = file.mesh(square, {
    attributes: { _HEIGHT: file.accessor('SCALAR', [1, 2, 3, 4]) },
    extensions: {
      EXT_mesh_features: { featureIds: [ground] },
      EXT_structural_metadata: { propertyAttributes: [0], propertyTextures: [0] },
    },
  });
  const attributes = {
    TRANSLATION: file.accessor('VEC3', [-1, 0, 0, 1, 0, 0]),
    _FEATURE_ID_0: file.accessor('SCALAR', [7, 9]),
  };
  const extensions = {
    EXT_mesh_gpu_instancing: { attributes },
    EXT_instance_features: { featureIds: [{ featureCount: 2, attribute: 0, label: 'plots' }] },
  };
  file.add('nodes', { name: 'yard', mesh, extensions });
  const classes = {
    area: { properties: { name: { type: 'STRING' } } },
    corner: { properties: { height: { type: 'SCALAR', componentType: 'FLOAT32' } } },
    soil: { properties: { damp: { type: 'SCALAR', componentType: 'UINT8' } } },
  };
  const name = {
    values: file.view(Buffer.from('lawnpond')),
    stringOffsets: file.view(Uint32Array.of(0, 4, 8)),
  };
  file.json.extensions = {
    EXT_structural_metadata: {
      schema: { classes },
      propertyTables: [{ class: 'area', count: 2, properties: { name } }],
      propertyAttributes: [{ class: 'corner', properties: { height: { attribute: '_HEIGHT' } } }],
      propertyTextures: [{ class: 'soil', properties: { damp: { index: 0, channels: [1] } } }],
    },
  };
  return file;
}
