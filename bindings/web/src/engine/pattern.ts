import type { PatternDef, PatternInfo, RopeDef, Stitch } from '../generated/abi.js';
import { call, filled, saved } from './call.js';
import type { Cloth } from './cloth.js';
import { fabric, type FabricOptions } from './fabric.js';
import { Handle } from './handle.js';
import { groups, optional, output, span, type Numbers, type Options } from './layout.js';

export interface PatternOptions extends Options<PatternDef> {
  /** x, y, z for each vertex, in m: the start pose and the rest shape. */
  positions: Numbers;
  triangles: Numbers;
  /** One fabric, or several for `triangleFabrics` to choose from. */
  fabric?: FabricOptions | FabricOptions[];
  triangleFabrics?: Numbers;
  /** u, v for each corner: six for each triangle. */
  uvs?: Numbers;
  /** Vertices that start pinned, and hold bending as a clamp does. */
  clamped?: Numbers;
  stitches?: Stitch[];
}

export interface RopeOptions extends Options<RopeDef> {
  /** x, y, z for each vertex, in m: one line after another. */
  positions: Numbers;
  /** How many vertices each line has, if there are several. */
  lines?: Numbers;
  /** Vertices that start pinned. Two neighbours make a clamp. */
  clamped?: Numbers;
}

function bakeRope(options: RopeOptions): number {
  const [positions, vertexCount] = groups('positions', options.positions, 3);
  const [lines, lineCount] = groups('lines', options.lines ?? [vertexCount]);
  const [clamped, clampedCount] = groups('clamped', options.clamped ?? []);
  return call('twill_pattern_create_rope', {
    ...options,
    ...{ positions, vertexCount, lines, lineCount, clamped, clampedCount },
  });
}

function bake({ fabric: chosen = {}, ...options }: PatternOptions): number {
  const [positions, vertexCount] = groups('positions', options.positions, 3);
  const [triangles, triangleCount] = groups('triangles', options.triangles, 3);
  const [fabrics, fabricCount] = groups('fabric', [chosen].flat().map(fabric));
  const [clamped, clampedCount] = groups('clamped', options.clamped ?? []);
  const [stitches, stitchCount] = groups('stitches', options.stitches ?? []);
  return call('twill_pattern_create', {
    ...options,
    ...{ positions, vertexCount, triangles, triangleCount, fabrics, fabricCount },
    ...{ clamped, clampedCount, stitches, stitchCount },
    triangleFabrics: optional('triangleFabrics', options.triangleFabrics, triangleCount),
    uvs: optional('uvs', options.uvs, 6 * triangleCount),
  });
}

/** A baked mesh, which any number of cloths and worlds can share. */
export class Pattern extends Handle {
  readonly info: Readonly<PatternInfo>;

  private constructor(address: number) {
    super('pattern', address);
    this.info = Object.freeze(
      filled<PatternInfo>((info) => {
        call('twill_pattern_get_info', this, info);
      }),
    );
  }

  static mesh(options: PatternOptions): Pattern {
    return new Pattern(bake(options));
  }

  static rope(options: RopeOptions): Pattern {
    return new Pattern(bakeRope(options));
  }

  /** Reads what `save` wrote, in this release or an earlier one. */
  static load(bytes: Uint8Array): Pattern {
    return new Pattern(call('twill_pattern_load', ...groups('bytes', bytes), null));
  }

  save(): Uint8Array {
    return saved((...buffer) => {
      call('twill_pattern_save', this, ...buffer);
    });
  }

  /** Cloths that use it go on doing so. */
  protected destroy(): void {
    call('twill_pattern_destroy', this);
  }
}

/** A finer mesh for drawing, tied to a pattern. */
export class Binding extends Handle {
  readonly #length: number;

  constructor(pattern: Pattern, positions: Numbers, normals?: Numbers) {
    const [points, count] = groups('positions', positions, 3);
    const rest = normals ? span('normals', normals, 3 * count) : null;
    super('binding', call('twill_binding_create', pattern, points, rest, count));
    this.#length = 3 * count;
  }

  /** The mesh's positions as it follows the cloth. `normals` is filled too, if given. */
  apply(cloth: Cloth, out?: Float32Array, normals?: Float32Array): Float32Array {
    const positions = output(out, this.#length);
    call(
      'twill_binding_apply',
      this,
      cloth,
      positions,
      normals ? output(normals, this.#length) : null,
    );
    return positions;
  }

  protected destroy(): void {
    call('twill_binding_destroy', this);
  }
}
