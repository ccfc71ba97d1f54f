import type { JointSettings, JointState, JointType } from '../generated/abi.js';
import type { Body } from './body.js';
import { call, filled } from './call.js';
import { Handle } from './handle.js';
import { checkLength, defined, lengthOf, Span, type Numbers } from './layout.js';
import { padded, type Space } from './space.js';

/** Points and directions are the world's, with the bodies where they are now. */
export interface JointOptions<B = Body> extends Partial<JointSettings> {
  type: JointType;
  a: B;
  /** The world, if left out. */
  b?: B | null;
  anchor?: Numbers;
  /** A distance joint's end on b. */
  anchorB?: Numbers;
  /** Perpendicular directions: the two that a hinge turns in, or those of a subspace. */
  axes?: Numbers[];
  /** In 3D, in place of a hinge's `axes`. */
  hingeAxis?: Numbers;
}

function create(world: Handle, space: Space, options: JointOptions): number {
  const { type, a, b, anchor, anchorB, axes = [], hingeAxis, ...settings } = options;
  const axisCount = lengthOf('axes', axes);
  for (const [i, axis] of axes.entries()) checkLength(`axes[${i}]`, axis, space.dimensions);
  return call('twill_joint_create', world, {
    ...{ type, a, b, hingeAxis, axisCount },
    ...space.widen({ anchor, anchorB }, { anchor: 'vector', anchorB: 'vector' }),
    axes: padded(
      'axes',
      axes.flatMap((axis) => Array.from(axis)),
      36,
    ),
    settings: new Span([settings]),
  });
}

/** It is freed with either of its bodies. A broken one holds nothing, and stays until it is freed. */
export class Joint extends Handle {
  readonly #space: Space;

  /** @internal */
  constructor(world: Handle, space: Space, options: JointOptions) {
    super('joint', create(world, space, options), options.a, options.b ?? world);
    this.#space = space;
  }

  settings(): JointSettings {
    return filled((settings) => {
      call('twill_joint_get_settings', this, settings);
    });
  }

  /** Changes these settings, and keeps the rest. */
  set(settings: Partial<JointSettings>): void {
    call('twill_joint_set_settings', this, { ...this.settings(), ...defined(settings) });
  }

  state(): JointState {
    const state = filled<JointState>((out) => {
      call('twill_joint_get_state', this, out);
    });
    return this.#space.narrow(state, { force: 'vector', torque: 'bivector' });
  }

  protected destroy(): void {
    call('twill_joint_destroy', this);
  }
}
