export { Body, type BodyOptions, type PartOptions } from './engine/body.js';
export { memoryBytes } from './engine/call.js';
export { Cloth, type ClothHealth, type Leash } from './engine/cloth.js';
export { Collider, type ColliderOptions } from './engine/collider.js';
export {
  fabric,
  fabricFromFast,
  fabricFromKes,
  fabricPresets,
  type FabricOptions,
} from './engine/fabric.js';
export { grid, type GridOptions } from './engine/grid.js';
export { init } from './engine/init.js';
export { Joint, type JointOptions } from './engine/joint.js';
export { TwillError, type Numbers } from './engine/layout.js';
export { Binding, Pattern, type PatternOptions, type RopeOptions } from './engine/pattern.js';
export {
  World,
  type BodyArrays,
  type BodyTouch,
  type ClothContact,
  type ClothHit,
  type StepProfile,
  type WorldOptions,
} from './engine/world.js';
export type {
  BodySettings,
  BodyState,
  ClothSettings,
  Fabric,
  JointSettings,
  JointState,
  Quality,
  Spot,
  Transform,
} from './generated/abi.js';
export { Handler } from './protocol/handler.js';
export type { Command, Params, Ref, Reply, WorldEvent } from './protocol/messages.js';
export { Report, ReportType, type AnyReport } from './protocol/reports.js';
export { Simulation, type Answer, type SimulationOptions } from './protocol/simulation.js';
