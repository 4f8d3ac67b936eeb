// Records robots, and makes an SVG that plays them in a loop. It expects a grid whose cells are one unit.
import type { Grid, Point } from 'anyangle';
import type { Robot, RobotState } from 'anyangle/fleet';
import { toSvg } from 'anyangle/formats';

const COLORS: Partial<Record<RobotState, string>> = { dwelling: '#2a9d55', waiting: '#e69f00', halted: '#d62828' };
const DRIVING = '#1f6fd0';

export class Film {
  private readonly grid: Grid;
  private readonly radius: number;
  private readonly marks: string[];
  /** For each robot, its place and its colour in each frame. */
  private readonly frames: { place: string; color: string }[][] = [];

  constructor(grid: Grid, radius: number, { stations, chargers }: { stations: Point[]; chargers: Point[] }) {
    const mark =
      (letter: string) =>
      ({ x, y }: Point) =>
        `<rect x="${x - 0.5}" y="${y - 0.5}" width="1" height="1" fill="#cfe8d5"/><text transform="translate(${x} ${y}) scale(0.07)" y="3.5" font-size="10" font-family="sans-serif" text-anchor="middle">${letter}</text>`;
    this.grid = grid;
    this.radius = radius;
    this.marks = [...stations.map(mark('S')), ...chargers.map(mark('C'))];
  }

  shoot(robots: Robot[]): void {
    for (const [index, { position, state }] of robots.entries()) {
      const place = `${position.x.toFixed(1)},${position.y.toFixed(1)}`;
      (this.frames[index] ??= []).push({ place, color: COLORS[state] ?? DRIVING });
    }
  }

  toSvg(seconds: number): string {
    const loop = `dur="${seconds}s" repeatCount="indefinite"`;
    const bodies = this.frames.map((frames) => {
      const places = frames.map(({ place }) => place).join(';');
      const colors = frames.map(({ color }) => color).join(';');
      return [
        `<circle r="${this.radius}" fill="${DRIVING}" transform="translate(${frames[0].place})">`,
        `<animateTransform attributeName="transform" type="translate" values="${places}" ${loop}/>`,
        `<animate attributeName="fill" calcMode="discrete" values="${colors}" ${loop}/></circle>`,
      ].join('');
    });
    return toSvg(this.grid).replace('</svg>', `${[...this.marks, ...bodies].join('\n')}\n</svg>`);
  }
}
