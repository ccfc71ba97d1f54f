/* The camera, the lights and the floor. */
import {
  CircleGeometry,
  Color,
  DirectionalLight,
  Fog,
  Group,
  HemisphereLight,
  Mesh,
  MeshLambertMaterial,
  NeutralToneMapping,
  PerspectiveCamera,
  Scene,
  Spherical,
  Vector3,
  WebGLRenderer,
  type Object3D,
  type Vector3Tuple,
} from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { drawn } from './looks.js';

export interface Framing {
  target: Vector3Tuple;
  /** The direction to the camera. */
  from: Vector3Tuple;
  /** m about the target that must be in view. */
  radius: number;
}

const BACKDROP = '#222833';

function floor(): Mesh {
  const map = drawn(
    (context, size) => {
      context.fillStyle = '#59606e';
      context.fillRect(0, 0, size, size);
      context.fillStyle = '#4e5562';
      context.fillRect(4, 4, size - 4, size - 4);
    },
    [160, 160],
  );
  const mesh = new Mesh(
    new CircleGeometry(40, 32).rotateX(-Math.PI / 2),
    new MeshLambertMaterial({ map }),
  );
  mesh.position.y = -0.002;
  mesh.receiveShadow = true;
  return mesh;
}

export class View {
  readonly camera = new PerspectiveCamera(32, 1, 0.05, 100);
  readonly controls: OrbitControls;
  /** Whether the picture is out of date. */
  stale = true;
  readonly #renderer: WebGLRenderer;
  readonly #scene = new Scene();
  readonly #fog = new Fog(BACKDROP);
  readonly #lights = new Group();
  readonly #sun = new DirectionalLight('#fff1dd', 2.8);
  #radius = 1;
  #shown?: Object3D;

  constructor(readonly canvas: HTMLCanvasElement) {
    this.#renderer = new WebGLRenderer({ canvas, antialias: true });
    this.#renderer.toneMapping = NeutralToneMapping;
    this.#renderer.shadowMap.enabled = true;
    this.controls = new OrbitControls(this.camera, canvas);
    Object.assign(this.controls, { maxPolarAngle: 1.55, minDistance: 0.3, maxDistance: 30 });
    this.controls.addEventListener('change', () => (this.stale = true));

    const rim = new DirectionalLight('#9fc0ff', 1.1);
    rim.position.set(3, 2, -3);
    rim.target = this.#sun.target;
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.set(2048, 2048);
    this.#sun.shadow.radius = 3;
    this.#lights.add(this.#sun, this.#sun.target, rim);
    this.#scene.add(new HemisphereLight('#dfe8ff', '#8a7c72', 1.6), this.#lights, floor());
    Object.assign(this.#scene, { background: new Color(BACKDROP), fog: this.#fog });
    this.#resize();
    new ResizeObserver(() => this.#resize()).observe(canvas);
  }

  show(root: Object3D): void {
    this.#shown?.removeFromParent();
    this.#scene.add((this.#shown = root));
    this.stale = true;
  }

  frame({ target, from, radius }: Framing): void {
    this.#radius = radius;
    this.controls.target.set(...target);
    this.#lights.position.set(...target);
    const distance = radius / Math.tan((this.camera.fov * Math.PI) / 360);
    this.camera.position
      .set(...from)
      .setLength(distance)
      .add(this.controls.target);
    this.controls.update();
    const reach = 2.2 * radius;
    // The lights stand round the camera, whichever side it looks from.
    this.#lights.rotation.y = Math.atan2(from[0], from[2]);
    this.#sun.position.set(-2, 4, 2.8).multiplyScalar(radius);
    Object.assign(this.#sun.shadow, { normalBias: 0.008 * radius, bias: -0.0002 });
    Object.assign(this.#sun.shadow.camera, {
      left: -reach,
      right: reach,
      top: reach,
      bottom: -reach,
      near: radius,
      far: 10 * radius,
    });
    this.#sun.shadow.camera.updateProjectionMatrix();
  }

  /** Keeps the view over a point that moves about the floor. */
  follow({ x, z }: Vector3): void {
    const shift = new Vector3(x - this.#lights.position.x, 0, z - this.#lights.position.z);
    for (const point of [this.#lights.position, this.camera.position, this.controls.target])
      point.add(shift);
  }

  orbit(across: number, up: number, zoom: number): void {
    const { position } = this.camera;
    const place = new Spherical().setFromVector3(position.sub(this.controls.target));
    place.set(place.radius * zoom, place.phi - up, place.theta + across).makeSafe();
    position.setFromSpherical(place).add(this.controls.target);
    this.controls.update();
  }

  render(): void {
    const distance = this.controls.getDistance();
    Object.assign(this.#fog, { near: distance + this.#radius, far: distance + 7 * this.#radius });
    this.#renderer.render(this.#scene, this.camera);
    this.stale = false;
  }

  #resize(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.#renderer.setSize(width, height, false);
    this.camera.aspect = width / height;
    this.camera.zoom = Math.min(1, this.camera.aspect / 1.25);
    this.camera.updateProjectionMatrix();
    this.stale = true;
  }
}
