// What the library needs of a C runtime and JavaScript already has, so that nobody downloads it.
import type { Imports, Instance } from './instance.js';
import type { Address } from './values.js';

const CONVERSION = /%(0?)(\d*|\*)(?:\.(\d+|\*))?(ll|[zlh]*)(.)/g;

function format(instance: Instance, pattern: string, list: Address): string {
  const { data } = instance;
  const take = (size: number): Address => (list = ((list + size - 1) & -size) + size) - size;
  const integer = (): number => data.getInt32(take(4), true);
  const given = (digits?: string): number => (digits === '*' ? integer() : Number(digits));

  const convert = (kind: string, wide: boolean, precision: number): string => {
    if (kind === '%') return kind;
    if (kind === 'c') return String.fromCharCode(integer());
    if (kind === 's') return instance.text(integer(), precision >= 0 ? precision : Infinity);
    if (kind === 'f' || kind === 'g') {
      const value = data.getFloat64(take(8), true);
      const digits = precision >= 0 ? precision : 6;
      return kind === 'f' ? value.toFixed(digits) : String(Number(value.toPrecision(digits || 1)));
    }
    const value = wide ? data.getBigInt64(take(8), true) : BigInt(integer());
    if (kind === 'd') return String(value);
    const digits = BigInt.asUintN(wide ? 64 : 32, value).toString(kind === 'u' ? 10 : 16);
    return kind === 'X' ? digits.toUpperCase() : digits;
  };

  return pattern.replace(CONVERSION, (_, ...[zero, width, precision, size, kind]: string[]) => {
    const least = given(width);
    return convert(kind, size === 'll', given(precision)).padStart(least, zero || ' ');
  });
}

export function libc(instance: Instance): Imports {
  const imports: Imports = {
    format(target, capacity, pattern, list) {
      const text = new TextEncoder().encode(format(instance, instance.text(pattern), list));
      if (capacity) {
        const kept = text.subarray(0, (capacity >>> 0) - 1);
        instance.bytes.set(kept, target);
        instance.bytes[target + kept.length] = 0;
      }
      return text.length;
    },
    parseNumber(start, size) {
      const { bytes } = instance;
      let text = '';
      for (let at = start; at < start + size; at++) text += String.fromCharCode(bytes[at]);
      return Number(text);
    },
  };
  for (const name of Object.getOwnPropertyNames(Math))
    imports[name] = (Math as unknown as Imports)[name];
  return imports;
}
