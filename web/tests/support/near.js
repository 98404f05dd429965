import assert from 'node:assert/strict';

/** Numbers, or arrays of them. */
export function near(actual, expected, tolerance = 1e-6) {
  const [got, wanted] = [actual, expected].map((value) =>
    typeof value === 'number' ? [value] : [...value],
  );
  const close =
    got.length === wanted.length && got.every((x, i) => Math.abs(x - wanted[i]) <= tolerance);
  assert.ok(close, `${got} is not within ${tolerance} of ${wanted}`);
}
