/* A skinned mannequin of tapered capsules, and its run. */
import {
  Bone,
  BufferAttribute,
  Color,
  LatheGeometry,
  MeshStandardMaterial,
  Quaternion,
  Skeleton,
  SkinnedMesh,
  Vector2,
  Vector3,
  type BufferGeometry,
  type Vector3Tuple,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

interface Limb {
  name: string;
  parent?: string;
  /** It turns about `a`. */
  a: Vector3Tuple;
  b: Vector3Tuple;
  radii: [number, number];
  colour: string;
  /** Its angle about x is bend + swing sin(stride + phase), in rad, rad and turns. */
  run?: [bend: number, swing: number, phase: number];
}

const [SKIN, BODICE, BOOT] = ['#dcb68b', '#23594f', '#3a2a24'];

function side(x: number, phase: number): Limb[] {
  return [
    {
      name: `thigh${x}`,
      parent: 'hips',
      a: [0.078 * x, 0.92, 0],
      b: [0.085 * x, 0.52, 0],
      radii: [0.076, 0.052],
      colour: SKIN,
      run: [-0.3, 0.55, phase],
    },
    {
      name: `shin${x}`,
      parent: `thigh${x}`,
      a: [0.085 * x, 0.5, 0],
      b: [0.085 * x, 0.1, 0],
      radii: [0.054, 0.036],
      colour: BOOT,
      run: [0.8, 0.65, phase - 0.2],
    },
    {
      name: `foot${x}`,
      parent: `shin${x}`,
      a: [0.085 * x, 0.05, -0.01],
      b: [0.085 * x, 0.035, 0.13],
      radii: [0.042, 0.03],
      colour: BOOT,
      run: [0.1, 0.2, phase],
    },
    {
      name: `arm${x}`,
      parent: 'chest',
      a: [0.185 * x, 1.4, 0],
      b: [0.235 * x, 1.15, 0],
      radii: [0.047, 0.036],
      colour: BODICE,
      run: [-0.1, 0.5, phase + 0.5],
    },
    {
      name: `forearm${x}`,
      parent: `arm${x}`,
      a: [0.235 * x, 1.14, 0],
      b: [0.215 * x, 1.17, 0.22],
      radii: [0.035, 0.026],
      colour: SKIN,
      run: [-0.1, 0.15, phase + 0.5],
    },
    {
      name: `hand${x}`,
      parent: `forearm${x}`,
      a: [0.212 * x, 1.174, 0.25],
      b: [0.208 * x, 1.178, 0.28],
      radii: [0.033, 0.03],
      colour: SKIN,
    },
    {
      name: `ribs${x}`,
      parent: 'chest',
      a: [0.055 * x, 1.33, 0],
      b: [0.025 * x, 1.12, 0],
      radii: [0.105, 0.088],
      colour: BODICE,
    },
  ];
}

export const limbs: Limb[] = [
  { name: 'root', a: [0, 1.06, 0], b: [0, 1, 0], radii: [0.1, 0.11], colour: BODICE },
  {
    name: 'hips',
    parent: 'root',
    a: [-0.045, 0.96, 0],
    b: [0.045, 0.96, 0],
    radii: [0.105, 0.105],
    colour: BODICE,
  },
  {
    name: 'chest',
    parent: 'root',
    a: [0, 1.1, 0],
    b: [0, 1.32, 0],
    radii: [0.092, 0.11],
    colour: BODICE,
    run: [0.17, 0, 0],
  },
  {
    name: 'shoulders',
    parent: 'chest',
    a: [-0.15, 1.41, 0],
    b: [0.15, 1.41, 0],
    radii: [0.056, 0.056],
    colour: BODICE,
  },
  {
    name: 'neck',
    parent: 'chest',
    a: [0, 1.44, 0],
    b: [0, 1.55, 0.01],
    radii: [0.045, 0.037],
    colour: SKIN,
    run: [-0.1, 0, 0],
  },
  {
    name: 'head',
    parent: 'neck',
    a: [0, 1.595, 0.035],
    b: [0, 1.655, 0.012],
    radii: [0.066, 0.09],
    colour: SKIN,
  },
  ...side(-1, 0),
  ...side(1, 0.5),
];

function shapeOf({ a, b, radii, colour }: Limb, bone: number): BufferGeometry {
  const along = new Vector3(...b).sub(new Vector3(...a));
  const lean = Math.asin((radii[0] - radii[1]) / along.length());
  const arc = (radius: number, y: number, from: number, to: number) =>
    Array.from({ length: 9 }, (_, i) => from + ((to - from) * i) / 8).map(
      (angle) => new Vector2(radius * Math.cos(angle), y + radius * Math.sin(angle)),
    );
  const geometry = new LatheGeometry(
    [...arc(radii[0], 0, -Math.PI / 2, lean), ...arc(radii[1], along.length(), lean, Math.PI / 2)],
    24,
  );
  geometry
    .applyQuaternion(new Quaternion().setFromUnitVectors(new Vector3(0, 1, 0), along.normalize()))
    .translate(...a);
  const everywhere = (values: number[]) =>
    new BufferAttribute(
      Float32Array.from(
        { length: geometry.getAttribute('position').count * values.length },
        (_, i) => values[i % values.length] ?? 0,
      ),
      values.length,
    );
  return geometry
    .setAttribute('color', everywhere(new Color(colour).toArray()))
    .setAttribute('skinIndex', everywhere([bone, 0, 0, 0]))
    .setAttribute('skinWeight', everywhere([1, 0, 0, 0]));
}

export function mannequin(): SkinnedMesh {
  const mesh = new SkinnedMesh(
    mergeGeometries(limbs.map(shapeOf)),
    new MeshStandardMaterial({ vertexColors: true, roughness: 0.6 }),
  );
  const bones = limbs.map(({ name, parent, a }) => {
    const bone = Object.assign(new Bone(), { name });
    bone.position.set(...a);
    (mesh.getObjectByName(parent ?? '') ?? mesh).attach(bone);
    return bone;
  });
  mesh.bind(new Skeleton(bones));
  return Object.assign(mesh, { castShadow: true, receiveShadow: true, frustumCulled: false });
}

const SPEED = 3; // m/s, after a second
const STRIDES = 1.4; // a second
const TRACK = 9; // m, the radius of its circle

/** Starts from rest, and runs round a circle. */
export function run(mesh: SkinnedMesh, time: number): void {
  const t = Math.min(time, 1);
  const effort = t * t * (3 - 2 * t);
  const angle = (SPEED * (t ** 3 * (1 - t / 2) + time - t)) / TRACK;
  const stride = 2 * Math.PI * STRIDES * time;
  mesh.position.set(
    TRACK * (1 - Math.cos(angle)),
    0.028 * effort * (Math.sin(2 * stride + 4) - 0.3),
    TRACK * Math.sin(angle),
  );
  mesh.rotation.y = angle;
  for (const [i, bone] of mesh.skeleton.bones.entries()) {
    const [bend, swing, phase] = limbs[i]?.run ?? [0, 0, 0];
    bone.rotation.x = effort * (bend + swing * Math.sin(stride + 2 * Math.PI * phase));
    if (bone.name === 'chest') bone.rotation.y = -0.12 * effort * Math.sin(stride);
  }
}
