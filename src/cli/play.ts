import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Command } from 'commander';
import sirv from 'sirv';
import { checkInteger, checkOptions } from '../grid/check.ts';
import { Planner } from '../planner/planner.ts';
import { savePlanner } from '../planner/saved.ts';
import { type Flags, MAP_FLAGS, pick, toNumber, withMapFlags } from './flags.ts';
import { openMap } from './map-file.ts';
import { print } from './output.ts';

const HOST = '127.0.0.1';

export function addPlayCommand(program: Command): void {
  const command = program.command('play').description(`serve the playground on ${HOST}`).argument('[map]');
  withMapFlags(command.option('--port <number>', 'default: any free port', toNumber)).action(run);
}

async function run(file: string | undefined, flags: Flags & { port?: number }): Promise<void> {
  const folder = fileURLToPath(new URL('playground', import.meta.url));
  if (!existsSync(folder)) throw new Error('The playground is not built. Run npm run build.');
  if (file === undefined) checkOptions('play without a map', pick(flags, MAP_FLAGS), []);
  const map = file === undefined ? undefined : await describeMap(file, flags);
  const serveApp = sirv(folder);
  const server = createServer((request, response) => {
    // A page elsewhere could point its own name at this address, and so read the map.
    if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(request.headers.host ?? '')) response.writeHead(403).end();
    else if (map && request.url === '/map.json')
      response.writeHead(200, { 'content-type': 'application/json', 'cache-control': 'no-store' }).end(map);
    else serveApp(request, response);
  });
  await once(server.listen(checkInteger('--port', flags.port ?? 0, 0, 65535), HOST), 'listening');
  await print(
    `The playground is at http://${HOST}:${(server.address() as AddressInfo).port}/${map ? '?map' : ''} (Ctrl-C stops it)\n`,
  );
}

/** The map goes to the page already read, so that no other file has to be served. */
async function describeMap(file: string, flags: Flags): Promise<string> {
  const map = await openMap(file, flags);
  if (map.dimensions === 3) throw new Error('The playground opens 2D maps only.');
  const saved = Buffer.from(savePlanner(new Planner(map.grid))).toString('base64');
  const { rule, radius, margin } = map.saved?.state.options ?? {};
  return JSON.stringify({ name: basename(file), notes: map.notes, agent: { rule, radius, margin }, saved });
}
