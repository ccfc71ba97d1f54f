import { Group, Mesh, MeshBasicMaterial, SphereGeometry, Vector3 } from 'three';
import type { ClothLink } from 'twill-physics/three';

export interface Pin {
  /** The cloth's place among the scene's meshes, which a restart does not change. */
  key: number;
  vertex: number;
}

const placeOf = ({ object }: ClothLink, vertex: number) =>
  object.localToWorld(object.getVertexPosition(vertex, new Vector3()));

/** The pins that the user has put in, and their markers. They outlast a restart of the scene. */
export class Pins {
  readonly markers = new Group();
  #pins: Pin[] = [];
  #cloths = new Map<number, ClothLink>();
  #size = 0.01;
  readonly #marker = new Mesh(
    new SphereGeometry(1, 12, 8),
    new MeshBasicMaterial({ color: 'white' }),
  );

  get count(): number {
    return this.markers.children.length;
  }

  clear(): void {
    this.#pins = [];
  }

  /** Puts the pins into a new run of the scene. A marker's radius is `size`. */
  async apply(cloths: ClothLink[], size: number): Promise<void> {
    this.#cloths = new Map(
      cloths.map((cloth, i) => [(cloth.object.userData.part as number | undefined) ?? i, cloth]),
    );
    this.#size = size;
    await Promise.all(this.#live().map(({ cloth, vertex }) => cloth.call('pin', [vertex])));
  }

  /** Takes out the pin that is at `point`, or else pins `vertex`. */
  async toggle(cloth: ClothLink, vertex: number, point: Vector3): Promise<void> {
    const isHere = (place: Vector3) =>
      place.distanceTo(point) < 1.5 * this.#size || place.equals(placeOf(cloth, vertex));
    const old = this.#live().find(
      (each) => each.cloth === cloth && isHere(placeOf(cloth, each.vertex)),
    );
    const [key = 0] = [...this.#cloths].find(([, each]) => each === cloth) ?? [];
    this.#pins = old
      ? this.#pins.filter((pin) => pin !== old.pin)
      : [...this.#pins, { key, vertex }];
    await cloth.call(old ? 'unpin' : 'pin', [old?.vertex ?? vertex]);
  }

  draw(): void {
    this.markers.clear();
    for (const { cloth, vertex } of this.#live()) {
      const marker = this.#marker.clone();
      marker.position.copy(placeOf(cloth, vertex));
      marker.scale.setScalar(this.#size);
      this.markers.add(marker);
    }
  }

  #live() {
    return this.#pins.flatMap((pin) => {
      const cloth = this.#cloths.get(pin.key);
      return cloth ? [{ pin, cloth, vertex: pin.vertex }] : [];
    });
  }
}
