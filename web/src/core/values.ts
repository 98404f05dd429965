export type Vec2 = readonly [x: number, y: number];
export type Vec3 = readonly [x: number, y: number, z: number];
export type Vec4 = readonly [number, number, number, number];

/** An array or a typed array. */
export type Numbers = ArrayLike<number> & Iterable<number>;

/** Sixteen numbers, column-major as in glTF, GL and three.js's `elements`. */
export type Mat4 = Numbers;

/** A place in wasm memory. */
export type Address = number;
