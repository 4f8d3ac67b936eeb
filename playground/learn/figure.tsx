import { useComputed } from '@preact/signals';
import { Grid, Planner, type Route } from 'anyangle';
import type { ComponentChildren, JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Picture } from '../canvas/draw.ts';
import { MapCanvas } from '../canvas/map-canvas.tsx';
import type { Pen } from '../canvas/pen.ts';
import { Key, Segments, Slider } from '../controls.tsx';
import { isLonger, narrate } from '../model/narration.ts';
import type { Event } from '../model/recording.ts';
import { Run } from '../model/run.ts';
import { copyOf, labelOf, type Scenario, SHORTEST } from '../model/scenario.ts';
import { goTo } from '../model/address.ts';
import { frame as raceFrame, replace } from '../model/store.ts';
import { length, REASONS } from '../model/words.ts';
import { figures } from './progress.ts';

/** What a lesson's text is computed from. `own` is the first entrant's route, and `rival` the second's. */
export interface Facts {
  scenario: Scenario;
  own: Route;
  rival: Route;
  /** Absent where cells have different costs. */
  shortest: Route | undefined;
  sight: NonNullable<Picture['sight']>;
}

/** A figure's own drawing and finding, in the place of a search. With a `duration`, a slider sets the time. */
export interface Display {
  draw: (pen: Pen, time: number) => void;
  finding: string;
  duration?: number;
}

export interface Lesson {
  title: string;
  make: () => Scenario;
  /** The idea, which holds wherever the ends are dragged. */
  text: ComponentChildren;
  /** What the figure shows now. */
  finding?: (facts: Facts) => ComponentChildren;
  display?: (scenario: Scenario) => Display;
  /** What is drawn besides the first entrant's path. */
  shows: ('search' | 'rival' | 'shortest' | 'sight' | 'rules' | 'radius')[];
  /** The figure opens on the first frame of which this is true. */
  opensOn?: (events: Event[], frame: number) => boolean;
}

function sightBetween({ grid, rule, start, goal }: Scenario): Facts['sight'] {
  // The cells that the line meets are those which, as the only wall, would block it.
  const probe = new Grid(grid.width, grid.height);
  const planner = new Planner(probe, { rule });
  const cells = Array.from({ length: grid.width * grid.height }, (_, index) => ({
    col: index % grid.width,
    row: Math.floor(index / grid.width),
  })).filter(({ col, row }) => {
    probe.setBlocked(col, row, true);
    const blocks = !planner.isClear([start, goal]);
    probe.setBlocked(col, row, false);
    return blocks;
  });
  return { clear: new Planner(grid, { rule }).isClear([start, goal]), cells };
}

function openingFrame({ recording }: Run, { opensOn }: Lesson): number | null {
  const frames = Array.from({ length: recording?.frameCount ?? 0 }, (_, index) => index + 1);
  return frames.find((frame) => recording && opensOn?.(recording.eventsOf(frame), frame)) ?? null;
}

