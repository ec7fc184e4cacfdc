// A name that has been released is kept for ever. Add to these lists with care, and never take one away.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

const ENTRIES: Record<string, { values: string; types: string }> = {
  '.': {
    values: `SurefootError atan2 cos create_world init load_replay load_world recover_replay rotation_about sin sync_test
      verify_replay`,
    types: `Advance Body BodyOptions BodySettings CastHit CastOptions Character CharacterOptions CharacterSettings
      CompoundChild Contact Crush CrushResponse ErrorCode GroundState HeightfieldShape InitOptions InputArrays Lift
      LiftState LoadCore Motion MovementMode OverlapOptions OverlapShape Overlaps PathPoint Playback PoseArrays QueryFilter RecordOptions Recorder Recovery
      RenderPose ReplayLimits ReplayMismatch ReplayOptions ReplayVerdict Rotation RotationLike Shape SyncMismatch
      SyncTestOptions SyncVerdict Transfer Vector VectorLike VerifyOptions Water World WorldEvent WorldOptions
      DataDeclaration DataFields DataOf DataType DataValue DataValueType DataValues GameData InitialData
      AllBodySettings ConvexShape ObjectReference ResumedMotion ShapeCastOptions
      JumpOptions Knock SetVelocityOptions
      DynamicMotion Joint JointAnchors JointMotor JointOptions JointSettings JointSpring JointType`,
  },
  './level': {
    values: 'LevelError load_level load_mesh',
    types: 'Level LevelBody LevelCharacter LevelJoint LoadLevelOptions LoadMeshOptions MeshOptions MeshShape ReadFile',
  },
  './three': {
    values: 'collider_from_object create_debug_view create_follow_camera create_pose_sync create_world_view',
    types: `BodyLook CharacterLook Collider ColliderOptions DebugView FollowCamera FollowCameraOptions PoseSource PoseSync WorldView
      WorldViewOptions`,
  },
  './jolt': {
    values: 'connect_jolt',
    types: 'JoltBody JoltBodyId JoltConnection JoltInterface JoltModule JoltOptions JoltSnapshot MirrorSettings',
  },
  './net': {
    values: 'create_client create_host default_steer define_game load_match verify_match',
    types: `Client ClientAdvance ClientOptions ClientStatus Desync Drawable Game GameEvent Host HostAdvance HostOptions Input InputOptions
      JoinOptions LocalJoinOptions LocalPeer MatchEvent Peer Player Send SpectatorJoinOptions
      CreateGame HostCommand MatchPlayback MatchPlayer MatchRecorder MatchReplayOptions MatchVerdict VerifyMatchOptions`,
  },
  './colyseus': {
    values: 'define_room join_room open_room',
    types: 'Credentials JoinRoomOptions MatchRoom OpenRoomOptions RoomOptions',
  },
  './colyseus/client': { values: 'join_room open_room', types: 'JoinRoomOptions OpenRoomOptions' },
  './testing': {
    values: 'GameCheckError check_game input_arbitrary join_arbitrary link_arbitrary',
    types: `Check CheckFailure CheckOptions CheckReport Choices InputForm JoinChoices LinkFaults Script ScriptCommand
      ScriptInput ScriptJoin View`,
  },
};

const LIMIT_FLAGS = '--max-ticks --max-bytes';
const LEVEL_FLAGS = '--root --up --scale --include --exclude';
const FLAGS = {
  demo: '--record --force --ticks',
  run: `${LEVEL_FLAGS} --ticks --record --force --json`,
  verify: `${LIMIT_FLAGS} ${LEVEL_FLAGS} --world --players --inputs-only --any-commands --no-past-rules --json --jobs --timeout
    --game --trust-host --max-players --max-commands --max-events`,
  inspect: `${LIMIT_FLAGS} --trajectories --events --every --json`,
  diff: `${LIMIT_FLAGS} --json`,
  recover: `${LIMIT_FLAGS} --force`,
};

const words = (text: string) => text.trim().split(/\s+/).sort();
const codeOf = (file: string) => readFileSync(file, 'utf8').replace(/\/\*.*?\*\//gs, '');

/** A declaration file, and all in the package that it leads to. */
function declarationsFrom(entry: string): string[] {
  const files = new Set([entry]);
  for (const file of files) {
    for (const [, path] of codeOf(file).matchAll(/['"](\.[^'"]*)\.js['"]/g))
      files.add(join(dirname(file), `${path}.d.ts`));
  }
  return [...files];
}

test('the package has these entries and no others', () => {
  const expected = [
    ...Object.keys(ENTRIES),
    './core.wasm',
    './surefoot.h',
    './cores/*',
    './level.schema.json',
    './package.json',
  ];
  expect(Object.keys(manifest.exports).sort()).toEqual(expected.sort());
});

test('the main entry has the same values in Node', async () => {
  expect(Object.keys(await import(join(ROOT, manifest.exports['.'].node))).sort()).toEqual(words(ENTRIES['.'].values));
});

describe.each(Object.entries(ENTRIES))('the entry %s', (entry, { values, types }) => {
  const declarations = join(ROOT, manifest.exports[entry].types);

  test('exports these values', async () => {
    expect(Object.keys(await import(join(ROOT, manifest.exports[entry].default))).sort()).toEqual(words(values));
  });

  test('declares them, these types and nothing else', () => {
    // Whatever is not a list of names, such as `export *`, is left over to fail the comparison.
    const names = codeOf(declarations).replace(/export (?:type )?\{(.*?)\} from '.*?';/gs, ' $1 ');
    expect(words(names.replace(/\btype\b|,/g, ' '))).toEqual(words(`${values} ${types}`));
  });

  test('leads to no declaration with an `any`, an internal name or an import of Jolt', () => {
    const faults = /\b(?:any|bigint|private \w+|static \w+|[a-z]+[A-Z]\w*|[A-Z]+_[A-Z_]+|jolt-physics)\b/g;
    for (const file of declarationsFrom(declarations)) expect(codeOf(file).match(faults), file).toBeNull();
  });
});

describe('the command', () => {
  const listedBy = (pattern: RegExp, ...command: string[]) => {
    const help = execFileSync(process.execPath, [join(ROOT, manifest.bin.surefoot), ...command, '--help']);
    return [...String(help).matchAll(pattern)].map(([, name]) => name).sort();
  };

  test('has these commands', () => {
    expect(listedBy(/^ {2}([a-z]+) /gm)).toEqual([...Object.keys(FLAGS), 'help'].sort());
  });

  test.each(Object.entries(FLAGS))('%s has these flags', (command, flags) => {
    expect(listedBy(/^ {2}(--[a-z-]+)/gm, command)).toEqual(words(flags));
  });
});
