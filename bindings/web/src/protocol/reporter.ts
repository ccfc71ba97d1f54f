import { Cloth } from '../engine/cloth.js';
import type { Objects } from './objects.js';
import { Report } from './reports.js';

/** Writes a world's reports. */
export class Reporter {
  /** The buffers that came back with this command. */
  spare: ArrayBuffer[] = [];

  constructor(private readonly objects: Objects) {}

  reports(): Float32Array[] {
    const reports: { data: Float32Array }[] = [];
    for (const [id, object] of this.objects.entries())
      if (object instanceof Cloth) reports.push(this.#cloth(id, object));
    return reports.map((report) => report.data);
  }

  /** Reports come back in the order that they left in, so the first that fits is its own. */
  readonly #take = (length: number): Float32Array => {
    const index = this.spare.findIndex((buffer) => buffer.byteLength >= 4 * length);
    const [buffer = new ArrayBuffer(4 * length)] = index < 0 ? [] : this.spare.splice(index, 1);
    return new Float32Array(buffer, 0, length);
  };

  #cloth(id: number, cloth: Cloth) {
    const report = Report.blank('cloth', { count: cloth.vertexCount, id }, this.#take);
    const vectors = cloth.positions();
    report.fill('position', vectors);
    report.fill('normal', cloth.normals(vectors));
    return report;
  }
}
