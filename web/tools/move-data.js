// Moves constant data from the core of a split wasm module into the rest.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';

const DATA_SECTION = 11;
const [I32_CONST, END] = [0x41, 0x0b];

/** @type {(value: number) => number[]} A LEB128 that is not negative, read as signed or not. */
const leb = (value) => (value < 64 ? [value] : [(value & 127) | 128, ...leb(value >> 7)]);

/** @type {(module: Buffer) => {address: number, bytes: Buffer}[]} Their bytes are views. */
function segmentsOf(module) {
  let at = 8;
  const number = () => {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      value += (module[at] & 127) * 2 ** shift;
      if (module[at++] < 128) return value;
    }
  };
  while (at < module.length) {
    const [section, size] = [number(), number()];
    if (section !== DATA_SECTION) {
      at += size;
      continue;
    }
    return Array.from({ length: number() }, () => {
      const [memory, opcode, address, , length] = Array.from({ length: 5 }, number);
      if (memory !== 0 || opcode !== I32_CONST) throw new Error('a segment has no fixed address');
      return { address, bytes: module.subarray(at, (at += length)) };
    });
  }
  return [];
}

/**
 * Zeros the texts in the core, where they then compress to nothing. The rest, which has no data
 * of its own, writes them back when it is linked.
 * @type {(core: string, rest: string, texts: string[]) => void}
 */
export function moveData(core, rest, texts) {
  const module = readFileSync(core);
  const segments = segmentsOf(module);
  const moved = texts.flatMap((text) => {
    const segment = segments.find(({ bytes }) => bytes.includes(text));
    if (!segment) throw new Error(`${core} lacks the text ${JSON.stringify(text.slice(0, 60))}`);
    const [at, bytes] = [segment.bytes.indexOf(text), Buffer.from(text)];
    segment.bytes.fill(0, at, at + bytes.length);
    return [0, I32_CONST, ...leb(segment.address + at), END, ...leb(bytes.length), ...bytes];
  });
  const section = [...leb(texts.length), ...moved];
  writeFileSync(core, module);
  appendFileSync(rest, Buffer.from([DATA_SECTION, ...leb(section.length), ...section]));
}
