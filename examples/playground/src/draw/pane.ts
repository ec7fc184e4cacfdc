import type { Body, Character, RenderPose } from 'surefoot';
import {
  create_debug_view,
  create_follow_camera,
  create_world_view,
  type DebugView,
  type FollowCamera,
  type WorldView,
} from 'surefoot/three';
import { MathUtils, PerspectiveCamera, Quaternion, Scene, Vector3 } from 'three';
import type { Look } from '../../../controls/index.js';
import { isCourse, pieceWithId, TICK_RATE } from '../course/bodies.js';
import { nearestStation } from '../course/stations.js';
import type { Seat } from '../modes/mode.js';
import { Alerts } from '../ui/alerts.js';
import { Readout } from '../ui/readout.js';
import { Avatar } from './avatar.js';
import { Cutaway } from './cutaway.js';
import { Ropes } from './ropes.js';
import { Signs } from './signs.js';
import { Skins } from './skins.js';
import { Surroundings, VIEW_DISTANCE } from './surroundings.js';

const FIELD_OF_VIEW = 58;
const FULL_ASPECT = 4 / 3;
const LEAST_ZOOM = 0.7;
const NEAR = 0.1;
/** Radians. On a ship or a planet it looks down more, as there is little ground ahead. */
const PITCH = { onDeck: -0.2, inFrame: -0.65 };
/** Metres of the camera's boom. */
const DISTANCE = { least: 2, start: 8, most: 45 };
/** Metres. A camera this near would be looking at the inside of the avatar. */
const TOO_NEAR = 1.5;

export interface DebugSwitches {
  shapes: boolean;
  contacts: boolean;
  velocities: boolean;
}

function viewIn(frame: number | undefined): { yaw: number; pitch: number } {
  return { yaw: 0, pitch: frame === undefined ? PITCH.onDeck : PITCH.inFrame };
}

/** One seat's scene, camera and readout. */
export class Pane {
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera(FIELD_OF_VIEW, 1, NEAR, VIEW_DISTANCE);
  readonly isCourse: boolean;
  private readonly seat: Seat;
  private readonly cutaway = new Cutaway();
  private readonly ropes = new Ropes();
  private readonly skins: Skins;
  private readonly view: WorldView;
  private readonly debug: DebugView;
  private readonly surroundings: Surroundings;
  private readonly signs: Signs | undefined;
  private readonly readout: Readout;
  private readonly alerts: Alerts;
  private follower: { character: Character; camera: FollowCamera; frame: number | undefined } | undefined;
  private distance = DISTANCE.start;

  constructor(seat: Seat) {
    this.seat = seat;
    this.isCourse = isCourse(seat.world);
    this.skins = new Skins(this.isCourse, this.cutaway.planes);
    this.view = create_world_view(seat.client ?? seat.world, {
      make_body: (look) => this.skins.dress(look),
      make_character: (look) => new Avatar(look, seat.world.up === 'y'),
    });
    // It shows where things are, and so how far a correction has yet to fade.
    this.debug = create_debug_view(seat.world);
    const { up } = this.view.object;
    this.surroundings = new Surroundings(this.scene, up, this.isCourse);
    this.signs = this.isCourse ? new Signs() : undefined;
    this.scene.add(this.view.object, this.debug.object, this.ropes, ...(this.signs ? [this.signs] : []));
    // The view while there is nobody to follow.
    this.camera.up.copy(up);
    this.camera.position.setScalar(DISTANCE.most / 2);
    this.camera.lookAt(0, 0, 0);

    const nameOf = (id: number): string => (this.isCourse ? pieceWithId(id)?.name : seat.nameOf?.(id)) ?? `body ${id}`;
    this.readout = new Readout(seat, nameOf);
    this.alerts = new Alerts(seat, nameOf, this.readout.alert);
  }

  get yaw(): number {
    return this.follow()?.get_yaw() ?? 0;
  }

