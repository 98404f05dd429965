import { checkOptions } from './core/checks.js';
import { Instance } from './core/instance.js';
import { compile } from './load/assets.js';
import type { Host } from './load/host.js';
import { Picker, PICKER_OPTIONS, type PickerOptions } from './picker.js';

export async function startPicker(host: Host, options: PickerOptions): Promise<Picker> {
  checkOptions(options, 'options', PICKER_OPTIONS);
  const url = options.wasm
    ? host.locate(String(options.wasm))
    : new URL('./picker.wasm', import.meta.url);
  const instance = await new Instance(options.maxMemory).start(await compile(host, url));
  return new Picker(instance, host, options);
}
