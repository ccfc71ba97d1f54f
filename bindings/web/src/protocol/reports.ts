/* Reports are Float32Arrays, whose first number is their type. Every stride is worked out here. */
import { TwillError } from '../engine/layout.js';
import { sizes } from '../engine/space.js';

export const ReportType = { bodies: 1, collisions: 2, cloth: 3, surfaces: 4 } as const;

/** A float holds every id up to this. */
export const MAX_ID = 2 ** 24;

/** Every report starts with its type, its number of records, its dimensions, and the id of the
 * cloth if it is one's. */
export const HEADER = 4;

/** The fields of a record of each type, in order, with their lengths in n dimensions. */
function fields(n: number) {
  const { vector, rotor, bivector } = sizes(n);
  return {
    bodies: { id: 1, position: vector, rotor, velocity: vector, spin: bivector },
    collisions: { a: 1, b: 1, normal: vector, point: vector, depth: 1 },
    cloth: { position: 3, normal: 3 },
    surfaces: { id: 1, position: 3, normal: 3 },
  };
}

export type ReportName = keyof typeof ReportType;
type Field<Name extends ReportName> = keyof ReturnType<typeof fields>[Name] & string;

/** The records of one report. */
export class Report<Name extends ReportName = ReportName> {
  readonly count: number;
  readonly dimensions: number;
  /** Of the cloth, in a cloth's report. */
  readonly id: number;
  readonly stride: number;
  /** Where each field starts in a record. */
  readonly offsets: Record<Field<Name>, number>;
  readonly lengths: Record<Field<Name>, number>;

  private constructor(
    readonly name: Name,
    readonly data: Float32Array,
  ) {
    [, this.count = 0, this.dimensions = 0, this.id = 0] = data;
    this.lengths = fields(this.dimensions)[name] as Record<Field<Name>, number>;
    let offset = 0;
    const starts = Object.entries<number>(this.lengths).map(([field, length]) => [
      field,
      (offset += length) - length,
    ]);
    this.offsets = Object.fromEntries(starts) as Record<Field<Name>, number>;
    this.stride = offset;
  }

  static read(data: Float32Array): AnyReport {
    const name = (Object.keys(ReportType) as ReportName[]).find(
      (key) => ReportType[key] === data[0],
    );
    if (!name) throw new TwillError(`${String(data[0])} is not the type of a report`, 'badData');
    return new Report(name, data) as AnyReport;
  }

  /** A report to be filled, in an array that `take` supplies. */
  static blank<Name extends ReportName>(
    name: Name,
    { count, dimensions = 3, id = 0 }: { count: number; dimensions?: number; id?: number },
    take: (length: number) => Float32Array,
  ): Report<Name> {
    const header = Float32Array.of(ReportType[name], count, dimensions, id);
    const data = take(HEADER + count * new Report(name, header).stride);
    data.set(header);
    return new Report(name, data);
  }

  /** The index in `data` of a field of one record. */
  index(record: number, field: Field<Name>): number {
    return HEADER + record * this.stride + this.offsets[field];
  }

  /** A view of a field of one record. */
  get(record: number, field: Field<Name>): Float32Array {
    const start = this.index(record, field);
    return this.data.subarray(start, start + this.lengths[field]);
  }

  /** The first number of a field: an id or a depth. */
  number(record: number, field: Field<Name>): number {
    return this.data[this.index(record, field)] ?? NaN;
  }

  /** Sets a field of the records from `first` on, from a packed array. */
  fill(field: Field<Name>, packed: ArrayLike<number>, first = 0): void {
    const { data, stride } = this;
    const length = this.lengths[field];
    for (
      let record = 0, at = this.index(first, field);
      record * length < packed.length;
      record++, at += stride
    )
      for (let i = 0; i < length; i++) data[at + i] = packed[record * length + i] ?? NaN;
  }
}

export type AnyReport = { [Name in ReportName]: Report<Name> }[ReportName];
