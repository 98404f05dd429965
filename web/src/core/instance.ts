// One instance of the library, with a memory of its own: dropping it gives all of that back.
import { ErrorAt } from '../generated/api.js';
import { GlpickError } from './error.js';
import { libc } from './libc.js';
import type { Address } from './values.js';

export type Imports = Record<string, (...parameters: number[]) => unknown>;
export type Exports = Record<string, (...parameters: number[]) => number>;

const PAGE = 65536;
const MOST_MEMORY = 2 ** 31 - PAGE;
const SCRATCH_SIZE = 16384;
const NOTHING = new ArrayBuffer(0);
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export class Instance {
  // Renewed whenever memory grows, so never hold one across a call or an allocation.
  bytes = new Uint8Array(NOTHING);
  data = new DataView(NOTHING);
  /** Bytes that the memory may grow to. */
  readonly limit: number;
  /** Where calls report their gp_error. */
  error: Address = 0;
  /** Answers the filter of the query that is running. */
  filter: (part: Address) => number = () => 0;
  /** What a callback threw; it is thrown on once the library has returned. */
  thrown: unknown;

  #exports?: Exports;
  #memory?: WebAssembly.Memory;
  #scratch: Address = 0;
  #used = 0;
  #spilled: Address[] = [];
  #depth = 0;
  #lent = new Set<Address>();

  constructor(maxMemory = MOST_MEMORY) {
    this.limit = Math.min(maxMemory, MOST_MEMORY);
  }

  async start(module: WebAssembly.Module, imports?: Imports): Promise<this> {
    const env: Imports = {
      ...libc(this),
      ...imports,
      grow: (size) => this.#grow(size >>> 0),
      release: (block) => this.#release(block),
      filter: (_user, part) => this.filter(part),
    };
    const { exports } = await WebAssembly.instantiate(module, { env });
    this.#exports = exports as Exports;
    this.#memory = exports.memory as WebAssembly.Memory;
    this.#look(this.#memory.buffer);
    this.exports._initialize();
    this.error = this.allocate(ErrorAt.sizeOf);
    this.bytes.fill(0, this.error, this.error + ErrorAt.sizeOf);
    this.#scratch = this.allocate(SCRATCH_SIZE);
    return this;
  }

  get exports(): Exports {
    if (!this.#exports) throw new GlpickError('argument', 'the picker was disposed');
    return this.#exports;
  }

  get closed(): boolean {
    return !this.#exports;
  }

  close(): void {
    this.#exports = this.#memory = undefined;
    this.#look(NOTHING);
  }

  /** Not zeroed. Pass it to `exports.free`. */
  allocate(size: number): Address {
    const address = size <= MOST_MEMORY ? this.exports.malloc(size || 1) : 0;
    if (!address) throw new GlpickError('memory', `out of memory: ${size} bytes were needed`);
    return address;
  }

  /** Runs `work`, and then frees what it took from `temporary`. */
  scoped<T>(work: () => T): T {
    this.#depth++;
    try {
      return work();
    } finally {
      if (!--this.#depth) {
        this.#used = 0;
        for (const address of this.#spilled.splice(0)) this.#exports?.free(address);
      }
    }
  }

  /** Allocates a block that `work` hands to the library, with `gp_web_release` to free it. If
   * `work` throws before the library has it, it is freed here. */
  lend<T>(size: number, work: (block: Address) => T): T {
    const block = this.allocate(size);
    this.#lent.add(block);
    try {
      return work(block);
    } catch (error) {
      this.#release(block);
      throw error;
    }
  }

  /** Memory for the rest of the outermost `scoped`. */
  temporary(size: number, zeroed = true): Address {
    let address = this.#scratch + this.#used;
    if (this.#used + size <= SCRATCH_SIZE) this.#used += (size + 15) & ~15;
    else this.#spilled.push((address = this.allocate(size)));
    if (zeroed) this.bytes.fill(0, address, address + size);
    return address;
  }

  /** The UTF-8 text at an address, up to its terminator or `length` bytes. */
  text(address: Address, length = Infinity): string {
    const rest = this.bytes.subarray(address, address + length);
    const end = rest.indexOf(0);
    return decoder.decode(end < 0 ? rest : rest.subarray(0, end));
  }

  #release(block: Address): void {
    if (this.#lent.delete(block)) this.exports.free(block);
  }

  #look(buffer: ArrayBuffer): void {
    this.bytes = new Uint8Array(buffer);
    this.data = new DataView(buffer);
  }

  /** Takes half as much again where it can, because each growth is slow. */
  #grow(needed: number): boolean {
    const size = this.bytes.length;
    if (needed > this.limit || !this.#memory) return false;
    for (const wanted of [Math.min(Math.max(needed, size * 1.5), this.limit), needed]) {
      try {
        this.#memory.grow(Math.ceil((wanted - size) / PAGE));
        this.#look(this.#memory.buffer);
        return true;
      } catch {
        continue;
      }
    }
    return false;
  }
}
