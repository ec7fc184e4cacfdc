import { type ErrorCode, SurefootError } from '../error.js';
import {
  MAX_BODIES,
  MAX_CHARACTERS,
  MAX_CHILD_OFFSET,
  MAX_EXTENT,
  MAX_JOINT_LENGTH,
  MAX_JOINTS,
  MAX_MASS,
  MAX_NESTING,
  MAX_PIECES,
  MAX_PROP_PIECES,
  MAX_PROP_REACH,
  MAX_PROPS,
  MAX_WORLD_PATH_POINTS,
  METRE,
  Status,
} from '../generated/layout.js';

/** The object that a command adds. */
export interface Newcomer {
  noun: string;
  id: number;
}

function explain(status: number, { noun, id }: Newcomer): [ErrorCode, string] {
  switch (status) {
    case Status.DuplicateId:
      return ['duplicate_id', `There is already a ${noun} with id ${id}; leave id out to get a new one.`];
    case Status.IdsExhausted:
      return [
        'limit_exceeded',
        `The highest ${noun} id, 4294967295, has been used, so there is no next one; give an id.`,
      ];
    case Status.TooManyBodies:
      return ['limit_exceeded', `A world holds at most ${MAX_BODIES} bodies.`];
    case Status.TooManyCharacters:
      return ['limit_exceeded', `A world holds at most ${MAX_CHARACTERS} characters.`];
    case Status.TooManyPieces:
      return [
        'limit_exceeded',
        `A world holds at most ${MAX_PIECES} triangles, and its bodies with the new geometry would pass that.`,
      ];
    case Status.TooManyPathPoints:
      return ['limit_exceeded', `The paths of one world have at most ${MAX_WORLD_PATH_POINTS} points in all.`];
    case Status.FlatHull:
      return ['bad_shape', 'shape has a hull whose points lie in one plane; use a mesh for a flat surface.'];
    case Status.NoTriangles:
      return ['bad_shape', 'shape has a mesh or heightfield in which no triangle has an area.'];
    case Status.ShapeTooLarge:
      return ['out_of_range', `shape has a compound that reaches more than ${MAX_EXTENT / METRE} m from its origin.`];
    case Status.HashCollision:
      return ['bad_shape', 'shape has the content hash of a different shape in this world.'];
    case Status.NotASnapshot:
      return ['wrong_format', 'The bytes are not a snapshot: restore() takes what save() gave.'];
    case Status.UnknownVersion:
      return ['unsupported_version', 'The file holds a snapshot of another format or rules version than its own.'];
    case Status.DamagedSnapshot:
      return ['damaged_data', 'The snapshot is damaged or cut short: its checksum is wrong.'];
    case Status.ImpossibleState:
      return ['damaged_data', 'The snapshot holds a state that no world can have.'];
    case Status.MissingGeometry:
      return [
        'missing_geometry',
        'The snapshot names a hull, mesh, heightfield or compound that this world never had, or has let go of. Keep the array that save() gave, since a copy of it holds no geometry; or add a body with that shape first; or use serialize() and load_world().',
      ];
    case Status.MissingLevel:
      return ['missing_level', 'The snapshot names a level of static bodies that this world does not have.'];
    case Status.OptionsDiffer:
      return ['world_options_differ', 'The snapshot is from a world with another tick_rate, up or data.'];
    case Status.ParentCycle:
      return ['parent_cycle', 'parent is the body itself or one of its descendants, which would make a cycle.'];
    case Status.NestedTooDeep:
      return ['limit_exceeded', `parent would give a body more than ${MAX_NESTING} ancestors.`];
    case Status.TooFarFromParent:
      return [
        'out_of_range',
        `The position must be within ${MAX_CHILD_OFFSET / METRE} m of the parent's, along each axis.`,
      ];
    case Status.LiftWithoutPath:
      return ['conflicting_options', "A lift needs motion: { type: 'path' }; lift: null makes it a plain body."];
    case Status.LiftThatRepeats:
      return [
        'conflicting_options',
        "A lift runs its path once, so motion.repeat must be 'once'; reset() runs it again.",
      ];
    case Status.DrivenYield:
      return [
        'conflicting_options',
        "crush.response 'yield' runs a motion backwards, which a 'driven' body has none of; use 'stop' and is_held().",
      ];
    case Status.OneWayTrigger:
      return ['conflicting_options', 'A trigger is not solid, so it cannot be one_way.'];
    case Status.TriggerWithContactRule:
      return ['conflicting_options', 'A trigger or water is not solid, so it can have no knock, bounce or traction.'];
    case Status.OneWayKnock:
      return [
        'conflicting_options',
        'A one_way body is only ground, and pushes nobody aside, so it can have no knock.',
      ];
    case Status.BoardedTrigger:
      return ['conflicting_options', "Nobody can stand on a trigger or on water, so its lift.start must be 'manual'."];
    case Status.SolidWater:
      return ['conflicting_options', 'water is not solid, so it cannot be one_way or climbable.'];
    case Status.NothingToClimb:
      return ['conflicting_options', 'A climbable body needs solid sides, so it cannot be a trigger or one_way.'];
    case Status.HollowWater:
      return [
        'conflicting_options',
        'water needs a shape with an inside, and a mesh or heightfield has none, even in a compound; use a hull, or a compound of hulls.',
      ];
    case Status.HollowProp:
      return [
        'bad_shape',
        'A dynamic body needs a shape with an inside, and a mesh or heightfield has none; use a hull, or a compound of hulls.',
      ];
    case Status.PropTooLarge:
      return [
        'out_of_range',
        `A dynamic body has at most ${MAX_PROP_PIECES} pieces, within ${MAX_PROP_REACH / METRE} m of its origin and of its center_of_mass; join several, or script its motion.`,
      ];
    case Status.PropNotSolid:
      return [
        'conflicting_options',
        'A dynamic body is solid, so it cannot be a trigger, water or one_way; give it a trigger as a child.',
      ];
    case Status.PropWithParent:
      return [
        'conflicting_options',
        'A dynamic body can have no parent; it rides what it lies on, and add_joint ties it to a body.',
      ];
    case Status.SolidOnProp:
      return [
        'conflicting_options',
        'The children of a dynamic body must be triggers or water; make a solid part of a compound shape, or use add_joint.',
      ];
    case Status.PropYield:
      return [
        'conflicting_options',
        "crush.response 'yield' runs a motion backwards, which a 'dynamic' body has none of; use 'stop'.",
      ];
    case Status.OwnFrame:
      return ['invalid_value', 'motion.frame must be another body.'];
    case Status.TooManyProps:
      return ['limit_exceeded', `A world holds at most ${MAX_PROPS} dynamic bodies.`];
    case Status.TooManyJoints:
      return ['limit_exceeded', `A world holds at most ${MAX_JOINTS} joints.`];
    case Status.JointWithoutProp:
      return [
        'wrong_motion',
        "A joint needs two different bodies, one of them with motion: { type: 'dynamic' }; to fix one body to another, use parent.",
      ];
    case Status.JointOnChild:
      return ['invalid_value', 'A joint cannot hold the child of a dynamic body; join that body itself.'];
    case Status.AnchorTooFar:
      return [
        'out_of_range',
        `An anchor is a point of the world, and must be within ${MAX_JOINT_LENGTH / METRE} m of its dynamic body, and of the other end of a rope that has no length.`,
      ];
    default:
      // The facade checks these itself, so they come from stored commands.
      return ['damaged_data', 'A stored command is malformed, or does not fit the object that it names.'];
  }
}

/** The error for a command that the core refused. */
export function refusal(status: number, newcomer: Newcomer = { noun: 'body or character', id: 0 }): SurefootError {
  return new SurefootError(...explain(status, newcomer));
}

/** Kilograms from which on the core does not work a mass out. */
const UNTOLD_MASS = 1e8;

/** `mass` is in the core's units. */
export function massRefusal(mass: number): SurefootError {
  const kilograms = mass / METRE;
  const amount = kilograms > UNTOLD_MASS ? `over ${UNTOLD_MASS}` : Number(kilograms.toPrecision(6));
  return new SurefootError(
    'out_of_range',
    `At its density, the dynamic body would weigh ${amount} kg, and must weigh from 0.01 to ${MAX_MASS / METRE} kg; give motion.mass, or another motion.density.`,
  );
}
