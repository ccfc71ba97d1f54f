import { Body } from '../engine/body.js';
import { Cloth } from '../engine/cloth.js';
import type { Params, WorldEvent } from './messages.js';
import type { Objects } from './objects.js';
import { Report } from './reports.js';

const DETAIL = 5; // steps in a quarter turn, on a round surface

/** Writes a world's reports and events. */
export class Reporter {
  watching: Required<Params['watch']> = { collisions: false, surfaces: false, slice: 0 };
  /** The buffers that came back with this command. */
  spare: ArrayBuffer[] = [];

  constructor(private readonly objects: Objects) {}

  reports(): Float32Array[] {
    const reports: { data: Float32Array }[] = [this.#bodies()];
    if (this.watching.collisions) reports.push(this.#collisions());
    if (this.watching.surfaces) reports.push(this.#surfaces());
    for (const [id, object] of this.objects.entries())
      if (object instanceof Cloth) reports.push(this.#cloth(id, object));
    return reports.map((report) => report.data);
  }

  /** Of the last step. */
  events(): WorldEvent[] {
    const { objects } = this;
    const broken = objects.world.brokenJoints().map((joint): WorldEvent => ({
      event: 'jointBroke',
      id: objects.idOf(joint),
      time: joint.state().brokenAt,
    }));
    const touches = objects.world.bodyEvents().map((touch): WorldEvent => ({
      event: touch.touch === 'began' ? 'touchBegan' : 'touchEnded',
      a: objects.idOf(touch.body),
      b: objects.idOf(touch.otherBody ?? touch.collider),
      point: touch.position,
      speed: touch.speed,
    }));
    return [...broken, ...touches];
  }

  /** Reports come back in the order that they left in, so the first that fits is its own. */
  readonly #take = (length: number): Float32Array => {
    const index = this.spare.findIndex((buffer) => buffer.byteLength >= 4 * length);
    const [buffer = new ArrayBuffer(4 * length)] = index < 0 ? [] : this.spare.splice(index, 1);
    return new Float32Array(buffer, 0, length);
  };

  #bodies() {
    const { world } = this.objects;
    const { bodies, positions, rotors, velocities, spins } = world.readBodies();
    const report = Report.blank(
      'bodies',
      { count: bodies.length, dimensions: world.dimensions },
      this.#take,
    );
    report.fill(
      'id',
      bodies.map((body) => this.objects.idOf(body)),
    );
    report.fill('position', positions);
    report.fill('rotor', rotors);
    report.fill('velocity', velocities);
    report.fill('spin', spins);
    return report;
  }

  #collisions() {
    const { objects } = this;
    const contacts = objects.world.bodyContacts();
    const report = Report.blank(
      'collisions',
      { count: contacts.length, dimensions: objects.world.dimensions },
      this.#take,
    );
    report.fill(
      'a',
      contacts.map((contact) => objects.idOf(contact.body)),
    );
    report.fill(
      'b',
      contacts.map((contact) => objects.idOf(contact.otherBody ?? contact.collider)),
    );
    report.fill(
      'normal',
      contacts.flatMap((contact) => Array.from(contact.normal)),
    );
    report.fill(
      'point',
      contacts.flatMap((contact) => Array.from(contact.position)),
    );
    report.fill(
      'depth',
      contacts.map((contact) => contact.depth),
    );
    return report;
  }

  #surfaces() {
    const cuts = [...this.objects.entries()].flatMap(([id, object]) =>
      object instanceof Body
        ? [{ id, ...object.triangles({ w: this.watching.slice, detail: DETAIL }) }]
        : [],
    );
    const count = cuts.reduce((sum, { positions }) => sum + positions.length / 3, 0);
    const report = Report.blank('surfaces', { count }, this.#take);
    let first = 0;
    for (const { id, positions, normals } of cuts) {
      const ids = new Float32Array(positions.length / 3).fill(id);
      report.fill('id', ids, first);
      report.fill('position', positions, first);
      report.fill('normal', normals, first);
      first += ids.length;
    }
    return report;
  }

  #cloth(id: number, cloth: Cloth) {
    const report = Report.blank('cloth', { count: cloth.vertexCount, id }, this.#take);
    const vectors = cloth.positions();
    report.fill('position', vectors);
    report.fill('normal', cloth.normals(vectors));
    return report;
  }
}
