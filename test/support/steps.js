import { execFileSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';

const url = (path) => JSON.stringify(pathToFileURL(path).href);

/**
 * Runs `scene(tools, ...values)` on the built package, in a process of its own, so it can use nothing from round it.
 * Its tools are the package's exports, `seeded`, and `steps(work)`: how many times the package's functions and blocks
 * run during `work`, by V8's own count. Unlike a time, that is the same in every run.
 */
export function counted(scene, ...values) {
  const program = `
    import { Session } from 'node:inspector';
    import { seeded } from ${url('test/support/random.js')};
    const session = new Session();
    session.connect();
    session.post('Profiler.enable');
    session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
    function take() {
      let sum = 0;
      session.post('Profiler.takePreciseCoverage', (_, { result }) => {
        for (const { url, functions } of result.filter(({ url }) => url.includes('/dist/')))
          for (const { ranges } of functions) for (const { count } of ranges) sum += count;
      });
      return sum;
    }
    const steps = (work) => (take(), work(), take());
    const tools = { ...(await import(${url('dist/index.js')})), seeded, steps };
    console.log(JSON.stringify((${scene})(tools, ...${JSON.stringify(values)})));`;
  return JSON.parse(execFileSync(process.execPath, ['--input-type=module', '--eval', program], { encoding: 'utf8' }));
}
