/* Reads a user's file. */
import { LoadingManager, type AnimationClip, type Mesh, type Object3D } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { messageOf } from './dom.js';

export interface Model {
  name: string;
  root: Object3D;
  clips: AnimationClip[];
  hasMaterials: boolean;
}

export function meshesOf(root: Object3D): Mesh[] {
  const meshes: Mesh[] = [];
  root.traverse((object) => 'isMesh' in object && meshes.push(object as Mesh));
  return meshes;
}

/** three.js rewrites a glTF's names for its animation paths, and keeps the first beside them. */
export const nameOf = (mesh: Mesh, index: number) =>
  ((mesh.userData.name as string | undefined) ?? mesh.name) || `part ${index + 1}`;

function readObj(text: string): Object3D {
  const lines = text
    .split(/\r\n?|\n/)
    .map((line) => line.replace(/^(\s*[vf][tn]?\s[^#]*)#.*/, '$1').trim());
  // The loader reads "0,5" as 0.
  const bad = lines.findIndex(
    (line) =>
      /^v\s/.test(line) &&
      !line
        .split(/\s+/)
        .slice(1)
        .every((word) => word === '\\' || Number.isFinite(Number(word))),
  );
  if (bad >= 0) throw new Error(`line ${bad + 1} has a coordinate that is not a number.`);
  // One loose edge or point would have it take a whole object for lines.
  return new OBJLoader().parse(lines.filter((line) => !/^[lp]\s/.test(line)).join('\n'));
}

async function readGlb(bytes: ArrayBuffer) {
  const header = new DataView(bytes);
  if (bytes.byteLength < 12 || header.getUint32(0) !== 0x676c5446)
    throw new Error('it does not start as a GLB does.');
  if (header.getUint32(8, true) > bytes.byteLength) throw new Error('it is cut short.');
  const manager = new LoadingManager().setURLModifier((url) => {
    if (!/^(blob|data):/.test(url))
      throw new Error(`it needs another file, ${url}. Export it with everything embedded.`);
    return url;
  });
  try {
    return await new GLTFLoader(manager).setMeshoptDecoder(MeshoptDecoder).parseAsync(bytes, '');
  } catch (error) {
    if (/DRACOLoader|KTX2Loader/.test(messageOf(error)))
      throw new Error('it uses Draco or KTX2. Export it without that compression.');
    throw error;
  }
}

export async function readModel(file: File): Promise<Model> {
  const { name } = file;
  let model: Model;
  if (/\.obj$/i.test(name)) {
    model = { name, root: readObj(await file.text()), clips: [], hasMaterials: false };
  } else if (/\.glb$/i.test(name)) {
    const {
      scenes,
      scene = scenes[0],
      animations,
    } = (await readGlb(await file.arrayBuffer())) as {
      scenes: Object3D[];
      scene?: Object3D;
      animations: AnimationClip[];
    };
    if (!scene) throw new Error('it has no scene.');
    model = { name, root: scene, clips: animations, hasMaterials: true };
  } else {
    throw new Error('only .obj and .glb files can be opened.');
  }
  const meshes = meshesOf(model.root);
  if (!meshes.length)
    throw new Error(
      model.hasMaterials ? 'it has no triangles.' : 'it has no faces, or is not UTF-8 text.',
    );
  for (const [i, mesh] of meshes.entries())
    if (!mesh.geometry.attributes.position?.array.every(Number.isFinite))
      throw new Error(`${nameOf(mesh, i)} has a vertex that is missing or not finite.`);
  return model;
}
