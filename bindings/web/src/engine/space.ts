import { checkLength, span, TwillError, type Numbers, type Span } from './layout.js';

/** How many numbers each quantity has in a world of n dimensions. */
export function sizes(n: number) {
  return { vector: n, bivector: (n * (n - 1)) / 2, rotor: 2 ** (n - 1), rotation: n * n };
}

type Quantity = keyof ReturnType<typeof sizes>;

/** The arrays in C's structs have room for this many. */
const room = sizes(6);

/** Which fields of a struct depend on the dimensions. */
export type Quantities<T> = { [Key in keyof T]?: Quantity };

/** The dimensions of a world, and the passage of arrays of that size to C's and back. */
export class Space {
  readonly #sizes: Record<Quantity, number>;

  constructor(readonly dimensions: number) {
    this.#sizes = sizes(dimensions);
  }

  span(name: string, quantity: Quantity, values: Numbers): Span {
    return span(name, values, this.#sizes[quantity]);
  }

  optional(name: string, quantity: Quantity, values: Numbers | null | undefined): Span | null {
    return values == null ? null : this.span(name, quantity, values);
  }

  /** A copy whose arrays are checked, and padded to C's room. */
  widen<T extends object>(struct: T, quantities: Quantities<T>): T {
    const wide = { ...struct } as Record<string, unknown>;
    for (const [name, quantity] of Object.entries(quantities) as [string, Quantity][]) {
      if (wide[name] === undefined) continue;
      checkLength(name, wide[name], this.#sizes[quantity]);
      wide[name] = padded(name, wide[name] as Numbers, room[quantity]);
    }
    return wide as T;
  }

  /** Cuts the arrays of a struct that C wrote. */
  narrow<T extends object>(struct: T, quantities: Quantities<T>): T {
    for (const [name, quantity] of Object.entries(quantities) as [keyof T, Quantity][])
      (struct[name] as number[]).length = this.#sizes[quantity];
    return struct;
  }
}

export function padded(name: string, values: Numbers, length: number): number[] {
  if (values.length > length) throw new TwillError(`${name} has more than ${length} numbers`);
  return [...Array.from(values), ...new Array<number>(length - values.length).fill(0)];
}
