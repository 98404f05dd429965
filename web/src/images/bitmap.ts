// The browser's own decoders, held to what the native ones do.

/** Leaves every byte as the file has it. */
export const EXACT: ImageBitmapOptions = { premultiplyAlpha: 'none', colorSpaceConversion: 'none' };

type Bytes = Uint8Array<ArrayBuffer>;

const tagAt = (bytes: Bytes, at: number): string =>
  String.fromCharCode(...bytes.subarray(at, at + 4));

export const isPng = (bytes: Bytes): boolean => tagAt(bytes, 0) === '\x89PNG';

/** Each chunk's type, and all its bytes: length, type, data and checksum. */
export function* pngChunks(bytes: Bytes): Generator<[type: string, chunk: Bytes]> {
  const data = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = 8; at + 8 <= bytes.length;)
    yield [tagAt(bytes, at + 4), bytes.subarray(at, (at += 12 + data.getUint32(at)))];
}

/** Whether it is a PNG that may have clear pixels. */
export const isClearPng = (bytes: Bytes): boolean =>
  isPng(bytes) && (!!(bytes[25] & 4) || [...pngChunks(bytes)].some(([type]) => type === 'tRNS'));

/** A JPEG without its APP1 segments, where Exif lives. */
function plainJpeg(bytes: Bytes): Bytes[] {
  const [APP1, START_OF_SCAN] = [0xe1, 0xda];
  const kept = [];
  let start = 0;
  for (let at = 2; at + 4 <= bytes.length;) {
    const marker = bytes[at + 1];
    if (bytes[at] !== 0xff || marker === 0xff || !marker) at++;
    else if (marker === START_OF_SCAN) break;
    else {
      if (marker === APP1) kept.push(bytes.subarray(start, at));
      at += 2 + (bytes[at + 2] << 8) + bytes[at + 3];
      if (marker === APP1) start = at;
    }
  }
  return [...kept, bytes.subarray(start)];
}

/** A browser turns an image as its Exif says, and shows the first frame of an animated PNG. glTF
 * means the plain image, and no option asks every browser for that, so the rest is cut out. */
function plain(bytes: Bytes): Bytes[] {
  if (isPng(bytes)) {
    const needed = [...pngChunks(bytes)].filter(([type]) => /IHDR|PLTE|tRNS|IDAT|IEND/.test(type));
    return [bytes.subarray(0, 8), ...needed.map(([, chunk]) => chunk)];
  }
  if (bytes[0] === 0xff) return plainJpeg(bytes);
  if (tagAt(bytes, 12) !== 'VP8X') return [bytes];
  const [FLAGS, HAS_EXIF] = [20, 8];
  const flags = Uint8Array.of(bytes[FLAGS] & ~HAS_EXIF);
  return [bytes.subarray(0, FLAGS), flags, bytes.subarray(FLAGS + 1)];
}

export const decodeBitmap = (bytes: Bytes): Promise<ImageBitmap> =>
  createImageBitmap(new Blob(plain(bytes)), EXACT);
