// Calls a C function by the plan that tools/bindings.js made of its declaration.
import { ErrorAt, type Status } from '../generated/api.js';
import { list, pointer, putList, type Codec, type Scalar } from './codec.js';
import { GlpickError, refuse } from './error.js';
import type { Instance } from './instance.js';

interface Call {
  instance: Instance;
  /** What the caller passed, and no step has taken yet. */
  inputs: unknown[];
  raw: number[];
  outputs: ((returned: number) => unknown)[];
  invoke: () => number;
}

/** A scalar passes the next input as it is. */
type Step = Scalar | ((call: Call) => void);

/** Throws what the last call reported. */
export function check(instance: Instance): void {
  const { error, thrown } = instance;
  const status = instance.data.getInt32(error + ErrorAt.status, true);
  if (!status && thrown === undefined) return;
  instance.thrown = undefined;
  instance.data.setInt32(error + ErrorAt.status, 0);
  if (thrown !== undefined) throw thrown as Error;
  const name = instance.text(instance.exports.gp_status_name(status)) as Exclude<Status, 'ok'>;
  throw new GlpickError(
    name,
    instance.text(error + ErrorAt.message),
    instance.text(error + ErrorAt.where),
  );
}

export const error: Step = ({ instance, raw }) => raw.push(instance.error);

/** A struct by value, which wasm passes by address. */
export function copy(codec: Codec): Step {
  const indirect = pointer(codec);
  return ({ instance, inputs, raw }) =>
    raw.push(indirect.lower(instance, inputs.shift() ?? refuse('an argument is missing')));
}

/** An array and its count. */
export function counted(item: Codec): Step {
  return ({ instance, inputs, raw }) => {
    const items = inputs.shift() as unknown[] | null;
    raw.push(...(items ? putList(instance, item, items) : [0, 0]));
  };
}

/** A result; `free` names the function that frees what it holds. */
export function out(codec: Codec, free?: string): Step {
  return ({ instance, raw, outputs }) => {
    const address = instance.temporary(codec.size);
    raw.push(address);
    outputs.push(() => {
      const value = codec.read(instance, address);
      if (free) instance.exports[free](address);
      return value;
    });
  };
}

/** A struct that goes in and comes out changed. */
export function changed(codec: Codec): Step {
  const result = out(codec);
  return (call) => {
    (result as (call: Call) => void)(call);
    codec.write(call.instance, call.raw.at(-1) ?? 0, call.inputs.shift());
  };
}

/** An array and its capacity: the first call counts, and a second one fills. */
function twice(size: number, read: Scalar['lift']): Step {
  return ({ instance, raw, outputs, invoke }) => {
    const position = raw.push(0, 0) - 2;
    outputs.push((count) => {
      const address = instance.temporary((count + 1) * size);
      raw.splice(position, 2, address, count + 1);
      invoke();
      return read(instance, address, count);
    });
  };
}

export const filled = (item: Codec): Step =>
  twice(item.size, (instance, address, count) => list(item).lift(instance, address, count));
export const filledText = twice(1, (instance, address) => instance.text(address));

/** With outputs, `result` says whether they were filled; without, it is the answer. */
export function bind<Inputs extends unknown[], Output>(
  name: string,
  steps: Step[],
  result?: Pick<Scalar, 'lift'>,
): (instance: Instance, ...inputs: Inputs) => Output {
  return (instance, ...inputs) =>
    instance.scoped(() => {
      const routine = instance.exports[name];
      const call: Call = {
        instance,
        inputs,
        raw: [],
        outputs: [],
        invoke: () => routine(...call.raw),
      };
      for (const step of steps) {
        if (typeof step === 'function') step(call);
        else call.raw.push(step.lower(instance, inputs.shift()));
      }
      const returned = call.invoke();
      // A filter that threw leaves results that must still be freed.
      const failed = instance.data.getInt32(instance.error + ErrorAt.status, true);
      const values = failed ? [] : call.outputs.map((read) => read(returned));
      check(instance);
      if (!values.length) return result?.lift(instance, returned);
      if (result && !returned) return null;
      return values.length > 1 ? values : values[0];
    }) as Output;
}
