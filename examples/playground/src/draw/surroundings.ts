import {
  BackSide,
  BufferAttribute,
  Color,
  DirectionalLight,
  Fog,
  Group,
  HemisphereLight,
  IcosahedronGeometry,
  InstancedMesh,
  MathUtils,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  Object3D,
  type Scene,
  SphereGeometry,
  Vector3,
} from 'three';

const ZENITH = new Color(0x3f86dd);
const HORIZON = new Color(0xd9ecfb);
const NADIR = new Color(0x86b6ea);
/** Metres. */
export const VIEW_DISTANCE = 900;
/** Metres around the character within which things cast shadows. */
const SHADOW_REACH = 48;
const SHADOW_PIXELS = 2048;
const TO_SUN = new Vector3(-0.45, 0.8, 0.5).normalize();
const CLOUD_COUNT = 26;
const PUFFS_PER_CLOUD = 5;

function makeDome(): Mesh<SphereGeometry, MeshBasicMaterial> {
  const geometry = new SphereGeometry(0.9 * VIEW_DISTANCE, 16, 32);
  const normals = geometry.getAttribute('normal');
  const colors = new BufferAttribute(new Float32Array(3 * normals.count), 3);
  for (let vertex = 0; vertex < normals.count; vertex++) {
    const height = normals.getY(vertex);
    const { r, g, b } = HORIZON.clone().lerp(height > 0 ? ZENITH : NADIR, Math.min(1.5 * Math.abs(height), 1) ** 0.55);
    colors.setXYZ(vertex, r, g, b);
  }
  geometry.setAttribute('color', colors);
  return new Mesh(
    geometry,
    new MeshBasicMaterial({ vertexColors: true, side: BackSide, fog: false, toneMapped: false }),
  );
}

/** Far off and all around, they show which way a ship is turning. */
function makeClouds(): InstancedMesh<IcosahedronGeometry, MeshLambertMaterial> {
  const material = new MeshLambertMaterial({ color: 0x8a8a8a, emissive: 0xd5e0f0, fog: false, toneMapped: false });
  const clouds = new InstancedMesh(new IcosahedronGeometry(1, 3), material, CLOUD_COUNT * PUFFS_PER_CLOUD);
  const puff = new Object3D();
  const random = (low: number, high: number): number => MathUtils.lerp(low, high, MathUtils.seededRandom());
  MathUtils.seededRandom(7);
  for (let cloud = 0; cloud < CLOUD_COUNT; cloud++) {
    const center = new Vector3().setFromCylindricalCoords(
      random(130, 260),
      (2 * Math.PI * cloud) / CLOUD_COUNT,
      random(-70, 25),
    );
    for (let index = 0; index < PUFFS_PER_CLOUD; index++) {
      const side = index - (PUFFS_PER_CLOUD - 1) / 2;
      puff.position
        .set(center.z, 0, -center.x)
        .setLength(7 * side)
        .add(center);
      puff.scale.set(1, 0.6, 1).multiplyScalar(random(8, 12) - 2 * Math.abs(side));
      puff.updateMatrix();
      clouds.setMatrixAt(cloud * PUFFS_PER_CLOUD + index, puff.matrix);
    }
  }
  return clouds;
}

/** Sky and light, for a world with any up axis. */
export class Surroundings {
  private readonly root = new Group();
  private readonly dome = makeDome();
  private readonly clouds = makeClouds();
  private readonly sun = new DirectionalLight(0xfff3df, 2.0);

  constructor(scene: Scene, up: Vector3, hasClouds: boolean) {
    const { root, sun } = this;
    root.quaternion.setFromUnitVectors(new Vector3(0, 1, 0), up);
    root.add(this.dome, this.clouds, sun, sun.target, new HemisphereLight(0xe6f0ff, 0xb9bfd6, 1.7));
    // It casts no shadows, and gives shape to what the sun does not reach.
    const fill = new DirectionalLight(0xffffff, 0.9);
    fill.position.set(0.6, 0.15, 0.35);
    root.add(fill);
    this.clouds.visible = hasClouds;
    sun.castShadow = true;
    sun.shadow.mapSize.setScalar(SHADOW_PIXELS);
    Object.assign(sun.shadow, { normalBias: 0.06, bias: -0.0003, radius: 2, intensity: 0.85 });
    const reach = SHADOW_REACH;
    Object.assign(sun.shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, far: 4 * reach });
    scene.fog = new Fog(HORIZON, 70, 420);
    scene.add(root);
  }

  follow(eye: Vector3): void {
    const { dome, sun } = this;
    this.root.worldToLocal(dome.position.copy(eye));
    // In whole texels of the shadow map, or the edges of shadows would crawl.
    const texel = (2 * SHADOW_REACH) / SHADOW_PIXELS;
    const axes = new Object3D();
    axes.lookAt(TO_SUN);
    const { position } = sun.target;
    position.copy(dome.position).applyQuaternion(axes.quaternion.clone().invert());
    position.divideScalar(texel).round().multiplyScalar(texel).applyQuaternion(axes.quaternion);
    sun.position.copy(position).addScaledVector(TO_SUN, 2 * SHADOW_REACH);
    sun.shadow.camera.up.set(0, 1, 0).applyQuaternion(this.root.quaternion);
  }

  dispose(): void {
    const { dome, clouds, sun } = this;
    for (const each of [dome.geometry, dome.material, clouds.geometry, clouds.material, clouds, sun]) each.dispose();
  }
}
