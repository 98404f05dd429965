import { browser } from './load/browser.js';
import type { Picker, PickerOptions } from './picker.js';
import { startPicker } from './start.js';

export * from './exports.js';

/** An empty picker, with a memory of its own. */
export function createPicker(options: PickerOptions = {}): Promise<Picker> {
  return startPicker(browser, options);
}
