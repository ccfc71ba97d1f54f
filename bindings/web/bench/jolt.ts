/* JoltPhysics.js. Only its threaded build has SIMD, so that one is used, with no threads. */
import load from 'jolt-physics/wasm-multithread';
import { FRICTION, springs, THICKNESS, type Engine, type GarmentRun, type Run } from './engine.js';
import { STEP, type Garment, type Pile } from './scenes.js';

const Jolt = await load();
const [STILL, MOVING] = [0, 1];

type Shape = InstanceType<typeof Jolt.Shape>;
const place = ([x = 0, y = 0, z = 0]: number[]) => new Jolt.RVec3(x, y, z);
const xyz = (v: { GetX(): number; GetY(): number; GetZ(): number }) => [
  v.GetX(),
  v.GetY(),
  v.GetZ(),
];

function newWorld() {
  const pairs = new Jolt.ObjectLayerPairFilterTable(2);
  const trees = new Jolt.BroadPhaseLayerInterfaceTable(2, 2);
  for (const layer of [STILL, MOVING]) {
    pairs.EnableCollision(layer, MOVING);
    trees.MapObjectToBroadPhaseLayer(layer, new Jolt.BroadPhaseLayer(layer));
  }
  const jolt = new Jolt.JoltInterface(
    Object.assign(new Jolt.JoltSettings(), {
      mMaxWorkerThreads: 0,
      mObjectLayerPairFilter: pairs,
      mBroadPhaseLayerInterface: trees,
      mObjectVsBroadPhaseLayerFilter: new Jolt.ObjectVsBroadPhaseLayerFilterTable(
        trees,
        2,
        pairs,
        2,
      ),
    }),
  );
  const system = jolt.GetPhysicsSystem();
  const bodies = system.GetBodyInterfaceNoLock();
  function add(shape: Shape, position: number[], motion: number) {
    const settings = new Jolt.BodyCreationSettings(
      shape,
      place(position),
      new Jolt.Quat(0, 0, 0, 1),
      motion,
      motion === Jolt.EMotionType_Dynamic ? MOVING : STILL,
    );
    const body = bodies.CreateBody(
      Object.assign(settings, {
        mAllowSleeping: false,
        mFriction: FRICTION,
        mLinearDamping: 0,
        mAngularDamping: 0,
      }),
    );
    bodies.AddBody(body.GetID(), Jolt.EActivation_Activate);
    return body;
  }
  return { jolt, system, bodies, add, free: () => Jolt.destroy(jolt) };
}

function sharedSettings(scene: Garment, substeps: number, softness: number) {
  const { masses, meanMass, edges, wings, bendStiffness } = springs(scene);
  const shared = new Jolt.SoftBodySharedSettings();
  const vertex = new Jolt.SoftBodySharedSettingsVertex();
  masses.forEach((mass, i) => {
    const [x = 0, y = 0, z = 0] = scene.positions.subarray(3 * i);
    shared.mVertices.push_back(
      Object.assign(vertex, {
        mPosition: new Jolt.Float3(x, y, z),
        mInvMass: scene.pins.includes(i) ? 0 : 1 / mass,
      }),
    );
  });
  function addEdges(): void {
    shared.mEdgeConstraints.clear();
    const stretch = ((softness * 2) / meanMass) * (STEP / substeps) ** 2;
    for (const [pairs, compliance] of [
      [wings, 1 / bendStiffness],
      [edges, stretch],
    ] as const)
      for (const pair of pairs) {
        const edge = new Jolt.SoftBodySharedSettingsEdge(...pair, compliance);
        shared.mEdgeConstraints.push_back(edge);
        Jolt.destroy(edge);
      }
    shared.CalculateEdgeLengths();
  }
  addEdges();
  shared.Optimize();
  addEdges(); // Optimize chains edges that wait on each other. Colour order is faster on one thread.
  return shared;
}

function garment(scene: Garment, substeps: number, softness: number): GarmentRun {
  const { jolt, bodies, add, free } = newWorld();
  const settings = new Jolt.SoftBodyCreationSettings(
    sharedSettings(scene, substeps, softness),
    place([]),
    new Jolt.Quat(0, 0, 0, 1),
    MOVING,
  );
  const cloth = bodies.CreateSoftBody(
    Object.assign(settings, {
      mNumIterations: substeps,
      mLinearDamping: 0,
      mFriction: FRICTION,
      mVertexRadius: THICKNESS / 2,
      mUpdatePosition: false,
      mAllowSleeping: false,
    }),
  );
  bodies.AddBody(cloth.GetID(), Jolt.EActivation_Activate);
  const motion = Jolt.castObject(cloth.GetMotionProperties(), Jolt.SoftBodyMotionProperties);
  const legs = scene.start.legs.map(({ translation }) =>
    add(
      new Jolt.CapsuleShape(scene.leg.halfLength, scene.leg.radius),
      translation,
      Jolt.EMotionType_Kinematic,
    ),
  );
  return {
    move(pose) {
      for (const [i, pin] of scene.pins.entries()) {
        const vertex = motion.GetVertex(pin);
        const [x = 0, y = 0, z = 0] = xyz(vertex.mPosition).map(
          (at, axis) => ((pose.pins[3 * i + axis] ?? 0) - at) / STEP,
        );
        vertex.mVelocity.Set(x, y, z);
      }
      for (const [i, { translation, rotation }] of pose.legs.entries())
        legs[i]?.MoveKinematic(place(translation), new Jolt.Quat(...rotation), STEP);
    },
    step: () => jolt.Step(STEP, 1),
    positions: () =>
      Array.from({ length: scene.positions.length / 3 }, (_, i) =>
        xyz(motion.GetVertex(i).mPosition),
      ).flat(),
    free,
  };
}

function pile(
  { halfSize: [x = 0, y = 0, z = 0], boxes }: Pile,
  iterations: number,
  slop: number,
): Run {
  const { jolt, system, add, free } = newWorld();
  system.SetPhysicsSettings(
    Object.assign(system.GetPhysicsSettings(), {
      mNumVelocitySteps: iterations + 1,
      mPenetrationSlop: slop,
    }),
  );
  add(new Jolt.BoxShape(new Jolt.Vec3(100, 1, 100)), [0, -1, 0], Jolt.EMotionType_Static);
  const shape = new Jolt.BoxShape(new Jolt.Vec3(x, y, z));
  const made = boxes.map(({ position }) => add(shape, position, Jolt.EMotionType_Dynamic));
  system.OptimizeBroadPhase();
  return {
    step: () => jolt.Step(STEP, 1),
    positions: () => made.flatMap((body) => xyz(body.GetPosition())),
    free,
  };
}

export const jolt: Engine = {
  name: 'JoltPhysics.js',
  // A little compliance can steady it.
  garment: [0, 0.1].map((softness) => ({
    name: (substeps) => `${substeps} substeps${softness ? ', a little soft' : ''}`,
    start: (scene, substeps) => garment(scene, substeps, softness),
  })),
  pile: [0.02, 0.001].map((slop) => ({
    name: (iterations) => `${iterations + 1} iterations, slop ${1000 * slop} mm`,
    start: (scene, iterations) => pile(scene, iterations, slop),
  })),
};
