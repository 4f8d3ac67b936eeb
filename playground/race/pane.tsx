import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { type LineTool, MapCanvas } from '../canvas/map-canvas.tsx';
import { Figures, Select } from '../controls.tsx';
import { OPTION_VALUES, whyNot, whyNotOption } from '../model/compatibility.ts';
import { download, pathFile, pictureFile, programFile } from '../model/exports.ts';
import { isExact, isLonger, narrate, verdict } from '../model/narration.ts';
import { race } from '../model/race.ts';
import type { Recording } from '../model/recording.ts';
import { plugIns } from '../model/plug-ins.ts';
import { type AlgorithmOptions, type Entrant, entrant, labelOf, LABELS, toWorld, unitOf } from '../model/scenario.ts';
import {
  amend,
  beginDrag,
  camera,
  cancelDrag,
  change,
  dragging,
  endDrag,
  frame,
  scenario,
  mapFacts,
} from '../model/store.ts';
import { length, place, whole } from '../model/words.ts';
import { applyBrush, stretchLane, stretchLink, tool } from '../model/tools.ts';

const LISTED_VERTICES = 12;
/** The tools that draw a line from one end to another. A link's ends lie on vertices. */
const LINES: Partial<Record<string, LineTool>> = {
  Link: { stretch: stretchLink, snaps: true },
  Lane: { stretch: stretchLane, snaps: false },
};

function timeInWords(ms: number): string {
  return ms < 1 ? `${Number((1000 * ms).toPrecision(2))} µs` : `${Number(ms.toPrecision(2))} ms`;
}

export function Pane({ side }: { side: 0 | 1 }): JSX.Element {
  const current = scenario.value;
  const runner = current.entrants[side];
  const { route, recording, problem, ms } = race.value.runs[side];
  const { shortest } = race.value;
  // A pane that has finished waits for the other.
  const shown = frame.value === null || (recording?.done && frame.value > recording.frameCount) ? null : frame.value;
  const counts = recording?.countsAt(shown ?? Infinity);
  const stats =
    shown === null
      ? (recording?.route ?? route)?.stats
      : { expansions: counts?.expansions ?? 0, sightChecks: counts?.checks ?? 0 };
  const finished = shown === null && route && route.status !== 'no-path' ? route : undefined;
  const refusal = problem && whyNot(current, runner, mapFacts.value);
  const progress = (): string => {
    if (shown !== null) return narrate(recording, shown, current, runner);
    return route ? verdict(route, shortest, current) : 'Searching…';
  };
  const sentence = (refusal ? `${labelOf(runner.algorithm)} ${refusal}.` : problem) ?? progress();
  const setRunner = (next: Entrant): void => {
    change({ entrants: side === 0 ? [next, current.entrants[1]] : [current.entrants[0], next] });
  };
  const choices = useMemo(
    () =>
      [...plugIns.keys(), ...Object.keys(LABELS)].map((name) => ({
        value: name,
        label: labelOf(name),
        whyNot: whyNot(current, entrant(name), mapFacts.value),
      })),
    [current.rule, current.radius, current.margin, current.query, current.lanes, mapFacts.value],
  );

  return (
    <section class="pane" aria-label={side === 0 ? 'Left planner' : 'Right planner'}>
      <header>
        <Select
          label="Algorithm"
          value={runner.algorithm}
          choices={choices}
          onChange={(name) => {
            setRunner(entrant(name));
          }}
        />
      </header>
      <MapCanvas
        label={`The map, with the search of ${labelOf(runner.algorithm)}`}
        picture={{
          scenario: current,
          recording,
          frame: shown,
          route,
          shortest: route && isExact(current) && isLonger(route, shortest) ? shortest : undefined,
        }}
        camera={camera.value}
        onCamera={(next) => (camera.value = next)}
        onBegin={beginDrag}
        onEnd={endDrag}
        onMove={(end, point) => {
          amend({ [end]: point });
        }}
        onCancel={cancelDrag}
        onPaint={['Wall', 'Erase', 'Cost'].includes(tool.value) ? applyBrush : undefined}
        onLine={LINES[tool.value]}
      />
      <Figures
        unit={unitOf(current.grid)}
        figures={{
          length: length(finished?.length ?? NaN),
          cost: length(finished?.cost ?? NaN),
          turns: finished ? whole(finished.turns) : '–',
          expansions: stats ? whole(stats.expansions) : '–',
          'sight checks': stats ? whole(stats.sightChecks) : '–',
          time: route ? timeInWords(ms) : '–',
        }}
      />
      <Sentence text={sentence} isProblem={problem !== undefined} />
      <div class="drawers">
        <Options
          runner={runner}
          onChange={(options) => {
            setRunner({ ...runner, options });
          }}
        />
        <OpenList recording={recording} frame={shown} />
        <details>
          <summary>Export</summary>
          <div class="row">
            <button
              disabled={!route}
              onClick={() => {
                if (route) download(pathFile(route));
              }}
            >
              Path (JSON)
            </button>
            <button
              disabled={!route}
              onClick={() => {
                if (route) void pictureFile(current, route).then(download);
              }}
            >
              Picture (SVG)
            </button>
            <button
              onClick={() => {
                download(programFile(current, runner));
              }}
            >
              Query (TypeScript)
            </button>
          </div>
        </details>
      </div>
    </section>
  );
}

