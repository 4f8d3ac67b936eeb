// The plot of `compare --out`: time against path length, as SVG.
// Time is on a log scale.
// Excess length is on a square-root scale. That scale has a zero, and still spreads out the algorithms
// whose paths are all nearly the shortest.
import { ROUTE_COLORS, WALL } from '../formats/picture/scene.ts';
import { short } from '../formats/picture/svg.ts';
import { writeOut } from './out-file.ts';
import { tell } from './output.ts';
import type { Timing } from './race.ts';

export interface Dot {
  name: string;
  ms: number;
  /** How much more the algorithm's paths cost than the best ones. 0.01 is 1% more. */
  excess: number;
  lowerQuartileMs?: number;
  upperQuartileMs?: number;
}

// The edges of the plot's frame, in pixels.
const LEFT = 64;
const TOP = 24;
const RIGHT = 620;
const BOTTOM = 400;
/** The width of the whole picture, in pixels. It leaves room for a column of names to the right of the frame. */
const WIDTH = 860;
/** The height of one name in that column, in pixels. */
const LINE = 15;

const asText = (text: string): string =>
  text.replace(/[<>&\p{Cc}]/gu, (letter) => (letter < ' ' ? ' ' : `&#${letter.charCodeAt(0)};`));
const text = (x: number, y: number, words: string, more = ''): string =>
  `<text x="${short(x)}" y="${short(y)}" ${more}>${asText(words)}</text>`;
const line = (from: number[], to: number[], color: string, more = ''): string =>
  `<path d="M${from.map(short).join()}L${to.map(short).join()}" stroke="${color}" ${more}/>`;

/** The numbers 1, 2 and 5 times a power of ten, from `least` to `most`. */
function roundNumbers(least: number, most: number): number[] {
  const numbers: number[] = [];
  for (let power = Math.floor(Math.log10(least)); 10 ** power <= most; power++)
    numbers.push(...[1, 2, 5].map((digit) => Number(`${digit}e${power}`)));
  return numbers.filter((number) => number >= least && number <= most);
}

/** Does nothing without a file. */
export function writePlot(file: string | undefined, all: Dot[], timing: Timing, yardstick: string): void {
  const dots = all
    .filter(({ ms, excess }) => ms > 0 && excess < Infinity)
    .sort((a, b) => b.excess - a.excess || b.ms - a.ms);
  if (file === undefined) return;
  if (dots.length > 0) writeOut(file, toPlot(dots, timing, yardstick));
  else tell('note', `${file} is not written, since no path was found.`);
}

/** `dots` must be sorted by excess, the greatest first. */
function toPlot(dots: Dot[], timing: Timing, yardstick: string): string {
  const spans = dots.map(({ ms, lowerQuartileMs, upperQuartileMs }) => [
    lowerQuartileMs || ms,
    upperQuartileMs || ms,
    ms,
  ]);
  const fastest = Math.min(...spans.flat()) / 1.7;
  const slowest = Math.max(...spans.flat()) * 1.7;
  const worst = Math.max(100 * dots[0].excess, 0.01);
  const [longest] = roundNumbers(worst, 10 * worst);
  const x = (ms: number): number => LEFT + ((RIGHT - LEFT) * Math.log(ms / fastest)) / Math.log(slowest / fastest);
  const y = (percent: number): number => BOTTOM - 12 - (BOTTOM - 12 - TOP) * Math.sqrt(Math.max(0, percent) / longest);

  // Each name is level with its dot, unless that is too near to the name below.
  const levels = dots.map(({ excess }) => y(100 * excess));
  for (let index = dots.length - 2; index >= 0; index--)
    levels[index] = Math.min(levels[index], levels[index + 1] - LINE);
  const top = Math.min(0, levels[0] - LINE);
  const hasSpread = dots[0].lowerQuartileMs !== undefined;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 ${short(top)} ${WIDTH} ${short(BOTTOM + 50 - top)}" width="${WIDTH}" font-family="sans-serif" font-size="12" fill="${WALL}">`,
    `<rect y="${short(top)}" width="100%" height="100%" fill="white"/>`,
    ...roundNumbers(fastest, slowest).flatMap((ms) => [
      line([x(ms), TOP], [x(ms), BOTTOM], '#e6e8eb'),
      text(x(ms), BOTTOM + 16, String(ms), 'text-anchor="middle" font-size="10"'),
    ]),
    ...[0, ...roundNumbers(longest / 100, longest)].flatMap((percent) => [
      line([LEFT, y(percent)], [RIGHT, y(percent)], '#e6e8eb'),
      text(LEFT - 6, y(percent) + 4, String(percent), 'text-anchor="end" font-size="10"'),
    ]),
    text(
      (LEFT + RIGHT) / 2,
      BOTTOM + 38,
      `Milliseconds for a ${timing} query${hasSpread ? ': the mean, and the middle half' : ''}`,
      'text-anchor="middle"',
    ),
    text(-(TOP + BOTTOM) / 2, 18, `Percent over the ${yardstick} path`, 'text-anchor="middle" transform="rotate(-90)"'),
    ...dots.flatMap(({ name, ms, excess }, index) => {
      const color = ROUTE_COLORS[index % ROUTE_COLORS.length];
      const level = y(100 * excess);
      return [
        line([x(ms), level], [RIGHT + 10, levels[index]], color, 'stroke-opacity="0.5" stroke-dasharray="2 3"'),
        line([x(spans[index][0]), level], [x(spans[index][1]), level], color, 'stroke-width="3" stroke-opacity="0.5"'),
        `<circle cx="${short(x(ms))}" cy="${short(level)}" r="5" fill="${color}"/>`,
        text(RIGHT + 14, levels[index] + 4, name, `fill="${color}"`),
      ];
    }),
    '</svg>\n',
  ].join('\n');
}
