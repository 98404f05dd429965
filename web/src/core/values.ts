export type Vec2 = readonly [x: number, y: number];
export type Vec3 = readonly [x: number, y: number, z: number];
export type Vec4 = readonly [number, number, number, number];

/** An array or a typed array. */
export type Numbers = ArrayLike<number> & Iterable<number>;

/** Sixteen numbers, column-major as in glTF, GL and three.js's `elements`. */
export type Mat4 = Numbers;

/** What calls take: the array, or an object such as three.js's Vector2, Vector3 or Matrix4. */
export type Vec2Like = Vec2 | { readonly x: number; readonly y: number };
export type Vec3Like = Vec3 | { readonly x: number; readonly y: number; readonly z: number };
export type Mat4Like = Mat4 | { readonly elements: Mat4 };

/** A ray, box or plane whose vectors may be objects, as those of three.js's Ray and Box3 are. */
export type Like<T> = { [K in keyof T]: T[K] extends Vec3 ? Vec3Like : T[K] };

/** A place in wasm memory. */
export type Address = number;
