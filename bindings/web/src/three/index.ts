export type { ClothOptions, Selection } from './cloth.js';
export type { GarmentOptions } from './garment.js';
export type { Link, Remote } from './link.js';
export { Physics, type ClothLink, type ColliderLink, type PhysicsOptions } from './physics.js';
