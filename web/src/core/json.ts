const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const BIG = '\0bigint';

/** As `JSON.parse`, but an integer that a number would round, such as a 64-bit id, is a bigint. */
export function parseJson(text: string): unknown {
  if (!/\d{16}/.test(text)) return JSON.parse(text);
  const marked = text.replace(STRING_OR_NUMBER, (token) =>
    /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token))
      ? JSON.stringify({ [BIG]: token })
      : token,
  );
  return JSON.parse(marked, (_, value: Record<string, string> | null) =>
    value?.[BIG] ? BigInt(value[BIG]) : value,
  );
}

/** As `JSON.stringify`, which refuses bigints. */
export function toJson(value: unknown): string {
  const mark = (_: string, member: unknown): unknown =>
    typeof member === 'bigint' ? BIG + member : member;
  return JSON.stringify(value, mark).replace(/"\\u0000bigint(-?\d+)"/g, '$1');
}
