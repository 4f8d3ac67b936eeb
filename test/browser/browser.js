import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

/** The program that a variable names, or else the first of these names that is on PATH. */
export function executable(variable, names) {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const found = process.env[variable] ?? onPath.find(existsSync);
  if (!found) throw new Error(`These tests need ${names[0]}. Put it on PATH, or name it in the variable ${variable}.`);
  return found;
}

export function launch() {
  return chromium.launch({
    executablePath: executable('CHROMIUM', ['chromium', 'chromium-browser', 'google-chrome']),
    args: [
      '--disable-quic',
      '--disable-background-networking',
      '--disable-component-update',
      '--enable-unsafe-swiftshader',
    ],
  });
}

/** Starts `anyangle play`, and returns its address and the way to stop it. */
export async function play(args = [], cli = 'dist/cli.js') {
  const server = spawn(process.execPath, [cli, 'play', ...args], { stdio: ['ignore', 'pipe', 'inherit'] });
  const [line] = await once(server.stdout, 'data');
  const ended = once(server, 'exit');
  const stop = async () => {
    server.kill();
    await ended;
  };
  return { url: /http:\S+/.exec(line)[0], stop };
}
