// Which levels of an LDtk project are meant.
import { type LdtkOptions, listed, quoted } from '../reading.ts';
import type { Level, Project } from './schema.ts';

export interface PlacedLevel {
  level: Level;
  path: string;
  /** The index of its world. */
  world: number;
  /** Whether its position in the world means anything. */
  placed: boolean;
}

/**
 * Wraps a level that was read from its own file in a project.
 * That file does not say how the world is laid out, but a linear layout shows in a position of (-1, -1).
 */
export function loneLevel(level: Level): Project {
  return {
    worldLayout: level.worldX === -1 && level.worldY === -1 ? null : 'Free',
    levels: [level],
    worlds: [],
    defs: { layers: [] },
  };
}

export function levelsOf(project: Project): PlacedLevel[] {
  return [project, ...project.worlds].flatMap(({ identifier, worldLayout, levels }, world) =>
    levels.map((level) => ({
      level,
      path: identifier ? `${identifier}/${level.identifier}` : level.identifier,
      world,
      placed: worldLayout === 'Free' || worldLayout === 'GridVania',
    })),
  );
}

export function chooseLevels(all: PlacedLevel[], wanted: LdtkOptions['level']): PlacedLevel[] {
  const chosen = [...new Set([wanted].flat().map((each) => chooseLevel(all, each)))];
  if (chosen.length === 0) throw new Error('The option level is an empty list. Name at least one level.');
  const [first] = chosen;
  const stranger = chosen.find(({ world }) => world !== first.world);
  if (stranger)
    throw new Error(
      `The levels ${quoted(first.path)} and ${quoted(stranger.path)} are in different worlds, so they cannot be one map.`,
    );
  if (chosen.length > 1 && !first.placed)
    throw new Error(
      'Levels of a linear layout have no place in the world, so they cannot be one map. Pick one, or use a Free or GridVania layout.',
    );
  return chosen;
}

function chooseLevel(all: PlacedLevel[], wanted: string | number | undefined): PlacedLevel {
  const matches = all.filter(
    ({ level, path }, index) =>
      wanted === undefined || [level.identifier, level.iid, path, String(index)].includes(String(wanted)),
  );
  if (matches.length === 1) return matches[0];
  const problem =
    wanted === undefined
      ? `The project has ${all.length} levels.`
      : `${matches.length} levels match ${quoted(String(wanted))}.`;
  throw new Error(`${problem} Pick one with the option level: ${listed(all.map(({ path }) => path))}.`);
}