/**
 * A box that grows to hold its text and never shrinks, so that stepping does not shake the page.
 * It does not grow during a drag, since that could move a map under the pointer.
 */
function Sentence({ text, isProblem }: { text: string; isProblem: boolean }): JSX.Element {
  const box = useRef<HTMLParagraphElement>(null);
  const isHeld = dragging.value;
  useLayoutEffect(() => {
    const { current } = box;
    if (current && !isHeld) current.style.minHeight = `${current.scrollHeight}px`;
  }, [text, isHeld]);
  return (
    <p ref={box} class={isProblem ? 'sentence problem' : 'sentence'}>
      {text}
    </p>
  );
}

function Options({
  runner,
  onChange,
}: {
  runner: Entrant;
  onChange: (options: AlgorithmOptions) => void;
}): JSX.Element {
  const chosen = Object.entries(runner.options).map(([name, value]) => `${name}: ${value}`);
  return (
    <details>
      <summary>Options {chosen.length > 0 && <small>{chosen.join(', ')}</small>}</summary>
      <div class="row">
        {Object.entries(OPTION_VALUES).map(([name, { label, values }]) => {
          const others = Object.fromEntries(Object.entries(runner.options).filter(([other]) => other !== name));
          const missing = whyNotOption(runner, { [name]: values[0] });
          const choices = values.map((value) => ({
            value,
            label: String(value),
            whyNot: whyNotOption(runner, { ...others, [name]: value }) && 'not with the other options',
          }));
          return (
            <Select<AlgorithmOptions[string] | undefined>
              label={label}
              value={runner.options[name]}
              whyNot={missing}
              choices={
                missing
                  ? [{ value: undefined, label: `not in ${labelOf(runner.algorithm)}` }]
                  : [{ value: undefined, label: 'default' }, ...choices]
              }
              onChange={(value) => {
                onChange(value === undefined ? others : { ...others, [name]: value });
              }}
            />
          );
        })}
      </div>
    </details>
  );
}

function OpenList({
  recording,
  frame: shown,
}: {
  recording: Recording | undefined;
  frame: number | null;
}): JSX.Element {
  const isOpen = useSignal(false);
  const { grid } = scenario.value;
  const open = (isOpen.value && recording?.openAt(shown ?? recording.frameCount)) || [];
  const best = open.slice(0, LISTED_VERTICES).flatMap((event) => recording?.event(event) ?? []);
  return (
    <details onToggle={(event) => (isOpen.value = event.currentTarget.open)}>
      <summary>
        Open list{' '}
        {isOpen.value && (
          <small>
            the best {best.length} of {whole(open.length)}
          </small>
        )}
      </summary>
      <table>
        <thead>
          <tr>
            {['vertex', 'g', 'h', 'f', 'parent'].map((name) => (
              <th scope="col">{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {best.map(({ type, at, from, third, g, h }) => (
            <tr>
              {[
                (type === 'queue' ? [at, third] : [at]).map((point) => place(toWorld(grid, point))).join(' to '),
                length(g),
                length(h),
                length(g + h),
                place(toWorld(grid, from)),
              ].map((cell) => (
                <td>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </details>
  );
}
