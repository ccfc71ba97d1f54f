import { Handle } from '../engine/handle.js';
import { TwillError } from '../engine/layout.js';
import type { World } from '../engine/world.js';
import { MAX_ID } from './reports.js';

const isPlain = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;

/** A copy of nested arrays and objects, with whatever `swap` replaces. */
function swapped(value: unknown, swap: (item: unknown) => unknown): unknown {
  const other = swap(value);
  if (other !== undefined) return other;
  if (Array.isArray(value)) return value.map((item) => swapped(item, swap));
  if (!isPlain(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, swapped(item, swap)]));
}

/** A world's objects, by the ids that commands give them. */
export class Objects {
  readonly #byId = new Map<number, Handle>();
  readonly #ids = new WeakMap<Handle, number>();

  constructor(readonly world: World) {
    this.#byId.set(0, world);
  }

  add(id: number, make: () => Handle): void {
    if (!Number.isInteger(id) || id < 1 || id > MAX_ID)
      throw new TwillError(`id must be a whole number from 1 to ${MAX_ID}, not ${id}`);
    if (this.#byId.has(id)) throw new TwillError(`id ${id} is taken`);
    const made = make();
    this.#byId.set(id, made);
    this.#ids.set(made, id);
  }

  remove(id: number): void {
    if (id === 0) throw new TwillError('the world is removed by freeWorld');
    this.get(id).free();
    for (const [key, object] of this.#byId) if (object.freed) this.#byId.delete(key);
  }

  get(id: number): Handle {
    const object = this.#byId.get(id);
    if (!object) throw new TwillError(`no object with id ${id} is in the world`);
    return object;
  }

  idOf(object: Handle | null): number {
    return (object && this.#ids.get(object)) ?? 0;
  }

  entries(): Iterable<[number, Handle]> {
    return this.#byId;
  }

  /** Calls a method of an object's own class, or reads a getter. */
  call(id: number, method: string, args: unknown[]): unknown {
    const object = this.get(id);
    const isOpen =
      !['constructor', 'destroy'].includes(method) && !(id === 0 && method.startsWith('add'));
    if (!isOpen || !Object.hasOwn(Object.getPrototypeOf(object) as object, method))
      throw new TwillError(`a ${object.kind} has no method ${method} to call`);
    const given = swapped(args, (item) =>
      isPlain(item) && 'ref' in item ? this.get(item.ref as number) : undefined,
    );
    const member: unknown = Reflect.get(object, method);
    const result: unknown = typeof member === 'function' ? member.apply(object, given) : member;
    return swapped(result, (item) =>
      item instanceof Handle ? { ref: this.idOf(item) } : undefined,
    );
  }
}
