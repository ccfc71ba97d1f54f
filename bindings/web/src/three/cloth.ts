import { Vector3, type BufferGeometry, type Mesh } from 'three';
import type { FabricOptions } from '../engine/fabric.js';
import type { Numbers } from '../engine/layout.js';
import type { PatternOptions } from '../engine/pattern.js';
import type { ClothSettings } from '../generated/abi.js';
import {
  attributesFor,
  floatsOf,
  positionsOf,
  refresh,
  showVertices,
  trianglesOf,
} from './geometry.js';
import type { Tie } from './link.js';

/** A list of vertices, or a test of where each one starts in the world. */
export type Selection = Numbers | ((point: Vector3, vertex: number) => boolean);

export interface ClothOptions extends Partial<ClothSettings> {
  fabric?: FabricOptions;
  pins?: Selection;
  /** Anything else for the pattern, such as stitches or grain. */
  pattern?: Partial<PatternOptions>;
}

export function pointsOf(positions: Float32Array): Vector3[] {
  return Array.from({ length: positions.length / 3 }, (_, i) =>
    new Vector3().fromArray(positions, 3 * i),
  );
}

export function select(
  selection: Selection | undefined,
  positions: Float32Array,
): Numbers | undefined {
  if (typeof selection !== 'function') return selection;
  return pointsOf(positions).flatMap((point, i) => (selection(point, i) ? [i] : []));
}

function cornerUvs(geometry: BufferGeometry, triangles: Uint32Array): Float32Array | undefined {
  if (!geometry.hasAttribute('uv')) return undefined;
  const uvs = floatsOf(geometry, 'uv');
  return Float32Array.from(
    { length: 2 * triangles.length },
    (_, i) => uvs[2 * (triangles[i >> 1] ?? 0) + (i % 2)] ?? 0,
  );
}

/** Cloth in the shape that `source` has now, which is drawn by `shown`. */
export function clothTie(source: Mesh, shown: Mesh, options: ClothOptions): Tie {
  const { fabric, pins, pattern, ...settings } = options;
  refresh(source);
  const positions = positionsOf(source, source.matrixWorld);
  const triangles = trianglesOf(source.geometry);
  const mesh = {
    positions,
    triangles,
    fabric,
    uvs: cornerUvs(source.geometry, triangles),
    ...pattern,
  };
  const params = { mesh, settings, pins: select(pins, positions) };
  return {
    add: (id) => ({ cmd: 'addCloth', params: { id, ...params } }),
    enter() {
      // Other meshes may share the geometry, so the cloth is drawn with a copy.
      const local = positionsOf(source, source.matrix.clone().identity());
      const geometry = source.geometry.clone();
      geometry.morphAttributes = {};
      geometry.deleteAttribute('position').deleteAttribute('normal').deleteAttribute('tangent');
      attributesFor(geometry, local.length / 3)[0].set(local);
      geometry.computeVertexNormals();
      shown.geometry = geometry;
      shown.morphTargetInfluences = undefined;
    },
    showCloth(report) {
      showVertices(shown, report, 0, report.count);
    },
  };
}
