import type { Transform } from '../generated/abi.js';

/** A transform with no translation or rotation where it gives none. */
export function whole(transform: Partial<Transform> = {}): Transform {
  return { translation: [0, 0, 0], rotation: [0, 0, 0, 1], ...transform };
}
