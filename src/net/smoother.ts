import { Body } from '../api/body.js';
import type { Character } from '../api/character.js';
import { World } from '../api/world.js';
import type { Link } from '../host/link.js';
import { isStill } from '../host/records/body.js';
import { carrierIdOf } from '../host/records/character.js';
import { findRecord, type Noun } from '../host/records/memory.js';
import { watchTeleports } from '../host/teleports.js';
import type { RenderPose } from '../types.js';
import { Correction } from './correction.js';

/** Seconds after which an object that nobody draws is no longer followed. */
const FORGET_SECONDS = 1;

type Handle = Body | Character;

interface Teleport {
  readonly tick: number;
  readonly key: string;
  readonly digest: number;
}

/** An object that is being drawn, or that carries one. */
interface Track {
  readonly object: Handle;
  readonly key: string;
  readonly correction: Correction;
  carrier: Track | undefined;
  isAsked: boolean;
  secondsUnasked: number;
  /** Where it was drawn when its tick was undone. */
  former: RenderPose | undefined;
  /** Whether it has jumped since it was last drawn, and so has nothing to keep to. */
  hasJumped: boolean;
  /** The last pass that has dealt with it. */
  pass: number;
}

/** What a rollback has undone, until the same tick has been reached again. */
interface Undoing {
  readonly from: number;
  readonly to: number;
  readonly teleports: readonly Teleport[];
}

function keyOf(noun: Noun, id: number): string {
  return `${noun} ${id}`;
}

/**
 * Hides a client's corrections from the eye. When a rollback reaches again the tick that was last drawn, each object's
 * `Correction` takes up the difference. It only reads the world, and follows only what has been asked for.
 */
export class Smoother {
  private readonly world: World;
  private readonly link: Link;
  private readonly seconds: number;
  private readonly tracks = new Map<Handle, Track>();
  private stopWatching: (() => void) | undefined;
  /** Those of the tick under way, and those of the ticks that may yet be undone. */
  private fresh: Omit<Teleport, 'tick'>[] = [];
  private teleports: Teleport[] = [];
  private undoing: Undoing | undefined;
  private alpha = 1;
  /** Seconds of the frame under way that have not yet been faded. A correction that comes in it fades with it. */
  private frameSeconds = 0;
  private pass = 0;

  constructor(world: World, seconds: number) {
    this.world = world;
    this.link = World.linkOf(world);
    this.seconds = seconds;
  }

  getPose<Out extends RenderPose>(object: Handle, alpha: number, out: Out | undefined): Out {
    const pose = object.get_render_pose(alpha, out);
    const track = this.tracks.get(object);
    if (track) {
      track.isAsked = true;
      track.correction.apply(pose);
    } else if (this.seconds > 0 && !this.isScenery(object)) this.follow(object);
    return pose;
  }

  /** The world is about to go from the tick `to` back to the tick `from`, or to a state of the host's. */
  onUndo(from: number, to: number): void {
    if (this.tracks.size === 0) return;
    this.settle();
    for (const track of this.tracks.values()) track.former = this.drawnPose(track);
    this.undoing = { from, to, teleports: this.teleports.filter(({ tick }) => tick > from) };
    this.teleports = [];
  }

  /** The world has reached a tick, by a step or by a state. */
  onTick(tick: number): void {
    if (!this.stopWatching) return;
    const { undoing } = this;
    for (const teleport of this.fresh.splice(0)) {
      this.teleports.push({ ...teleport, tick });
      if (!undoing) for (const track of this.tracks.values()) track.hasJumped ||= track.key === teleport.key;
    }
    if (!undoing || tick < undoing.to) return;
    this.undoing = undefined;
    // A state from further on has no tick in common with what was drawn.
    if (tick > undoing.to) this.clear();
    else this.correct(undoing);
  }

  /** A frame begins, after so many seconds. */
  begin(seconds: number): void {
    this.frameSeconds = seconds;
    for (const track of this.tracks.values()) {
      if (track.secondsUnasked > FORGET_SECONDS && !track.isAsked) this.tracks.delete(track.object);
      track.secondsUnasked = track.isAsked ? 0 : track.secondsUnasked + seconds;
      track.isAsked = false;
    }
  }

