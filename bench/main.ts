// npm run bench -- [folder of MovingAI maps] [--only peers,prepared]
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { type BenchMap, loadMaps } from './maps.ts';
import { agents } from './suites/agents.ts';
import { family } from './suites/family.ts';
import { peers } from './suites/peers.ts';
import { prepared } from './suites/prepared.ts';
import { scale } from './suites/scale.ts';
import { scene } from './suites/scene.ts';
import { workers } from './suites/workers.ts';

const SUITES: Record<string, (maps: BenchMap[]) => unknown> = {
  peers,
  prepared,
  family,
  agents,
  scene,
  workers,
  scale,
};

const { values, positionals } = parseArgs({ allowPositionals: true, options: { only: { type: 'string' } } });
const names = values.only?.split(',') ?? Object.keys(SUITES);
const unknown = names.find((name) => !(name in SUITES));
if (unknown !== undefined)
  throw new Error(`There is no suite "${unknown}". The suites are ${Object.keys(SUITES).join(', ')}.`);

console.log(`Node ${process.version}, ${process.arch}, ${cpus().length} cores`);
const maps = await loadMaps(positionals.at(0));
for (const name of names) await SUITES[name](maps);
