/* The module, and calls into it by the signatures in the C headers. */
import { abi, type Calls } from '../generated/abi.js';
import { Span, TwillError, type Slot } from './layout.js';
import { fromNumber, Memory, sizeOf, toNumber, type Exports } from './memory.js';

let loaded: Memory | undefined;

export async function instantiate(module: WebAssembly.Module): Promise<void> {
  const instance = await WebAssembly.instantiate(module, {
    env: { emscripten_notify_memory_growth: () => undefined },
    wasi_snapshot_preview1: {
      clock_time_get(_clock: number, _precision: bigint, address: number) {
        const nanoseconds = BigInt(Math.round(performance.now() * 1e6));
        new DataView(exports.memory.buffer).setBigUint64(address, nanoseconds, true);
        return 0;
      },
    },
  });
  const exports = instance.exports as Exports;
  loaded = new Memory(exports);
  loaded.run('_initialize');
}

function memory(): Memory {
  if (!loaded) throw new TwillError('Twill is not loaded: await init() first');
  return loaded;
}

/** The size of the module's memory on this thread. It never shrinks. */
export function memoryBytes(): number {
  return memory().bytes(0).length;
}

/** An argument as C takes it. What C writes there is copied back by a step added to `after`. */
function pass(heap: Memory, { name, type, pointer }: Slot, value: unknown, after: (() => void)[]) {
  if (!pointer) return toNumber(name, type, value);
  if (value === null) return 0;
  if (value instanceof Span) return heap.lend(name, type, value.items);
  if (type === 'char' && typeof value === 'string')
    return heap.lend(name, type, new TextEncoder().encode(`${value}\0`));
  if (abi.structs[type] && !Array.isArray(value)) {
    const address = heap.lendStruct(type, value);
    if (pointer === 'out')
      after.push(() => Object.assign(value as object, heap.read(type, address)));
    return address;
  }
  if (pointer === 'in') throw new TwillError(`${name} must be a string`);
  if (!type.startsWith('twill_') || !Array.isArray(value))
    return heap.lendOutput(name, type, value);
  const address = heap.borrow(value.length * sizeOf(type));
  after.push(() => {
    for (let i = 0; i < value.length; i++) value[i] = heap.read(type, address + i * sizeOf(type));
  });
  return address;
}

/** Calls the library. Strides, the error and the place for a new handle are left out of `args`.
 * An output is an array or an object, which is filled. A refusal throws. */
export function call<Name extends keyof Calls>(
  name: Name,
  ...args: Parameters<Calls[Name]>
): ReturnType<Calls[Name]> {
  const heap = memory();
  const signature = abi.functions[name];
  if (!signature) throw new Error(`the module lacks ${name}`);
  const given: unknown[] = args;
  const after: (() => void)[] = [];
  let error = 0;
  let made = 0;
  try {
    const numbers = signature.params.map((param) => {
      if (param.type === 'twill_error') return (error = heap.borrow(sizeOf(param.type)));
      if (/stride$/i.test(param.name)) return 0;
      if (param.pointer === 'new') return (made = heap.borrow(4));
      return pass(heap, param, given.shift(), after);
    });
    const returned = heap.run(name, ...numbers);
    const { type } = signature.returns;
    if (type === 'twill_status' && returned !== 0) {
      const refusal = heap.read('twill_error', error) as { status: string; message: string };
      throw new TwillError(refusal.message, refusal.status);
    }
    heap.collect();
    for (const step of after) step();
    let result: unknown;
    if (made) result = heap.read('u32', made);
    else if (type === 'char') result = returned ? heap.text(returned) : null;
    else if (type !== 'twill_status') result = fromNumber(type, returned);
    return result as ReturnType<Calls[Name]>;
  } finally {
    heap.release();
  }
}

/** The struct that `fill` has the library write. */
export function filled<T extends object>(fill: (struct: Partial<T>) => void): T {
  const struct = {};
  fill(struct);
  return struct as T;
}

/** For a call that first counts its records, and then writes them. */
export function listed<T>(
  list: (records: object[] | null, capacity: number, count: Uint32Array) => void,
): T[] {
  const count = new Uint32Array(1);
  list(null, 0, count);
  const records = new Array<object>(count[0] ?? 0);
  if (records.length) list(records, records.length, count);
  return records as T[];
}

/** For a call that first measures its bytes, and then writes them. */
export function saved(
  save: (buffer: Uint8Array | null, capacity: number, size: Uint32Array) => void,
): Uint8Array {
  const size = new Uint32Array(1);
  save(null, 0, size);
  const bytes = new Uint8Array(size[0] ?? 0);
  save(bytes, bytes.length, size);
  return bytes;
}

/** The names that a function gives for 0, 1, 2 and so on. */
export function names(nameOf: (index: number) => string | null): string[] {
  const all = [];
  for (let name = nameOf(0); name !== null; name = nameOf(all.length)) all.push(name);
  return all;
}

/** The names and values of an enum. */
export function constants<Name extends string>(type: string): [Name, number][] {
  return Object.entries(abi.enums[type] ?? {}) as [Name, number][];
}