export function Section({ lesson, number }: { lesson: Lesson; number: number }): JSX.Element {
  const saved = useComputed(() => figures.value[lesson.title] as (typeof figures.value)[string] | undefined).value;
  const made = useMemo(lesson.make, [lesson]);
  const scenario = useMemo(() => ({ ...made, ...saved?.changes }), [made, saved?.changes]);
  const save = (shown: number | null, changes?: NonNullable<typeof saved>['changes']): void => {
    const merged = changes ? { ...saved?.changes, ...changes } : (saved?.changes ?? {});
    figures.value = { ...figures.value, [lesson.title]: { changes: merged, frame: shown } };
  };
  const [own, rival, reference] = useMemo(
    () =>
      [...scenario.entrants, SHORTEST].map((runner, index) => {
        const run = new Run(scenario, runner);
        run.solve(Infinity);
        if (index === 0) run.record(Infinity);
        return run;
      }),
    [scenario],
  );
  const shows = (what: Lesson['shows'][number]): boolean => lesson.shows.includes(what);
  const sight = useMemo(() => (shows('sight') ? sightBetween(scenario) : { clear: false, cells: [] }), [scenario]);
  const frame = useMemo(() => (saved ? saved.frame : openingFrame(own, lesson)), [saved]);
  const frames = own.recording?.frameCount ?? 0;
  const shortest = reference.route;
  const display = useMemo(() => lesson.display?.(scenario), [scenario]);
  const duration = display?.duration ?? 0;
  const time = Math.min(duration, saved?.time ?? 0.15 * duration);
  const pictureOf = (): Picture => {
    if (display) {
      return {
        scenario,
        frame: null,
        overlay: (pen) => {
          display.draw(pen, time);
        },
      };
    }
    if (shows('sight')) return { scenario, frame: null, sight };
    return {
      scenario,
      frame,
      route: own.route,
      recording: shows('search') ? own.recording : undefined,
      rival: shows('rival') ? rival.route : undefined,
      shortest: shows('shortest') && own.route && isLonger(own.route, shortest) ? shortest : undefined,
    };
  };
  const picture = pictureOf();
  const failure = own.route?.status === 'no-path' && !shows('sight') ? REASONS[own.route.reason] : undefined;
  const [ownName, rivalName] = scenario.entrants.map(({ algorithm }) => labelOf(algorithm));

  return (
    <section class="lesson" aria-label={lesson.title}>
      <div class="prose">
        <h2>
          <small>{number}</small> {lesson.title}
        </h2>
        {lesson.text}
      </div>
      <figure>
        <MapCanvas
          label={lesson.title}
          picture={picture}
          onMove={(end, point) => {
            save(null, { [end]: point });
          }}
        />
        <figcaption>
          {shows('search') && (
            <Slider
              label="Progress"
              value={frame ?? frames + 1}
              max={frames + 1}
              onChange={(to) => {
                save(to > frames ? null : to);
              }}
            >
              {frame === null ? 'finished' : `${frame} of ${frames}`}
            </Slider>
          )}
          {display?.duration !== undefined && (
            <Slider
              label="Time"
              value={time}
              max={duration}
              step={duration / 200}
              onChange={(to) => {
                figures.value = { ...figures.value, [lesson.title]: { changes: {}, ...saved, frame: null, time: to } };
              }}
            >
              {time.toFixed(1)} s
            </Slider>
          )}
          {shows('radius') && (
            <Slider
              label="Radius"
              value={scenario.radius}
              max={1.5}
              step={0.05}
              onChange={(radius) => {
                save(null, { radius });
              }}
            />
          )}
          {frame !== null && <p class="sentence">{narrate(own.recording, frame, scenario, scenario.entrants[0])}</p>}
          <div class="row">
            {shows('rules') && (
              <Segments
                label="Rule"
                value={scenario.rule}
                choices={(['touch', 'squeeze', 'centers'] as const).map((rule) => ({ value: rule, label: rule }))}
                onChange={(rule) => {
                  save(null, { rule });
                }}
              />
            )}
            {frame === null && !failure && picture.route && (
              <Key kind="path">
                {ownName} {length(picture.route.cost)}
              </Key>
            )}
            {frame === null && picture.rival && picture.rival.status !== 'no-path' && (
              <Key kind="rival">
                {rivalName} {length(picture.rival.cost)}
              </Key>
            )}
            {frame === null && picture.shortest && (
              <Key kind="shortest">shortest {length(picture.shortest.length)}</Key>
            )}
            <button
              class="end"
              disabled={!saved}
              onClick={() => {
                figures.value = Object.fromEntries(
                  Object.entries(figures.value).filter(([title]) => title !== lesson.title),
                );
              }}
            >
              Reset
            </button>
            <button
              hidden={display !== undefined}
              onClick={() => {
                goTo('race');
                replace({ ...scenario, grid: copyOf(scenario.grid) });
                raceFrame.value = frame;
              }}
            >
              Open in Race
            </button>
          </div>
        </figcaption>
      </figure>
      <p class="finding">
        {failure ??
          display?.finding ??
          (own.route &&
            rival.route &&
            lesson.finding?.({ scenario, own: own.route, rival: rival.route, shortest, sight }))}
      </p>
    </section>
  );
}
