import type { World } from 'surefoot';
import { create_follow_camera, create_pose_sync, type FollowCamera, type PoseSync } from 'surefoot/three';
import {
  CanvasTexture,
  DirectionalLight,
  EquirectangularReflectionMapping,
  Fog,
  HemisphereLight,
  type Object3D,
  PerspectiveCamera,
  Scene,
  SRGBColorSpace,
  WebGLRenderer,
} from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { CSS2DRenderer } from 'three/addons/renderers/CSS2DRenderer.js';
import type { Look } from '../../controls/index.js';
import type { RaceData } from '../rules/course.js';
import type { Racer } from '../rules/game.js';
import { decodeName } from '../rules/names.js';
import { Figure } from './figure.js';
import type { Session } from './sessions.js';

/** The sky overhead, and at the horizon. */
const [ZENITH, HAZE] = ['#2f8ff0', '#cfeaff'];
/** Metres to each side of the followed racer that have shadows. */
const SHADOW_REACH = 22;

/** It is part of the scene, so it rolls when the camera does. */
function makeSky(): CanvasTexture<OffscreenCanvas> {
  const pen = new OffscreenCanvas(1, 128).getContext('2d') as OffscreenCanvasRenderingContext2D;
  const gradient = pen.createLinearGradient(0, 44, 0, 63);
  gradient.addColorStop(0, ZENITH);
  gradient.addColorStop(1, HAZE);
  pen.fillStyle = gradient;
  pen.fillRect(0, 0, 1, 128);
  return Object.assign(new CanvasTexture(pen.canvas, EquirectangularReflectionMapping), { colorSpace: SRGBColorSpace });
}

/** Draws a session: the course's own meshes where the world has its bodies, and a figure for each racer. */
export class Stage {
  private readonly renderer: WebGLRenderer;
  private readonly labels: CSS2DRenderer;
  private readonly scene = new Scene();
  private readonly camera = new PerspectiveCamera(60, 1, 0.1, 250);
  private readonly sun = new DirectionalLight('#fff4e0', 2.2);
  private readonly figures = new Map<Racer, Figure>();
  private nodes: Object3D[] = [];
  private poses: PoseSync = create_pose_sync();
  private follow?: { id: number; camera: FollowCamera };

  constructor(canvas: HTMLCanvasElement, labels: HTMLElement) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true });
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.renderer.shadowMap.enabled = true;
    this.labels = new CSS2DRenderer({ element: labels });
    this.sun.castShadow = true;
    this.sun.shadow.mapSize.setScalar(1024);
    this.sun.shadow.normalBias = 0.08;
    this.sun.shadow.bias = -0.0005;
    const reach = { left: -SHADOW_REACH, right: SHADOW_REACH, top: SHADOW_REACH, bottom: -SHADOW_REACH };
    Object.assign(this.sun.shadow.camera, reach);
    this.scene.background = makeSky();
    this.scene.fog = new Fog(HAZE, 50, 230);
    this.scene.add(new HemisphereLight('#ffffff', '#c4d4f4', 1.7), this.sun, this.sun.target);
    this.camera.position.set(17, 9, -8);
    this.camera.lookAt(0, 1, -32);
    addEventListener('resize', () => this.resize());
    this.resize();
  }

  async load(courseFile: Uint8Array): Promise<void> {
    const { scene, parser } = await new GLTFLoader().parseAsync(courseFile.slice().buffer, '');
    this.nodes = await parser.getDependencies('node');
    scene.traverse((object) => Object.assign(object, { castShadow: true, receiveShadow: true }));
    this.scene.add(scene);
  }

  show({ source, course }: Session): void {
    for (const figure of this.figures.values()) figure.clear().removeFromParent();
    this.figures.clear();
    this.follow = undefined;
    this.poses = create_pose_sync(source);
    for (const { id, node } of course.level.bodies)
      if (node !== undefined) this.poses.bind(this.nodes[node], { body: id });
  }

  getYaw(): number {
    return this.follow?.camera.get_yaw() ?? 0;
  }

  update(session: Session, followed: Racer | undefined, look: Look, seconds: number, alpha: number): void {
    const { source, course, ghost } = session;
    const racers = course.world.get_characters();
    for (const [racer, figure] of this.figures) {
      if (racers.includes(racer) || ghost?.get_characters().includes(racer)) continue;
      this.poses.unbind(figure.clear().removeFromParent());
      this.figures.delete(racer);
    }
    for (const racer of racers.filter((each) => !this.figures.has(each))) {
      const figure = new Figure(racer === session.getRacer() ? 'You' : decodeName(racer.data.name), racer.data.lane);
      this.poses.bind(this.add(racer, figure), racer);
    }
    this.poses.update(alpha);
    if (ghost) this.placeGhost(ghost, alpha);
    for (const [racer, figure] of this.figures) figure.animate(racer, seconds);
    for (const { id, node } of course.level.bodies)
      if (node !== undefined) this.nodes[node].visible = course.world.get_body(id) !== undefined;

    if (!followed) return;
    if (this.follow?.id !== followed.id) {
      const camera = create_follow_camera(source, this.camera, followed, { distance: 7, height: 0.6, pitch: -0.35 });
      this.follow = { id: followed.id, camera };
    }
    this.follow.camera.turn(look.yaw, look.pitch);
    this.follow.camera.update(seconds, alpha);
    this.sun.target.position.copy(followed.get_position());
  }

  render(): void {
    this.sun.position.set(9, 30, 16).add(this.sun.target.position);
    this.renderer.render(this.scene, this.camera);
    this.labels.render(this.scene, this.camera);
  }

  private add(racer: Racer, figure: Figure): Figure {
    this.figures.set(racer, figure);
    this.scene.add(figure);
    return figure;
  }

  private placeGhost(world: World<RaceData>, alpha: number): void {
    for (const racer of world.get_characters()) {
      const figure = this.figures.get(racer) ?? this.add(racer, new Figure('Best run'));
      const { position, rotation } = racer.get_render_pose(alpha);
      figure.position.copy(position);
      figure.quaternion.set(rotation.x, rotation.y, rotation.z, rotation.w);
    }
  }

  private resize(): void {
    this.renderer.setSize(innerWidth, innerHeight);
    this.labels.setSize(innerWidth, innerHeight);
    this.camera.aspect = innerWidth / innerHeight;
    this.camera.fov = this.camera.aspect < 1 ? 80 : 60;
    this.camera.updateProjectionMatrix();
  }
}
