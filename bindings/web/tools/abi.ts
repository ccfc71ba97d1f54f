/* Turns the C headers into TypeScript: a table of layouts and signatures, and their types. A field
 * of a type that it does not know is left at its default. In a call, such a type stops the build. */
import type { Abi, Slot } from '../src/engine/layout.js';
import type { CType, Headers, Member } from './headers.js';

const numbers: Record<string, string | undefined> = {
  float: 'f32',
  double: 'f64',
  bool: 'bool',
  _Bool: 'bool',
  int32_t: 'i32',
  uint32_t: 'u32',
  size_t: 'u32',
  uint64_t: 'u64',
  uint8_t: 'u8',
  char: 'char',
  void: 'void',
};
const arrays: Record<string, string | undefined> = {
  f32: 'Float32Array',
  u32: 'Uint32Array',
  u64: 'BigUint64Array',
  char: 'Uint8Array',
  void: 'Uint8Array',
};

const camel = (name: string) =>
  name.toLowerCase().replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
const pascal = (name: string) => camel(name.replace(/^twill/, ''));

/** TWILL_QUALITY_FAST is 'fast': what follows the words that all the constants share. */
function shortNames(constants: Map<string, number>): Record<string, number> {
  const names = [...constants.keys()];
  let prefix = names[0]?.replace(/[^_]*$/, '') ?? '';
  while (!names.every((name) => name.startsWith(prefix))) prefix = prefix.replace(/[^_]*_$/, '');
  return Object.fromEntries([...constants].map(([n, v]) => [camel(n.slice(prefix.length)), v]));
}

export function writeAbi(headers: Headers, used: string[]): string {
  const { structs, handles, enums, functions } = headers;

  // JavaScript supplies no callbacks or user pointers, and its arrays are always packed.
  const isOpaque = (type: CType): boolean =>
    type.base === 'void' ||
    (structs.get(type.base)?.fields.every((f) => isOpaque(f.type)) ?? false);
  const isKnown = ({ base }: CType) =>
    structs.has(base) || handles.has(base) || enums.has(base) || base in numbers;
  const isHidden = (field: Member) =>
    !isKnown(field.type) || /^(size|unused\w*|\w*stride)$/.test(field.name) || isOpaque(field.type);

  function slot({ name, type }: Member): Slot {
    const known = structs.has(type.base) || handles.has(type.base) || enums.has(type.base);
    const base = known ? type.base : numbers[type.base];
    if (!base) throw new Error(`${name}: the bindings do not know the C type ${type.base}`);
    const pointers = type.pointers - (handles.has(base) ? 1 : 0);
    return {
      name: camel(name),
      type: base,
      ...(pointers > 0 && { pointer: type.isConst ? 'in' : 'out' }),
      ...(type.lengths.length > 0 && { length: type.lengths.reduce((a, b) => a * b) }),
    };
  }

  function valueType({ type, length }: Slot): string {
    if (length && type === 'char') return 'string';
    let one = { bool: 'boolean', u64: 'bigint' }[type] ?? 'number';
    if (handles.has(type)) one = '(Handle | null)';
    else if (type.startsWith('twill_')) one = pascal(type);
    return length ? `ArrayLike<${one}>` : one;
  }

  function paramType(param: Slot): string {
    const { type, pointer } = param;
    if (!pointer) return valueType(param);
    if (structs.has(type) && !abi.structs[type]) return 'null';
    if (structs.has(type)) return `Partial<${pascal(type)}In> | Span | object[] | null`;
    if (handles.has(type)) return 'object[] | null';
    if (pointer === 'out') return `${arrays[type] ?? 'never'} | null`;
    return type === 'char' ? 'string' : 'Span | null';
  }

  const abi: Abi = { structs: {}, enums: {}, functions: {} };
  const types: string[] = [];
  for (const [name, constants] of enums) {
    const values = (abi.enums[name] = shortNames(constants));
    types.push(`export type ${pascal(name)} = '${Object.keys(values).join("' | '")}';`);
  }
  for (const [name, struct] of structs) {
    const shown = struct.fields.filter((field) => !isHidden(field));
    if (!shown.length) continue;
    const defaults = [...functions].find(
      ([call, { params }]) => call.endsWith('_defaults') && params[0]?.type.base === name,
    );
    abi.structs[name] = {
      size: struct.size,
      sized: struct.fields[0]?.name === 'size',
      ...(defaults && { defaults: defaults[0] }),
      fields: shown.map((field) => ({ ...slot(field), offset: field.offset })),
    };
    const values = shown.filter((field) => !slot(field).pointer);
    const spans = shown.filter((field) => slot(field).pointer);
    types.push(
      `export interface ${pascal(name)} {`,
      ...values.map((f) => `  /** ${f.doc} */\n  ${camel(f.name)}: ${valueType(slot(f))};`),
      `}\nexport interface ${pascal(name)}In extends ${pascal(name)} {`,
      ...spans.map((field) => `  ${camel(field.name)}: Span | null;`),
      '}',
    );
  }

  types.push('export interface Calls {');
  for (const name of used) {
    const call = functions.get(name);
    if (!call) throw new Error(`the headers do not declare ${name}`);
    const makes = /_(create|load)/.test(name);
    const params = call.params.map(slot);
    for (const param of params)
      if (makes && param.pointer && handles.has(param.type)) param.pointer = 'new';
    const returns = slot({ name: 'result', type: call.returns, doc: '' });
    abi.functions[name] = { params, returns };

    // Errors, strides and new handles are the caller's business in C, and `call`'s here.
    const given = params.filter(
      (p) => p.type !== 'twill_error' && !/stride$/i.test(p.name) && p.pointer !== 'new',
    );
    let result = returns.type === 'char' ? 'string | null' : valueType(returns);
    if (returns.type === 'twill_status' || returns.type === 'void')
      result = makes ? 'number' : 'void';
    types.push(
      `  ${name}(${given.map((p) => `${p.name}: ${paramType(p)}`).join(', ')}): ${result};`,
    );
  }
  return [
    '/* Written by tools/abi.ts from the C headers. */',
    "import type { Handle } from '../engine/handle.js';",
    "import type { Abi, Span } from '../engine/layout.js';",
    ...types,
    '}',
    `export const abi: Abi = ${JSON.stringify(abi)};\n`,
  ].join('\n');
}
