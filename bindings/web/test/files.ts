/* Files as users bring them. */
import {
  Bone,
  BufferAttribute,
  CylinderGeometry,
  Group,
  MeshStandardMaterial,
  Skeleton,
  SkinnedMesh,
} from 'three';
import { GLTFExporter } from 'three/addons/exporters/GLTFExporter.js';

/** The exporter reads its own Blob with this, which Node lacks. */
class FileReader {
  result?: ArrayBuffer;
  onloadend?: () => void;
  readAsArrayBuffer(blob: Blob): void {
    void blob.arrayBuffer().then((bytes) => {
      this.result = bytes;
      this.onloadend?.();
    });
  }
}
Object.assign(globalThis, { FileReader });

/** A post 1 m tall and a skirt round its top, both skinned to the bone `hips`. It is modelled in
 * centimetres under a scaled node, as many exports are. */
export async function characterGlb(skirtName = 'skirt'): Promise<ArrayBuffer> {
  const [root, hips] = [
    Object.assign(new Bone(), { name: 'root' }),
    Object.assign(new Bone(), { name: 'hips' }),
  ];
  const model = new Group().add(root.add(hips.translateY(100)));
  model.scale.setScalar(0.01);
  model.updateMatrixWorld();
  const skeleton = new Skeleton([root, hips]);
  const shapes = [
    ['body', new CylinderGeometry(10, 10, 100, 12).translate(0, 50, 0)],
    [skirtName, new CylinderGeometry(13, 30, 40, 16, 6, true).translate(0, 75, 0)],
  ] as const;
  for (const [name, geometry] of shapes) {
    const length = 4 * geometry.getAttribute('position').count;
    geometry.setAttribute(
      'skinIndex',
      new BufferAttribute(
        Uint16Array.from({ length }, (_, i) => +(i % 4 === 0)),
        4,
      ),
    );
    geometry.setAttribute(
      'skinWeight',
      new BufferAttribute(
        Float32Array.from({ length }, (_, i) => +(i % 4 === 0)),
        4,
      ),
    );
    const mesh = Object.assign(new SkinnedMesh(geometry, new MeshStandardMaterial()), { name });
    model.add(mesh);
    mesh.bind(skeleton);
  }
  return (await new GLTFExporter().parseAsync(model, { binary: true })) as ArrayBuffer;
}

/** A level square of quads, with a byte-order mark and Windows line ends. */
export function squareObj(name: string, side = 7): string {
  const lines = ['\uFEFF# a square', `o ${name}`];
  for (let i = 0; i < side * side; i++)
    lines.push(`v ${(i % side) / (side - 1)} 0 ${Math.floor(i / side) / (side - 1)}`);
  for (let i = 1; i <= side * (side - 1); i++)
    if (i % side) lines.push(`f ${i} ${i + side} ${i + side + 1} ${i + 1}`);
  return lines.join('\r\n');
}
