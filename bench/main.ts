// npm run bench -- [folder of MovingAI maps] [--only peers,prepared] [--ros map.yaml]... [--fleet folder] [--vehicles folder] [--against commit]
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { type BenchMap, loadMaps } from './maps.ts';
import { chosen } from './report.ts';
import { agents } from './suites/agents.ts';
import { calls } from './suites/calls.ts';
import { cliffs, pairs } from './suites/cliffs.ts';
import { commands } from './suites/commands.ts';
import { commit } from './suites/commit.ts';
import { costs } from './suites/costs.ts';
import { battle } from './suites/battle.ts';
import { crowd } from './suites/crowd.ts';
import { dense } from './suites/dense.ts';
import { driving } from './suites/driving.ts';
import { family } from './suites/family.ts';
import { fleet } from './suites/fleet.ts';
import { flow } from './suites/flow.ts';
import { lanes } from './suites/lanes.ts';
import { moving } from './suites/moving.ts';
import { peers } from './suites/peers.ts';
import { prepared } from './suites/prepared.ts';
import { questions } from './suites/questions.ts';
import { recast } from './suites/recast.ts';
import { robots } from './suites/robots.ts';
import { scale } from './suites/scale.ts';
import { scene } from './suites/scene.ts';
import { shift } from './suites/shift.ts';
import { unseen } from './suites/unseen.ts';
import { vehicles } from './suites/vehicles.ts';
import { workers } from './suites/workers.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: 'string' },
    against: { type: 'string' },
    fleet: { type: 'string' },
    vehicles: { type: 'string' },
    ros: { type: 'string', multiple: true, default: [] },
  },
});

const SUITES: Record<string, (maps: BenchMap[]) => unknown> = {
  calls: () => calls(values.against),
  commands,
  lanes: () => lanes(values.fleet),
  moving,
  unseen,
  peers,
  recast,
  prepared,
  commit: (maps) => values.against && commit(maps, values.ros, values.against),
  cliffs: (maps) => cliffs(maps, values.against),
  pairs,
  dense,
  costs,
  flow,
  robots: () => robots(values.ros),
  driving: () => driving(values.ros),
  family,
  agents,
  questions,
  scene,
  crowd,
  battle,
  fleet: () => fleet(values.fleet, values.ros),
  shift: () => shift(values.fleet, values.ros),
  vehicles: (maps) => vehicles(maps, values.vehicles),
  workers,
  scale,
};

const suites = chosen(SUITES, values.only);

console.log(`Node ${process.version}, ${process.arch}, ${cpus().length} cores`);
const maps = await loadMaps(positionals.at(0));
for (const suite of suites) await suite(maps);
