/* One run of a scene: its world, its meshes, and what the page needs to know of them. */
import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  CapsuleGeometry,
  Group,
  Mesh,
  Object3D,
  SphereGeometry,
  Texture,
  Vector3,
  type Material,
  type Vector3Tuple,
} from 'three';
import { grid, type BodyOptions, type GridOptions, type Quality } from 'twill-physics';
import type { BodyLink, ClothLink, ClothOptions, Physics } from 'twill-physics/three';
import { messageOf } from './dom.js';
import type { Framing } from './view.js';

export interface Choices {
  fabric: string;
  quality: Quality;
}

export interface SceneDef {
  id: string;
  /** On its button. */
  name: string;
  title: string;
  blurb: string;
  framing: Framing;
  dimensions?: number;
  /** Its first fabric. Without one, the fabric cannot be chosen. */
  fabric?: string;
  /** m/s */
  wind?: number;
  build(stage: Stage, choices: Choices): void;
}

export class Stage {
  readonly root = new Group();
  readonly cloths: ClothLink[] = [];
  readonly bodies: BodyLink[] = [];
  readonly labels: { text: string; at: Vector3 }[] = [];
  /** Controls that only this scene has. */
  readonly extras: HTMLElement[] = [];
  /** Lines for the health panel. */
  readonly notes: string[] = [];
  /** s */
  time = 0;
  /** Called before each step, with `time` at the step's end. */
  animate?: (dt: number) => void;
  /** What the camera keeps over. */
  focus?: Vector3;
  /** Asks for a new picture. */
  redraw = (): void => undefined;
  readonly #making: Promise<unknown>[] = [];

  constructor(readonly physics: Physics) {}

  /** Waits for all that the scene made, and rejects if any of it was refused. */
  async ready(): Promise<void> {
    await Promise.all(this.#making);
  }

  wait(work: Promise<unknown>, name = ''): void {
    const named = work.catch((error: unknown) => {
      throw new Error(`${name && `${name}: `}${messageOf(error)}`);
    });
    named.catch(() => undefined); // `ready` reports it, unless building has failed already
    this.#making.push(named);
  }

  track<T extends { ready: Promise<unknown>; object?: Object3D }>(link: T, list?: T[]): T {
    this.wait(link.ready, link.object?.name);
    list?.push(link);
    return link;
  }

  mesh(geometry: BufferGeometry, material: Material, at: Vector3Tuple = [0, 0, 0]): Mesh {
    const mesh = new Mesh(geometry, material);
    mesh.castShadow = mesh.receiveShadow = true;
    mesh.position.set(...at);
    this.root.add(mesh);
    return mesh;
  }

  box(size: Vector3Tuple, material: Material, at: Vector3Tuple): Mesh {
    return this.mesh(new BoxGeometry(...size), material, at);
  }

  ball(radius: number, material: Material, at: Vector3Tuple): Mesh {
    return this.mesh(new SphereGeometry(radius, 32, 20), material, at);
  }

  rod(from: Vector3Tuple, to: Vector3Tuple, radius: number, material: Material): Mesh {
    const along = new Vector3(...to).sub(new Vector3(...from));
    const mesh = this.mesh(new CapsuleGeometry(radius, along.length(), 6, 16), material, from);
    mesh.position.addScaledVector(along, 0.5);
    mesh.quaternion.setFromUnitVectors(new Vector3(0, 1, 0), along.normalize());
    return mesh;
  }

  floor(friction = 0.6): void {
    this.track(this.physics.collider(new Object3D(), { shape: 'plane', friction }));
  }

  solid(mesh: Mesh, friction = 0.5): Mesh {
    this.track(this.physics.collider(mesh, { friction }));
    return mesh;
  }

  cloth(mesh: Mesh, options: ClothOptions): ClothLink {
    return this.track(this.physics.cloth(mesh, options), this.cloths);
  }

  body(mesh: Mesh, options: Partial<BodyOptions> = {}): BodyLink {
    return this.track(this.physics.body(mesh, options), this.bodies);
  }

  free(): void {
    this.physics.free();
    this.root.traverse((object) => {
      const { geometry, material = [] } = object as Partial<Mesh>;
      geometry?.dispose();
      for (const each of [material].flat()) {
        for (const value of Object.values(each)) if (value instanceof Texture) value.dispose();
        each.dispose();
      }
    });
  }
}

/** A sheet whose point at (u, v), each from 0 to 1, is given by `at`. */
export function sheet(
  counts: Pick<GridOptions, 'columns' | 'rows'>,
  at: (u: number, v: number) => Vector3Tuple,
): BufferGeometry {
  const { columns, rows } = counts;
  const uvs = Array.from({ length: columns * rows }, (_, i): [number, number] => [
    (i % columns) / (columns - 1),
    Math.floor(i / columns) / (rows - 1),
  ]);
  const geometry = new BufferGeometry()
    .setIndex(new BufferAttribute(grid(counts).triangles, 1))
    .setAttribute(
      'position',
      new BufferAttribute(Float32Array.from(uvs.flatMap((uv) => at(...uv))), 3),
    )
    .setAttribute('uv', new BufferAttribute(Float32Array.from(uvs.flat()), 2));
  geometry.computeVertexNormals();
  return geometry;
}
