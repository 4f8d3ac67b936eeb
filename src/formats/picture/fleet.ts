// A fleet's plan, as an SVG that plays it in a loop.
import type { Schedule } from '../../fleet/schedule.ts';
import type { MapReading } from '../reading.ts';
import { GROUND, LINK, ROUTE_COLORS, Scene } from './scene.ts';
import { listed, short, svgOf } from './svg.ts';

/** A plan that takes longer than this many seconds is played faster. */
const LONGEST_PLAY = 40;
/** The share of each loop for which the robots rest at their goals. */
const PAUSE = 0.1;

/** Robots are numbered from 1, and one with no path is grey. All set out at time 0 or later. */
export function toFleetSvg(map: MapReading, schedules: readonly Schedule[]): string {
  const scene = new Scene(map, [], {});
  const loop =
    (schedules.reduce((last, { points }) => Math.max(last, points[points.length - 1].time), 0) || 1) / (1 - PAUSE);
  const robots = schedules.map(({ status, radius, points }, index) => {
    const color = status === 'found' ? ROUTE_COLORS[index % ROUTE_COLORS.length] : LINK;
    const size = short(Math.max(radius / scene.grid.cellSize, scene.lineWidth));
    const places = points.map((point) => ({ ...point, ...scene.place(point) }));
    const goal = places[places.length - 1];
    // A robot that takes a link is drawn at the link's start until the time is up, and then jumps to its end.
    const frames = places.flatMap((place, at) =>
      place.byLink ? [{ ...places[at - 1], time: place.time }, place] : place,
    );
    const keys = [{ ...frames[0], time: 0 }, ...frames, { ...goal, time: loop }];
    const trail = places.map((place, at) => `${at === 0 || place.byLink ? 'M' : 'L'}${listed([place])}`).join('');
    const stroke = `fill="none" stroke="${color}" stroke-width="${short(scene.lineWidth / 3)}"`;
    return {
      ground: `<path d="${trail}" ${stroke} stroke-opacity="0.3"/><circle cx="${short(goal.x)}" cy="${short(goal.y)}" r="${size}" ${stroke}/>`,
      body: [
        `<g transform="translate(${listed([places[0]])})"><circle r="${size}" fill="${color}"/>`,
        `<text transform="scale(${short(size / 10)})" y="3.5" font-size="10" font-family="sans-serif" text-anchor="middle" fill="${GROUND}">${index + 1}</text>`,
        `<animateTransform attributeName="transform" type="translate" repeatCount="indefinite" dur="${short(Math.min(loop, LONGEST_PLAY))}s"`,
        ` values="${keys.map((key) => listed([key])).join(';')}" keyTimes="${keys.map(({ time }) => Number((time / loop).toFixed(6))).join(';')}"/></g>`,
      ].join(''),
    };
  });
  return svgOf(scene, [...robots.map(({ ground }) => ground), ...robots.map(({ body }) => body)]);
}
