import sharp from 'sharp';

/** How much the difference image is brightened. */
export const GAIN = 4;

/**
 * Writes the difference of two pictures, and returns its mean, of 255, over the three channels of
 * the pixels where either is not the background.
 * @type {(ours: string, theirs: string, background: string, output: string) => Promise<number>}
 */
export async function writeDifference(ours, theirs, background, output) {
  const [a, b] = await Promise.all(
    [ours, theirs].map((path) =>
      sharp(path).removeAlpha().raw().toBuffer({ resolveWithObject: true }),
    ),
  );
  const empty = Number.parseInt(background.slice(1), 16);
  const image = new Uint8ClampedArray(a.data.length);
  let [sum, count] = [0, 0];
  for (let at = 0; at < image.length; at += 3) {
    if (a.data.readUIntBE(at, 3) === empty && b.data.readUIntBE(at, 3) === empty) continue;
    for (let i = at; i < at + 3; i++) {
      const difference = Math.abs(a.data[i] - b.data[i]);
      image[i] = GAIN * difference;
      sum += difference;
      count++;
    }
  }
  await sharp(image, { raw: a.info }).toFile(output);
  return count && sum / count;
}
