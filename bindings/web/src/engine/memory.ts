/* Writes JavaScript's values into the module's memory as C's, and reads them back. */
import { abi } from '../generated/abi.js';
import { Handle, handleAt } from './handle.js';
import { checkLength, Span, TwillError, type Layout, type Slot } from './layout.js';

export type Exports = Record<string, (...args: (number | bigint)[]) => number> & {
  memory: WebAssembly.Memory;
};

const sizes: Record<string, number> = { bool: 1, char: 1, u8: 1, void: 1, f64: 8, u64: 8 };
export const sizeOf = (type: string): number => abi.structs[type]?.size ?? sizes[type] ?? 4;

function refuse(name: string, wanted: string, value: unknown): never {
  const given = typeof value === 'object' && value ? 'an object' : String(value);
  throw new TwillError(`${name} must be ${wanted}, not ${given}`);
}

/** A value as the number that C takes. The library itself checks the range of a float. */
export function toNumber(name: string, type: string, value: unknown): number {
  const constants = abi.enums[type];
  if (constants) {
    const known = typeof value === 'string' && Object.hasOwn(constants, value);
    return (
      (known ? constants[value] : undefined) ??
      refuse(name, `one of ${Object.keys(constants).join(', ')}`, value)
    );
  }
  if (type.startsWith('twill_')) {
    if (value === null) return 0;
    const kind = type.slice('twill_'.length);
    return value instanceof Handle && value.kind === kind
      ? value.address
      : refuse(name, `a ${kind}`, value);
  }
  if (type === 'bool')
    return typeof value === 'boolean' ? +value : refuse(name, 'true or false', value);
  if (typeof value !== 'number') refuse(name, 'a number', value);
  if (type === 'u32' && value !== value >>> 0)
    refuse(name, 'a whole number from 0 to 2^32 - 1', value);
  if (type === 'i32' && value !== (value | 0)) refuse(name, 'a whole number', value);
  return value;
}

export function fromNumber(type: string, value: number): unknown {
  const constants = abi.enums[type];
  if (constants) return Object.keys(constants).find((name) => constants[name] === value);
  if (type.startsWith('twill_')) return handleAt(value);
  if (type === 'bool') return value !== 0;
  return type === 'u32' ? value >>> 0 : value;
}

export class Memory {
  readonly #exports: Exports;
  #view: DataView;
  #borrowed: number[] = [];
  #outputs: [Uint8Array, number][] = [];

  constructor(exports: Exports) {
    this.#exports = exports;
    this.#view = new DataView(exports.memory.buffer);
  }

