import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Command } from 'commander';
import sirv from 'sirv';
import { checkInteger, checkOptions } from '../grid/check.ts';
import { STATE } from '../grid/state.ts';
import { readLocalFile } from '../node/read-file.ts';
import { Planner } from '../planner/planner.ts';
import { savePlanner } from '../planner/saved.ts';
import { type Flags, MAP_FLAGS, pick, toNumber, withMapFlags, withPlugInFlag } from './flags.ts';
import { openMap } from './map-file.ts';
import { print } from './output.ts';
import { loadPlugIns } from './plug-ins.ts';

const HOST = '127.0.0.1';

/** A file that is served beside the playground's own. */
interface Extra {
  type: string;
  read(): string | Promise<Uint8Array>;
}

export function addPlayCommand(program: Command): void {
  const command = program.command('play').description(`serve the playground on ${HOST}`).argument('[map]');
  withMapFlags(withPlugInFlag(command.option('--port <number>', 'default: any free port', toNumber))).action(run);
}

async function run(file: string | undefined, flags: Flags & { port?: number }): Promise<void> {
  const folder = fileURLToPath(new URL('playground', import.meta.url));
  if (!existsSync(folder)) throw new Error('The playground is not built. Run npm run build.');
  if (file === undefined) checkOptions('play without a map', pick(flags, MAP_FLAGS), []);
  const map = file === undefined ? undefined : await describeMap(file, flags);
  await loadPlugIns(flags.plugin);
  const extras = flags.plugin ? plugInFiles(folder, flags.plugin) : new Map<string, Extra>();
  if (map) extras.set('/map.json', { type: 'application/json', read: () => map });
  const serveApp = sirv(folder);
  const server = createServer((request, response) => {
    const extra = extras.get(request.url?.split('?')[0] ?? '');
    // Other host names are refused, since a web page could point its own name at this address and read the map.
    if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(request.headers.host ?? '')) response.writeHead(403).end();
    else if (!extra) serveApp(request, response);
    else {
      Promise.resolve(extra.read()).then(
        (body) => response.writeHead(200, { 'content-type': extra.type, 'cache-control': 'no-store' }).end(body),
        () => response.writeHead(404).end(),
      );
    }
  });
  await once(server.listen(checkInteger('--port', flags.port ?? 0, 0, 65535), HOST), 'listening');
  await print(
    `The playground is at http://${HOST}:${(server.address() as AddressInfo).port}/${map ? '?map' : ''} (Ctrl-C stops it)\n`,
  );
}

/**
 * The plug-ins, the library for them to import, and a page that lists them. A plug-in is read again at each
 * request, so that a reload shows an edit.
 */
function plugInFiles(playground: string, plugIns: string[]): Map<string, Extra> {
  const script = (path: string): Extra => ({ type: 'text/javascript', read: () => readLocalFile(path) });
  const dist = join(playground, '..');
  const library = readdirSync(dist).filter((name) => name.endsWith('.js'));
  const tags = [
    '<script type="importmap">{ "imports": { "anyangle": "/library/index.js" } }</script>',
    ...plugIns.map((_, index) => `<meta name="plug-in" content="/plug-ins/${index}.js">`),
  ];
  const page = readFileSync(join(playground, 'index.html'), 'utf8').replace('<script', `${tags.join('')}<script`);
  return new Map([
    ['/', { type: 'text/html', read: () => page }],
    ...library.map((name) => [`/library/${name}`, script(join(dist, name))] as const),
    ...plugIns.map((path, index) => [`/plug-ins/${index}.js`, script(path)] as const),
  ]);
}

/** The map as JSON for the page. It is read here, so that the files it links to need not be served. */
async function describeMap(file: string, flags: Flags): Promise<string> {
  const map = await openMap(file, flags);
  if (map.dimensions === 3) throw new Error('The playground opens 2D maps only.');
  const saved = Buffer.from(savePlanner(new Planner(map.grid))).toString('base64');
  const { rule, radius, margin } = map.saved?.[STATE].options ?? {};
  return JSON.stringify({ name: basename(file), notes: map.notes, agent: { rule, radius, margin }, saved });
}
