import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

/** Chromium from PATH, or from the variable CHROMIUM. */
export function launch() {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
    ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath)
    throw new Error('These tests need Chromium. Put it on PATH, or name it in the variable CHROMIUM.');
  return chromium.launch({
    executablePath,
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
  return { url: /http:\S+/.exec(line)[0], stop: () => server.kill() };
}
