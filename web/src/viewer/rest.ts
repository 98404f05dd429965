// The viewer starts from viewer-core.wasm, which has what showing a model needs. Picks and tools
// are in viewer-rest.wasm, and the core imports a placeholder for each of their functions.
import { GlpickError, messageOf } from '../core/error.js';
import type { Imports, Instance } from '../core/instance.js';
import { assetAddress, compile } from '../load/assets.js';
import { browser } from '../load/browser.js';

const address = (): URL => new URL('./viewer-rest.wasm', import.meta.url);
let rest: WebAssembly.Module | undefined;

export const hasRest = (): boolean => !!rest;

export async function fetchRest(): Promise<void> {
  rest ??= await compile(browser, address());
}

/** For a script or a press that needs the rest before it has come: neither can wait any other way. */
function fetchRestNow(): WebAssembly.Module {
  const request = new XMLHttpRequest();
  try {
    request.open('GET', assetAddress(address()), false);
    // A page's synchronous request gives only text, and this keeps a byte in each character.
    request.overrideMimeType('text/plain; charset=x-user-defined');
    request.send();
    if (request.status >= 400) throw new Error(`the server answered ${request.status}`);
    return new WebAssembly.Module(
      Uint8Array.from(request.responseText, (byte) => byte.charCodeAt(0)),
    );
  } catch (error) {
    throw new GlpickError('unsupported', `cannot load ${address().href}: ${messageOf(error)}`);
  }
}

/** Each is named by its slot in the function table, where linking the rest puts the real one. */
export function placeholders(instance: Instance, core: WebAssembly.Module): Imports {
  const imports: Imports = {};
  for (const { module, name } of WebAssembly.Module.imports(core))
    if (module === 'placeholder')
      imports[name] = (...parameters) => {
        const primary = instance.exports as WebAssembly.Exports;
        new WebAssembly.Instance((rest ??= fetchRestNow()), { primary });
        const table = primary.__indirect_function_table as WebAssembly.Table;
        return (table.get(Number(name)) as Imports[string])(...parameters);
      };
  return imports;
}
