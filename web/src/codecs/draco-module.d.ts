declare module 'draco3dgltf/draco_decoder_gltf_nodejs.js' {
  export interface Mesh {
    num_faces(): number;
    num_points(): number;
  }
  export interface Attribute {
    ptr: number;
    num_components(): number;
  }
  export interface Decoder {
    DecodeArrayToMesh(
      bytes: Uint8Array,
      size: number,
      mesh: Mesh,
    ): { ok(): boolean; error_msg(): string };
    GetAttributeByUniqueId(mesh: Mesh, id: number): Attribute;
    GetTrianglesUInt32Array(mesh: Mesh, size: number, address: number): boolean;
    GetAttributeDataArrayForAllPoints(
      mesh: Mesh,
      attribute: Attribute,
      type: number,
      size: number,
      address: number,
    ): boolean;
  }
  export interface Draco extends Record<`DT_${string}`, number> {
    Decoder: new () => Decoder;
    Mesh: new () => Mesh;
    HEAPU8: Uint8Array;
    destroy(object: Decoder | Mesh): void;
    _malloc(size: number): number;
    _free(address: number): void;
  }
  export default function create(options: { wasmBinary: ArrayBuffer }): Promise<Draco>;
}