  /** Growth replaces the buffer, so no view is kept across an allocation. */
  get #data(): DataView {
    const { buffer } = this.#exports.memory;
    return this.#view.buffer === buffer ? this.#view : (this.#view = new DataView(buffer));
  }

  bytes(address: number, count?: number): Uint8Array {
    return new Uint8Array(this.#exports.memory.buffer, address, count);
  }

  run(name: string, ...args: (number | bigint)[]): number {
    const body = this.#exports[name];
    if (!body) throw new Error(`the module lacks ${name}`);
    return body(...args);
  }

  /** Zeroed memory that lasts until `release`. */
  borrow(bytes: number): number {
    const address = bytes < 2 ** 31 ? this.run('malloc', Math.max(bytes, 1)) : 0;
    if (!address) throw new TwillError(`no memory for ${bytes} bytes`, 'outOfMemory');
    this.#borrowed.push(address);
    this.bytes(address, bytes).fill(0);
    return address;
  }

  /** Copies back what C wrote to the arrays that were lent as outputs. */
  collect(): void {
    for (const [bytes, address] of this.#outputs) bytes.set(this.bytes(address, bytes.length));
  }

  release(): void {
    this.#outputs.length = 0;
    for (const address of this.#borrowed.splice(0)) this.run('free', address);
  }

  text(address: number): string {
    const bytes = this.bytes(address);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /** Copies `items` into borrowed memory. */
  lend(name: string, type: string, items: ArrayLike<unknown>): number {
    const address = this.borrow(items.length * sizeOf(type));
    const isSame =
      (type === 'f32' && items instanceof Float32Array) ||
      (type === 'u32' && items instanceof Uint32Array) ||
      (sizeOf(type) === 1 && items instanceof Uint8Array);
    if (isSame)
      this.bytes(address).set(new Uint8Array(items.buffer, items.byteOffset, items.byteLength));
    else this.#writeEach(name, type, address, items);
    return address;
  }

  /** Memory for C to write to, which `collect` copies to `array`. */
  lendOutput(name: string, type: string, array: unknown): number {
    if (!ArrayBuffer.isView(array) || (type === 'f32' && !(array instanceof Float32Array)))
      throw new TwillError(`${name} must be a Float32Array`);
    const address = this.borrow(array.byteLength);
    this.#outputs.push([new Uint8Array(array.buffer, array.byteOffset, array.byteLength), address]);
    return address;
  }

  /** Copies a struct into borrowed memory, over its defaults. */
  lendStruct(type: string, value: unknown): number {
    const address = this.borrow(sizeOf(type));
    this.#write('', type, address, value);
    return address;
  }

  read(type: string, address: number): unknown {
    const layout = abi.structs[type];
    if (layout) {
      const value: Record<string, unknown> = {};
      for (const field of layout.fields)
        if (!field.pointer) value[field.name] = this.#readField(field, address + field.offset);
      return value;
    }
    const data = this.#data;
    if (type === 'f32') return data.getFloat32(address, true);
    if (type === 'f64') return data.getFloat64(address, true);
    if (type === 'u64') return data.getBigUint64(address, true);
    return fromNumber(
      type,
      sizeOf(type) === 1 ? data.getUint8(address) : data.getInt32(address, true),
    );
  }

  #readField({ type, length }: Slot, address: number): unknown {
    if (!length) return this.read(type, address);
    if (type === 'char') return this.text(address);
    const items = [];
    for (let i = 0; i < length; i++) items.push(this.read(type, address + i * sizeOf(type)));
    return items;
  }

  #writeEach(name: string, type: string, address: number, items: ArrayLike<unknown>): void {
    const size = sizeOf(type);
    for (let i = 0; i < items.length; i++)
      this.#write(`${name}[${i}]`, type, address + i * size, items[i]);
  }

  #write(name: string, type: string, address: number, value: unknown): void {
    const layout = abi.structs[type];
    if (layout) {
      this.#writeStruct(name, layout, address, value);
    } else if (type === 'u64') {
      if (typeof value !== 'bigint') refuse(name, 'a BigInt', value);
      this.#data.setBigUint64(address, value, true);
    } else {
      const number = toNumber(name, type, value);
      if (type === 'f32') this.#data.setFloat32(address, number, true);
      else if (type === 'f64') this.#data.setFloat64(address, number, true);
      else if (sizeOf(type) === 1) this.#data.setUint8(address, number);
      else this.#data.setUint32(address, number, true);
    }
  }

  #writeStruct(path: string, layout: Layout, address: number, value: unknown): void {
    if (typeof value !== 'object' || !value) refuse(path || 'the options', 'an object', value);
    if (layout.sized) this.#data.setUint32(address, layout.size, true);
    if (layout.defaults) this.run(layout.defaults, address, layout.size);
    for (const [key, item] of Object.entries(value) as [string, unknown][]) {
      const name = path ? `${path}.${key}` : key;
      const field = layout.fields.find((each) => each.name === key);
      if (!field) throw new TwillError(`${name} is not an option here`);
      if (item === undefined) continue;
      const at = address + field.offset;
      if (field.pointer) {
        if (item === null) continue;
        if (!(item instanceof Span)) throw new TwillError(`${name} is not an option here`);
        if (!item.items.length) continue;
        const lent =
          field.pointer === 'out'
            ? this.lendOutput(name, field.type, item.items)
            : this.lend(name, field.type, item.items);
        this.#data.setUint32(at, lent, true);
      } else if (field.length) {
        checkLength(name, item, field.length);
        this.#writeEach(name, field.type, at, item as ArrayLike<unknown>);
      } else {
        this.#write(name, field.type, at, item);
      }
    }
  }
}