  /** The frame's ticks have been run, and it will be drawn at `alpha`. */
  finish(alpha: number, confirmedTick: number): void {
    this.alpha = alpha;
    if (!this.stopWatching) return;
    if (this.undoing) this.clear();
    this.teleports = this.teleports.filter(({ tick }) => tick > confirmedTick);
    for (const { correction } of this.tracks.values()) correction.fade(this.frameSeconds);
    this.frameSeconds = 0;
    this.settle();
    if (this.tracks.size === 0) this.clear();
  }

  /** From now on everything is drawn where it is. */
  clear(): void {
    this.tracks.clear();
    this.stopWatching?.();
    this.stopWatching = this.undoing = undefined;
    this.fresh = [];
    this.teleports = [];
  }

  private isScenery(object: Handle): boolean {
    return object instanceof Body && isStill(this.link, findRecord(this.link, 'body', object.id));
  }

  private follow(object: Handle): Track {
    this.stopWatching ??= watchTeleports(this.link, (noun, id, digest) => {
      this.fresh.push({ key: keyOf(noun, id), digest });
    });
    const track: Track = {
      object,
      key: keyOf(object instanceof Body ? 'body' : 'character', object.id),
      correction: new Correction(),
      carrier: this.carrierOf(object),
      isAsked: true,
      secondsUnasked: 0,
      former: undefined,
      hasJumped: false,
      pass: 0,
    };
    this.tracks.set(object, track);
    return track;
  }

  private carrierOf(object: Handle): Track | undefined {
    const { link, world } = this;
    const id = object instanceof Body ? 0 : carrierIdOf(link, findRecord(link, 'character', object.id));
    const body = object instanceof Body ? object.get_parent() : id > 0 && world.get_body(id);
    if (!body) return undefined;
    const track = this.tracks.get(body) ?? this.follow(body);
    track.isAsked = true;
    return track;
  }

  private drawnPose({ object, correction }: Track): RenderPose {
    return correction.apply(object.get_render_pose(this.alpha));
  }

  /** Visits the objects that are still there, each after what carries it and what did. */
  private forEach(visit: (track: Track, carrier: Track | undefined) => void): void {
    const { world, tracks } = this;
    const pass = ++this.pass;
    for (const object of tracks.keys())
      if ((object instanceof Body ? world.get_body(object.id) : world.get_character(object.id)) !== object)
        tracks.delete(object);
    const enter = (track: Track): void => {
      if (track.pass === pass) return;
      track.pass = pass;
      const carrier = this.carrierOf(track.object);
      if (track.carrier && tracks.has(track.carrier.object)) enter(track.carrier);
      if (carrier) enter(carrier);
      visit(track, carrier);
      track.carrier = carrier;
    };
    for (const track of tracks.values()) enter(track);
  }

  /** Works out where each object is drawn now. One that has changed its carrier stays where it was drawn. */
  private settle(): void {
    this.forEach((track, carrier) => {
      const { correction, hasJumped } = track;
      track.hasJumped = false;
      if (hasJumped) correction.reset();
      if (correction.isIdle && (carrier?.correction.isIdle ?? true)) return;
      const isHandedOver = carrier !== track.carrier && !hasJumped;
      if (isHandedOver && (!track.carrier || this.tracks.has(track.carrier.object))) this.place(track, track.carrier);
      this.place(track, carrier, isHandedOver ? this.drawnPose(track) : undefined);
    });
  }

  private correct({ teleports }: Undoing): void {
    // A teleport that both runs have is no news, and what happened after it is smoothed as ever.
    const sums = new Map<string, number>();
    for (const { key, digest } of teleports) sums.set(key, (sums.get(key) ?? 0) + digest);
    for (const { key, digest } of this.teleports) sums.set(key, (sums.get(key) ?? 0) - digest);
    const jumped = new Set<Track | undefined>();
    this.forEach((track, carrier) => {
      if (sums.get(track.key) || jumped.has(carrier) || (track.carrier && sums.get(track.carrier.key))) {
        jumped.add(track);
        track.correction.reset();
      }
      this.place(track, carrier, jumped.has(track) ? undefined : track.former);
      track.former = undefined;
    });
  }

  /** With `kept`, the object's correction becomes whatever draws it there. */
  private place({ object, correction }: Track, carrier: Track | undefined, kept?: RenderPose): void {
    const space = carrier && { actual: carrier.object.get_render_pose(this.alpha), drawn: this.drawnPose(carrier) };
    const actual = object.get_render_pose(this.alpha);
    if (kept) correction.aim(actual, kept, this.seconds + this.frameSeconds, space);
    correction.locate(actual, space);
  }
}
