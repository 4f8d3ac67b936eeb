#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { messageOf } from '../formats/reading.ts';
import { addBatchCommand } from './batch.ts';
import { addCompareCommand } from './compare.ts';
import { refuseRepeats, withNumbersSplit } from './flags.ts';
import { addFleetCommand } from './fleet.ts';
import { addInfoCommand } from './info.ts';
import { EXIT_BAD_INPUT, oneLine, tell } from './output.ts';
import { addPathCommand } from './path.ts';
import { addPlayCommand } from './play.ts';
import { addPrepareCommand } from './prepare.ts';

// EPIPE means that the reading program, such as `head`, has seen enough. That is no error, so the exit status is kept.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') {
    tell('error', `Cannot write the output: ${error.message}`);
    process.exitCode = EXIT_BAD_INPUT;
  }
  process.exit();
});
// If stderr is closed, carry on: the results on stdout are still wanted.
process.stderr.on('error', () => undefined);

const { version } = createRequire(import.meta.url)('../package.json') as { version: string };
const program = new Command('anyangle')
  .description('Any-angle path planning on grids. Exit status: 0 done, 1 no path, 2 bad input.')
  .version(version)
  .exitOverride()
  .configureOutput({
    outputError(text, write) {
      write(`${oneLine(text)}\n`);
    },
  });
for (const add of [
  addPathCommand,
  addCompareCommand,
  addBatchCommand,
  addFleetCommand,
  addInfoCommand,
  addPrepareCommand,
  addPlayCommand,
])
  add(program);
program.commands.forEach(refuseRepeats);

/** The library's spelling of an option, such as --heuristicWeight, works too. */
const dashed = (argument: string): string =>
  argument.replace(/^--[a-z]+[A-Z][a-z]+(?==|$)/, (flag) => flag.replace(/[A-Z]/, '-$&').toLowerCase());

try {
  await program.parseAsync(withNumbersSplit(process.argv.map(dashed)));
} catch (error) {
  if (!(error instanceof CommanderError)) tell('error', messageOf(error));
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : EXIT_BAD_INPUT;
}
