/* How the generated table describes C, and the arrays that may cross to it. */

/** A field, a parameter or a result. */
export interface Slot {
  name: string;
  /** `f32`, `u32` and so on, or the C name of an enum, a struct or a handle. */
  type: string;
  /** `new` is the place for a handle that the call makes. */
  pointer?: 'in' | 'out' | 'new';
  /** Of a fixed array. */
  length?: number;
}

export interface Layout {
  size: number;
  /** Whether it starts with its own size. */
  sized: boolean;
  defaults?: string;
  fields: (Slot & { offset: number })[];
}

export interface Abi {
  structs: Record<string, Layout | undefined>;
  enums: Record<string, Record<string, number> | undefined>;
  functions: Record<string, { params: Slot[]; returns: Slot } | undefined>;
}

/** A refused call. */
export class TwillError extends Error {
  override name = 'TwillError';

  /** @param status the library's, or `freed` for a handle that is gone */
  constructor(
    message: string,
    readonly status = 'invalidArgument',
  ) {
    super(message);
  }
}

/** An array whose length has been checked. C trusts lengths, so it is given no other array. */
export class Span {
  constructor(readonly items: ArrayLike<unknown>) {}
}

export function lengthOf(name: string, items: unknown): number {
  if (Array.isArray(items)) return items.length;
  if (ArrayBuffer.isView(items) && 'length' in items) return items.length as number;
  throw new TwillError(`${name} must be an array or a typed array`);
}

export function checkLength(name: string, items: unknown, length: number): void {
  const given = lengthOf(name, items);
  if (given !== length) throw new TwillError(`${name} has ${given} items, and needs ${length}`);
}

export function span(name: string, items: ArrayLike<unknown>, length: number): Span {
  checkLength(name, items, length);
  return new Span(items);
}

export function optional(
  name: string,
  items: ArrayLike<unknown> | null | undefined,
  length: number,
): Span | null {
  return items == null ? null : span(name, items, length);
}

/** An array of any number of groups of `width`, and that number. */
export function groups(name: string, items: ArrayLike<unknown>, width = 1): [Span, number] {
  const length = lengthOf(name, items);
  if (length % width) throw new TwillError(`${name} has ${length} items: not ${width} for each`);
  return [new Span(items), length / width];
}

/** The caller's array for a result, or a new one. */
export function output(out: Float32Array | undefined, length: number): Float32Array {
  if (out === undefined) return new Float32Array(length);
  checkLength('out', out, length);
  return out;
}

export type Numbers = ArrayLike<number>;

/** A struct's fields as options. Counts come from the arrays. */
export type Options<T> = Partial<Omit<T, `${string}Count`>>;

/** Without the keys that are undefined, so that it can be laid over another object. */
export function defined<T extends object>(options: T): T {
  return Object.fromEntries(
    Object.entries(options).filter(([, value]) => value !== undefined),
  ) as T;
}
