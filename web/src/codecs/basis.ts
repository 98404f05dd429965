// KTX2 through the Basis Universal transcoder whose address the page gives.
import { once, readAsset } from '../load/assets.js';
import type { Host, Raster } from '../load/host.js';

interface Ktx2File {
  isValid(): boolean;
  getWidth(): number;
  getHeight(): number;
  startTranscoding(): boolean;
  transcodeImage(target: Uint8Array, ...levelLayerFaceFormatAlphaChannels: number[]): boolean;
  close(): void;
  delete(): void;
}

interface Basis {
  initializeBasis(): void;
  KTX2File: new (bytes: Uint8Array) => Ktx2File;
}

type Factory = (options: { wasmBinary: ArrayBuffer }) => Promise<Basis>;

const RGBA32 = 13;

async function start(host: Host, url: URL): Promise<Basis> {
  const wasm = new URL(url.href.replace(/\.js\b(?!.*\/)/, '.wasm'));
  const [script, wasmBinary] = await Promise.all([readAsset(host, url), readAsset(host, wasm)]);
  // It is a classic script, which neither a module worker nor Node can load as it is.
  const source = `let process;${new TextDecoder().decode(script)};export default BASIS`;
  const address = `data:text/javascript,${encodeURIComponent(source)}`;
  const module = (await import(/* @vite-ignore */ /* webpackIgnore: true */ address)) as {
    default: Factory;
  };
  const basis = await module.default({ wasmBinary });
  basis.initializeBasis();
  return basis;
}

export async function decode(host: Host, url: URL, bytes: Uint8Array): Promise<Raster> {
  const basis = await once(url, () => start(host, url));
  const file = new basis.KTX2File(bytes);
  try {
    if (!file.isValid() || !file.startTranscoding())
      throw new Error('it is not a Basis KTX2 image');
    const width = file.getWidth();
    const height = file.getHeight();
    const data = new Uint8Array(4 * width * height);
    if (!file.transcodeImage(data, 0, 0, 0, RGBA32, 0, -1, -1))
      throw new Error('its data is damaged');
    return { width, height, data };
  } finally {
    file.close();
    file.delete();
  }
}
