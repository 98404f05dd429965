declare module 'draco3d/draco_decoder_nodejs.js' {
  export interface PointCloud {
    num_points(): number;
  }
  export interface Mesh extends PointCloud {
    num_faces(): number;
  }
  export interface Status {
    ok(): boolean;
    error_msg(): string;
  }
  export interface Attribute {
    ptr: number;
    num_components(): number;
  }
  export interface Decoder {
    DecodeArrayToMesh(bytes: Uint8Array, size: number, mesh: Mesh): Status;
    DecodeArrayToPointCloud(bytes: Uint8Array, size: number, cloud: PointCloud): Status;
    GetAttributeByUniqueId(cloud: PointCloud, id: number): Attribute;
    GetTrianglesUInt32Array(mesh: Mesh, size: number, address: number): boolean;
    GetAttributeDataArrayForAllPoints(
      cloud: PointCloud,
      attribute: Attribute,
      type: number,
      size: number,
      address: number,
    ): boolean;
  }
  export interface Draco extends Record<`DT_${string}`, number> {
    Decoder: new () => Decoder;
    Mesh: new () => Mesh;
    PointCloud: new () => PointCloud;
    HEAPU8: Uint8Array;
    destroy(object: Decoder | PointCloud): void;
    _malloc(size: number): number;
    _free(address: number): void;
  }
  export default function create(options: { wasmBinary: ArrayBuffer }): Promise<Draco>;
}
