/* A scene made of a user's file. */
import {
  AnimationMixer,
  Box3,
  DoubleSide,
  Group,
  Vector3,
  type Mesh,
  type Object3D,
  type SkinnedMesh,
} from 'three';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { complain, menu } from '../dom.js';
import { colour, painted, woven } from '../looks.js';
import { meshesOf, nameOf, type Model } from '../model.js';
import type { Choices, SceneDef, Stage } from '../stage.js';
import type { Framing } from '../view.js';

const ROLES = ['solid', 'cloth', 'hung cloth', 'rigid body', 'hidden', 'worn cloth'] as const;
type Role = (typeof ROLES)[number];

interface Setup {
  roles: Role[];
  zUp: boolean;
  /** An index among the clips, or -1. */
  clip: number;
}

const FITTED = 1.6; // m: the size given to a model that is plainly not in metres
const isSkinned = (mesh: Mesh): mesh is SkinnedMesh => 'isSkinnedMesh' in mesh;

function boundsOf(object: Object3D): Box3 {
  object.updateMatrixWorld(true);
  return new Box3().setFromObject(object, true);
}

/** A copy of the model over the origin. A lone mesh starts in the air, so that it can fall. */
function placed(model: Model, zUp: boolean) {
  const holder = new Group().add(clone(model.root));
  if (zUp) holder.rotation.x = -Math.PI / 2;
  const given = Math.max(...boundsOf(holder).getSize(new Vector3()).toArray());
  if (!(given > 0)) throw new Error('all its vertices are at one point.');
  const size = given < 0.2 || given > 3 ? FITTED : given;
  holder.scale.setScalar(size / given);
  const bounds = boundsOf(holder);
  const { x, z } = bounds.getCenter(new Vector3());
  holder.position.set(
    -x,
    (meshesOf(holder).length === 1 && !model.clips.length ? size / 2 : 0.005) - bounds.min.y,
    -z,
  );
  const top = boundsOf(holder).max.y;
  return {
    holder,
    scale: size / given,
    framing: {
      target: [0, top / 2, 0],
      from: [0.4, 0.45, 1],
      radius: 0.72 * Math.max(size, top),
    } satisfies Framing,
  };
}

function addPart(
  stage: Stage,
  mesh: Mesh,
  role: Role,
  character: SkinnedMesh | undefined,
  choices: Choices,
): void {
  const options = { ...choices, selfContact: true, contact: 'quick' } as const;
  const { min, max } = boundsOf(mesh);
  if (role === 'hidden') mesh.layers.disableAll();
  else if (role === 'solid') stage.solid(mesh);
  else if (role === 'rigid body') stage.body(mesh);
  else if (role === 'worn cloth' && character)
    stage.track(stage.physics.wear(character, mesh, options), stage.cloths);
  else
    stage.cloth(mesh, {
      ...options,
      pins: ({ y }) => role === 'hung cloth' && y >= max.y - (max.y - min.y) / 30,
    });
}

/** `open` starts the scene again when its setup changes. */
export function ownScene(model: Model, open: (def: SceneDef) => Promise<void>): SceneDef {
  const id = `file-${model.root.uuid}`;
  const meshes = meshesOf(model.root);
  const framings = [false, true].map((zUp) => placed(model, zUp).framing);

  function controls(setup: Setup): HTMLElement[] {
    const option = (
      name: string,
      texts: string[],
      chosen: number,
      change: (index: number) => Partial<Setup>,
    ) => {
      const control = menu(name, texts, chosen, (index) => {
        open(sceneOf({ ...setup, ...change(index) })).catch((error: unknown) => {
          Object.assign(control.querySelector('select') ?? {}, { selectedIndex: chosen });
          complain(error);
        });
      });
      return control;
    };
    // A skinned part follows its bones, so it is never free cloth or a body.
    const rolesOf = (mesh: Mesh): Role[] =>
      isSkinned(mesh)
        ? ['solid', 'worn cloth', 'hidden']
        : ROLES.filter((role) => role !== 'worn cloth' || meshes.some(isSkinned));
    const clips = ['none', ...model.clips.map((clip) => clip.name)];
    return [
      option('Up is', ['y', 'z'], +setup.zUp, (index) => ({ zUp: index === 1 })),
      ...(model.clips.length
        ? [option('Animation', clips, setup.clip + 1, (index) => ({ clip: index - 1 }))]
        : []),
      ...meshes.map((mesh, i) => {
        const roles = rolesOf(mesh);
        return option(
          nameOf(mesh, i),
          roles,
          roles.indexOf(setup.roles[i] ?? 'solid'),
          (index) => ({ roles: setup.roles.with(i, roles[index] ?? 'solid') }),
        );
      }),
    ];
  }

  function build(stage: Stage, choices: Choices, setup: Setup): void {
    const { holder, scale } = placed(model, setup.zUp);
    stage.root.add(holder);
    stage.floor();
    const parts = meshesOf(holder);
    const character = parts.filter(isSkinned).sort((a, b) => sizeOf(b) - sizeOf(a))[0];
    for (const [i, mesh] of parts.entries()) {
      const role = setup.roles[i] ?? 'solid';
      if (!model.hasMaterials)
        mesh.material = role === 'solid' ? painted('#cfc8bb') : woven({ base: colour(i) });
      for (const material of [mesh.material].flat()) material.side = DoubleSide;
      Object.assign(mesh, { castShadow: true, receiveShadow: true, frustumCulled: false });
      // Animations find their nodes by name, so the file's own comes back only for a moment.
      const { name } = mesh;
      mesh.name = nameOf(mesh, i);
      addPart(stage, mesh, role, character, choices);
      mesh.name = name;
      const cloth = stage.cloths.at(-1);
      if (cloth && role.includes('cloth'))
        Object.assign(cloth.object.userData, { part: i, name: nameOf(mesh, i) });
    }
    if (scale !== 1)
      stage.notes.push(`The file was scaled by ${scale.toPrecision(3)}, to be ${FITTED} m across.`);
    const clip = model.clips[setup.clip];
    if (clip) {
      const mixer = new AnimationMixer(holder);
      mixer.clipAction(clip).fadeIn(0.6).play();
      stage.animate = (dt) => mixer.update(dt);
    }
    stage.extras.push(...controls(setup));
  }

  function sceneOf(setup: Setup): SceneDef {
    return {
      id,
      name: model.name,
      title: model.name,
      blurb: 'Choose what each part is. Click cloth to pin it, and then press Play.',
      fabric: 'cotton',
      framing: framings[+setup.zUp] as Framing,
      build: (stage, choices) => build(stage, choices, setup),
    };
  }

  return sceneOf({
    roles: meshes.map((mesh) => (meshes.length === 1 && !isSkinned(mesh) ? 'cloth' : 'solid')),
    zUp: false,
    clip: -1,
  });
}

const sizeOf = (mesh: Mesh) => boundsOf(mesh).getSize(new Vector3()).length();
