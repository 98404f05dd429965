// Writes the glTF files that the tests load.
const COMPONENTS = { Uint8Array: 5121, Uint16Array: 5123, Uint32Array: 5125, Float32Array: 5126 };
const WIDTHS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 };

const padded = (bytes, fill) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, fill)]);
const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);

export class Gltf {
  json = { asset: { version: '2.0' } };
  binary = Buffer.alloc(0);

  add(kind, value) {
    return (this.json[kind] ??= []).push(value) - 1;
  }

  /** Adds bytes to the buffer, and says where they are. */
  store(array) {
    const bytes = Buffer.from(array.buffer, array.byteOffset, array.byteLength);
    const place = { buffer: 0, byteOffset: this.binary.length, byteLength: bytes.length };
    this.binary = Buffer.concat([this.binary, padded(bytes, 0)]);
    return place;
  }

  view(array) {
    return this.add('bufferViews', this.store(array));
  }

  accessor(type, values, Type = Float32Array) {
    return this.add('accessors', {
      bufferView: this.view(Type.from(values)),
      componentType: COMPONENTS[Type.name],
      count: values.length / WIDTHS[type],
      type,
    });
  }

  /** `more` joins the primitive, and its `attributes` the shape's. */
  mesh({ positions, indices, uvs }, more = {}) {
    const attributes = {
      POSITION: this.accessor('VEC3', positions),
      TEXCOORD_0: uvs && this.accessor('VEC2', uvs),
      ...more.attributes,
    };
    const primitive = { indices: this.accessor('SCALAR', indices, Uint32Array), ...more };
    return this.add('meshes', { primitives: [{ ...primitive, attributes }] });
  }

  /** The .gltf text, which names `binary` by this URI. */
  text(uri) {
    const [, ...others] = this.json.buffers ?? [];
    const buffers = [{ uri, byteLength: this.binary.length }, ...others];
    return JSON.stringify({ ...this.json, buffers });
  }

  glb() {
    const json = padded(Buffer.from(this.text()), ' ');
    return Buffer.concat([
      words(0x46546c67, 2, 28 + json.length + this.binary.length, json.length, 0x4e4f534a),
      json,
      words(this.binary.length, 0x004e4942),
      this.binary,
    ]);
  }
}
