// A C function as a TypeScript one that marshals in straight-line code.
import { ADDRESSES, EDITS, IN_AND_OUT } from './rules.js';
import { byValue, camel, copyList, isData, listOf, map, pointee, readerOf } from './types.js';

/**
 * @import {Api, Routine} from './headers.js'
 * @import {Mapping} from './types.js'
 *
 * @typedef {object} Step How one parameter travels.
 * @property {string} raw What wasm is passed.
 * @property {string} [input] The TypeScript parameter.
 * @property {string} [before] A statement.
 * @property {string} [after] A statement that runs on failure too.
 * @property {{code: string, type: string}} [output]
 * @property {boolean} [paired] It takes the count or capacity after it along.
 * @property {number} [fills] The size of the items that the call fills it with.
 */

/** @type {(api: Api, type: string, item: Mapping, local: string) => Step} */
function planResult(api, type, item, local) {
  const free = api.routines.find(({ name }) => name === `${type}_free`);
  const read = item.read(local);
  return {
    raw: local,
    before: `const ${local} = i.temporary(${item.size});`,
    after: free && `x.${free.name}(${local});`,
    output:
      type === 'gp_hit'
        ? { code: `k.getI32(i, ${local}) ? ${read} : null`, type: 'Hit | null' }
        : { code: read, type: item.type },
  };
}

/** @type {(api: Api, routine: Routine, position: number) => Step} */
function planParameter(api, routine, position) {
  const { name, type } = routine.parameters[position];
  const place = `${routine.name}.${name}`;
  const next = routine.parameters[position + 1]?.name;
  const target = pointee(type);
  const [value, label, local] = [`${camel(name)}_`, `'${camel(name)}'`, `${camel(name)}At`];
  const filled = { raw: 'to, capacity', paired: true };
  if (type === 'gp_error *') return { raw: 'i.error' };
  if (next === 'capacity' && target === 'char')
    return { ...filled, fills: 1, output: { code: 'i.text(result[0])', type: 'string' } };
  if (!isData(api, type) || ADDRESSES.test(place)) {
    const whole = map(api, type, place);
    const raw = whole.lower?.(value, label) ?? byValue(whole, value, label);
    return { raw, input: `${value}: ${whole.input ?? whole.type}` };
  }
  const item = map(api, target, place);
  if (next === 'capacity') {
    const code = `k.getRun(i, ...result, ${item.size}, ${readerOf(item)})`;
    const output = { code, type: `${item.type.replace(' | null', '')}[]` };
    return { ...filled, fills: item.size, output };
  }
  if (IN_AND_OUT.test(place))
    return {
      raw: local,
      input: `${value}: ${item.type}`,
      before: `const ${local} = ${byValue(item, value, label)};`,
      output: { code: item.read(local), type: item.type },
    };
  if (!type.startsWith('const ')) return planResult(api, target, item, local);
  if (next === 'count') {
    const items = listOf(item);
    const input = `${value}: ${items.input ?? items.type} | Numbers | null`;
    return { raw: `...${copyList(item, value, label)}`, input, paired: true };
  }
  const whole = map(api, type, place);
  return {
    raw: whole.lower?.(value, label) ?? value,
    input: `${value}: ${(whole.input ?? whole.type).replace(/( \| null)?$/, ' | null')} | undefined`,
  };
}

/** @type {(api: Api, routine: Routine) => string} */
export function emitRoutine(api, routine) {
  const { name, result, parameters } = routine;
  const returned = map(api, result, `${name}.`);
  const byAddress = api.structs.has(result);
  const steps = byAddress ? [planResult(api, result, returned, 'resultAt')] : [];
  for (let position = 0; position < parameters.length; position++) {
    steps.push(planParameter(api, routine, position));
    if (steps.at(-1)?.paired) position++;
  }
  const outputs = steps.flatMap(({ output }) => output ?? []);
  /** @type {(key: 'code' | 'type') => string | undefined} */
  const together = (key) =>
    outputs.length > 1 ? `[${outputs.map((output) => output[key]).join(', ')}]` : outputs[0]?.[key];
  let [code, type = 'void'] = [together('code'), together('type')];
  // Beside outputs, a boolean says whether they were filled.
  if (code && returned.type === 'boolean')
    [code, type] = [`result ? ${code} : null`, `${type} | null`];
  if (!code && result !== 'void' && result !== 'gp_status')
    [code, type] = [returned.lift?.('result') ?? 'result', returned.type];

  const fills = steps.find((step) => step.fills)?.fills;
  const raw = `x.${name}(${steps.map((step) => step.raw).join(', ')})`;
  const call = fills ? `k.fill(i, ${fills}, (to, capacity) => ${raw})` : raw;
  /** @type {(key: 'before' | 'after') => string[]} */
  const statements = (key) => steps.flatMap((step) => step[key] ?? []);
  let body = [
    `${/\bresult\b/.test(code ?? '') ? 'const result = ' : ''}${call};`,
    ...(steps.some((step) => step.raw === 'i.error') ? ['i.check();'] : []),
    ...(code ? [`return (${code}) as ${type};`] : []),
  ];
  if (statements('after').length)
    body = ['try {', ...body, '} finally {', ...statements('after'), '}'];
  const changes = EDITS.test(name) || /^gp_(picker|renderer) \*/.test(parameters[0]?.type ?? '');
  const inputs = ['i: Instance', ...steps.flatMap(({ input }) => input ?? [])];
  return [
    '/** @internal */',
    `export function ${camel(name.slice(3))}(${inputs.join(', ')}): ${type} {`,
    `  const x = i.enter(${changes || ''});`,
    '  try {',
    ...[...statements('before'), ...body].map((line) => `    ${line}`),
    '  } finally {\n    i.leave();\n  }\n}\n',
  ].join('\n');
}
