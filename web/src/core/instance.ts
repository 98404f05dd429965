// One instance of the library, with a memory of its own: dropping it gives all of that back.
import { ErrorAt, type Status } from '../generated/api.js';
import { GlpickError, refuse } from './error.js';
import { libc } from './libc.js';
import type { Address } from './values.js';

export type Imports = Record<string, (...parameters: number[]) => unknown>;
export type Exports = Record<string, (...parameters: number[]) => number>;

const PAGE = 65536;
const MOST_MEMORY = 2 ** 31 - PAGE;
const SCRATCH_SIZE = 16384;
const DISPOSED = 'the picker was disposed';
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
  /** The names of hits by address, so clear it when a model goes. */
  readonly names = new Map<Address, string>();
  /** What a hit gives as its `model`, by placement. */
  models: ReadonlyMap<number, unknown> = new Map();

  /** What a filter threw; it is thrown on once the library has returned. */
  #thrown?: { error: unknown };
  #filtering = false;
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

  async start(
    module: WebAssembly.Module,
    imports?: Imports,
    placeholder: Imports = {},
  ): Promise<this> {
    const env: Imports = {
      ...libc(this),
      ...imports,
      grow: (size) => this.#grow(size >>> 0),
      release: (block) => this.#release(block),
      filter: (_user, part) => this.#ask(part),
    };
    const { exports } = await WebAssembly.instantiate(module, { env, placeholder });
    this.#exports = exports as Exports;
    this.#memory = exports.memory as WebAssembly.Memory;
    this.#look(this.#memory.buffer);
    this.exports._initialize();
    this.error = this.allocate(ErrorAt.sizeOf);
    this.bytes.fill(0, this.error, this.error + ErrorAt.sizeOf);
    this.#scratch = this.allocate(SCRATCH_SIZE);
    this.bytes.fill(0, this.#scratch, this.#scratch + SCRATCH_SIZE);
    return this;
  }

  get exports(): Exports {
    return this.#exports ?? refuse(DISPOSED);
  }

  get closed(): boolean {
    return !this.#exports;
  }

  /** A call that is running keeps its memory until it returns, and then throws. */
  close(): void {
    this.#exports = undefined;
    if (this.#depth) return;
    this.#memory = undefined;
    this.#look(NOTHING);
  }

  /** Throws what the last call reported. */
  check(): void {
    const status = this.data.getInt32(this.error + ErrorAt.status, true);
    if (status || this.#thrown || !this.#exports) this.#fail(status);
  }

  /** Not zeroed. Pass it to `exports.free`. */
  allocate(size: number): Address {
    const address = size >= 0 && size <= MOST_MEMORY ? this.exports.malloc(size || 1) : 0;
    if (!address) throw new GlpickError('memory', `out of memory: ${size} bytes were needed`);
    return address;
  }

  /** Starts a call, which `leave` must end. One that `changes` the scene or what the picker knows
   * would pull the ground from under a query that is running. */
  enter(changes?: boolean): Exports {
    const { exports } = this;
    if (changes && this.#filtering) refuse('a filter must not edit the scene or query it');
    this.#depth++;
    return exports;
  }

  /** The outermost frees what was taken from `temporary`. */
  leave(): void {
    if (--this.#depth) return;
    // For a few hundred bytes a loop is quicker than `fill`.
    const { data } = this;
    for (let at = this.#scratch, end = at + this.#used; at < end; at += 8)
      data.setFloat64(at, 0, true);
    this.#used = 0;
    for (let address; (address = this.#spilled.pop());) this.#exports?.free(address);
    if (!this.#exports) this.close();
  }

  /** Runs `work` as one call. */
  scoped<T>(work: () => T): T {
    this.enter();
    try {
      return work();
    } finally {
      this.leave();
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

  /** Memory for the rest of the outermost call. */
  temporary(size: number, zeroed = true): Address {
    const used = this.#used;
    if (!(size >= 0 && used + size <= SCRATCH_SIZE)) return this.#spill(size, zeroed);
    this.#used += (size + 15) & ~15;
    return this.#scratch + used;
  }

  /** The UTF-8 text at an address, up to its terminator or `length` bytes. */
  text(address: Address, length = Infinity): string {
    const rest = this.bytes.subarray(address, address + length);
    const end = rest.indexOf(0);
    return decoder.decode(end < 0 ? rest : rest.subarray(0, end));
  }

  #spill(size: number, zeroed: boolean): Address {
    const address = this.allocate(size);
    this.#spilled.push(address);
    if (zeroed) this.bytes.fill(0, address, address + size);
    return address;
  }

  #ask(part: Address): number {
    if (this.#thrown || !this.#exports) return 0;
    this.#filtering = true;
    try {
      return this.filter(part);
    } catch (error) {
      this.#thrown = { error };
      return 0;
    } finally {
      this.#filtering = false;
    }
  }

  #fail(status: number): never {
    const thrown = this.#thrown;
    this.#thrown = undefined;
    this.data.setInt32(this.error + ErrorAt.status, 0);
    if (thrown) throw thrown.error;
    throw new GlpickError(
      this.text(this.exports.gp_status_name(status)) as Exclude<Status, 'ok'>,
      this.text(this.error + ErrorAt.message),
      this.text(this.error + ErrorAt.where),
    );
  }

  #release(block: Address): void {
    if (this.#lent.delete(block)) this.#exports?.free(block);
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