  /** Where on the course its character is. */
  get station(): number | undefined {
    const { character } = this.seat;
    if (!this.isCourse || !character) return undefined;
    return nearestStation(character.get_position(), pieceWithId(character.get_reference_frame()?.id ?? 0)?.name);
  }

  getBounds(): DOMRect {
    return this.readout.section.getBoundingClientRect();
  }

  look({ yaw, pitch, zoom }: Look): void {
    this.distance = MathUtils.clamp(this.distance * zoom, DISTANCE.least, DISTANCE.most);
    this.follow()?.turn(yaw, pitch);
    this.follow()?.configure({ distance: this.distance });
  }

  /** Every station lies ahead of its visitor's spot. */
  faceAhead(): void {
    this.follow()?.configure(viewIn(this.follower?.frame));
  }

  /** A narrow pane sees more above and below, so as not to lose what is to either side. */
  setAspect(aspect: number): void {
    const { camera } = this;
    camera.aspect = aspect;
    camera.zoom = MathUtils.clamp(aspect / FULL_ASPECT, LEAST_ZOOM, 1);
    camera.updateProjectionMatrix();
  }

  update(seconds: number, switches: DebugSwitches, beltSpeed: number): void {
    const { seat, debug, camera } = this;
    this.view.update(seat.alpha);
    this.ropes.update(seat.world, (body) => this.poseOf(body));
    for (const part of ['shapes', 'contacts', 'velocities'] as const) debug[part].visible = switches[part];
    debug.update(seat.alpha);
    this.placeCamera(seconds);
    for (const avatar of this.view.object.children.filter((child) => child instanceof Avatar)) {
      avatar.animate(seconds);
      avatar.visible = avatar.character !== seat.character || avatar.position.distanceTo(camera.position) > TOO_NEAR;
    }
    this.surroundings.follow(camera.getWorldPosition(new Vector3()));
    const frame = seat.character?.get_reference_frame();
    this.signs?.update(camera.position, frame && { name: pieceWithId(frame.id)?.name, pose: this.poseOf(frame) });
    this.skins.placeBelts((beltSpeed * (seat.world.tick + seat.alpha)) / TICK_RATE);
    this.skins.flash(this.alerts.update(), performance.now() / 1000);
    this.readout.update();
  }

  /** Gives its room to other panes. */
  leavePage(): void {
    this.readout.section.remove();
  }

  dispose(): void {
    this.signs?.release();
    this.ropes.release();
    for (const part of [this.view, this.debug, this.skins, this.surroundings]) part.dispose();
  }

  private poseOf(object: Body | Character): RenderPose {
    const { client, alpha } = this.seat;
    const pose = { position: new Vector3(), rotation: new Quaternion() };
    return client?.get_render_pose(object, alpha, pose) ?? object.get_render_pose(alpha, pose);
  }

  private placeCamera(seconds: number): void {
    const { character, alpha } = this.seat;
    this.follow()?.update(seconds, alpha);
    this.cutaway.clear();
    if (!character) return;
    const center = new Vector3().copy(this.poseOf(character).position);
    this.cutaway.drawBack(this.camera, center, character.get_up(new Vector3()), this.distance);
  }

  /** The character comes and goes in a match, and in a replay. */
  private follow(): FollowCamera | undefined {
    const { client, world, character } = this.seat;
    if (!character) return undefined;
    const frame = character.get_reference_frame()?.id;
    if (this.follower?.character !== character) {
      const options = { distance: this.distance, height: 0.2, pitch: PITCH.onDeck };
      this.follower = {
        character,
        frame,
        camera: create_follow_camera(client ?? world, this.camera, character, options),
      };
    }
    // On the course only a gate or a warp changes the frame, and the old heading means nothing there.
    if (this.isCourse && frame !== this.follower.frame) this.follower.camera.configure(viewIn(frame));
    this.follower.frame = frame;
    return this.follower.camera;
  }
}
