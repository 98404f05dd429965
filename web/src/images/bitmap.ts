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

/** Turns the APP1 segments, where Exif lives, into comments. */
function hideJpegExif(bytes: Bytes): void {
  const [APP1, COMMENT, START_OF_SCAN] = [0xe1, 0xfe, 0xda];
  for (let at = 2; at + 4 <= bytes.length;) {
    const marker = bytes[at + 1];
    if (bytes[at] !== 0xff || marker === 0xff || !marker) at++;
    else if (marker === START_OF_SCAN) return;
    else {
      if (marker === APP1) bytes[at + 1] = COMMENT;
      at += 2 + (bytes[at + 2] << 8) + bytes[at + 3];
    }
  }
}

function keepPngPixels(bytes: Bytes): Bytes {
  let end = 8;
  for (const [type, chunk] of pngChunks(bytes)) {
    if (!/IHDR|PLTE|tRNS|IDAT|IEND/.test(type)) continue;
    bytes.set(chunk, end);
    end += chunk.length;
  }
  return bytes.subarray(0, end);
}

/** A browser turns an image as its Exif says, and shows the first frame of an animated PNG. glTF
 * means the plain image, and no option asks every browser for that, so `bytes` are edited. */
export function decodeBitmap(bytes: Bytes): Promise<ImageBitmap> {
  const [WEBP_FLAGS, HAS_EXIF] = [20, 8];
  if (isPng(bytes)) bytes = keepPngPixels(bytes);
  else if (bytes[0] === 0xff) hideJpegExif(bytes);
  else if (tagAt(bytes, 12) === 'VP8X') bytes[WEBP_FLAGS] &= ~HAS_EXIF;
  return createImageBitmap(new Blob([bytes]), EXACT);
}
