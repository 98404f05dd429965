// The picture to save. The viewer's own has the measurements' lines, but their values are HTML.
import { formatMeasurement } from 'glpick/viewer';
import { viewer } from './dom.js';

export async function takePicture(): Promise<Blob> {
  const snapshot = viewer.snapshot();
  const { measurements, clientWidth } = viewer;
  const image = await createImageBitmap(await snapshot);
  const canvas = new OffscreenCanvas(image.width, image.height);
  const context = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
  const ratio = image.width / clientWidth;
  context.drawImage(image, 0, 0);
  Object.assign(context, { font: '600 13px system-ui, sans-serif', textAlign: 'center' });
  for (const measurement of measurements) {
    if (!measurement.label) continue;
    const text = formatMeasurement(measurement);
    const width = context.measureText(text).width + 16;
    context.setTransform(ratio, 0, 0, ratio, ...measurement.label);
    context.fillStyle = '#16181d';
    context.fillRect(-width / 2, -30, width, 22);
    context.fillStyle = '#fff';
    context.fillText(text, 0, -14);
  }
  return canvas.convertToBlob();
}
