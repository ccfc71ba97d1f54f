export { rotorToQuaternion } from './body.js';
export type { ClothOptions, Selection } from './cloth.js';
export type { GarmentOptions } from './garment.js';
export type { Link, Remote } from './link.js';
export {
  Physics,
  type BodyLink,
  type ClothLink,
  type ColliderLink,
  type JointLink,
  type PhysicsOptions,
} from './physics.js';
export type { RopeMeshOptions } from './rope.js';
