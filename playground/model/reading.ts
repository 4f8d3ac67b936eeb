// Reads one level of a project, with as many of the chosen options as apply to it.
import type { MapOptions, MapReading } from 'anyangle/formats';
import { factsOf } from './compatibility.ts';
import { Finder, nameOf } from './pile.ts';
import type { Project } from './project.ts';
import { fitted } from './questions.ts';
import { messageOf } from './words.ts';

/** There is either a reading or an error. The project has what the reader has offered, used and lacked. */
export interface Outcome {
  project: Project;
  reading?: MapReading;
  error?: unknown;
}

export async function readLevel(project: Project): Promise<Outcome> {
  const outcome = await readFitted(project, project.options);
  const { costProperty, ...others } = project.options;
  if (outcome.reading || costProperty === undefined || !/to take costs from/.test(messageOf(outcome.error)))
    return outcome;
  // The tilesets offer the property, but this level has no such tile. All its cells cost 1, and the choice stays for the next.
  const plain = await readFitted(project, others);
  const notes = [`No tile of this level has “${costProperty}”, so all its cells cost 1.`];
  return {
    ...plain,
    reading: plain.reading && {
      ...plain.reading,
      notes: [...notes, ...plain.reading.notes.filter((note) => !note.includes('costProperty'))],
    },
  };
}

/**
 * Reads a level.
 * Each error tells more of what the file offers, so it fits the options to that and tries again, until they stop
 * changing.
 */
async function readFitted(project: Project, options: MapOptions): Promise<Outcome> {
  const { readMap, choicesOf } = await import('anyangle/formats');
  const { files, path } = project;
  if (path === undefined)
    return {
      project,
      error: 'There is no map here, only a tileset or another part of one. Drop the map that uses it.',
    };
  for (let tried = options; ;) {
    const finder = new Finder(files);
    const told = (outcome: unknown, missing: string[]): Project => {
      const offered = choicesOf(outcome);
      const choices = Object.keys(offered).length > 0 ? offered : project.choices;
      const tiledProjects = files.flatMap((file) => (file.path.endsWith('.tiled-project') ? file.path : []));
      return {
        ...project,
        used: finder.used,
        missing,
        choices: choices.tiles ? { ...choices, project: tiledProjects } : choices,
      };
    };
    try {
      const reading = await readMap(path, finder.read.bind(finder), tried);
      const error = `Read as a map, ${nameOf(path)} has no free cell. ${reading.notes.join(' ')}`;
      return { project: told(reading, []), ...(factsOf(reading.grid).free > 0 ? { reading } : { error }) };
    } catch (error) {
      const next = fitted(tried, choicesOf(error));
      if (JSON.stringify(next) === JSON.stringify(tried)) return { project: told(error, [...finder.missing]), error };
      tried = next;
    }
  }
}
