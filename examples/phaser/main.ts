// A small strategy scene: units of two sizes, mud, click-to-move and buildings. All distances are in pixels.
import { PathQueue, Planner, type Point } from 'anyangle';
import { fromTiled } from 'anyangle/formats';
import Phaser from 'phaser';
import tilesUrl from '../maps/tiles.png';
import village from '../maps/village.json';

// The tiles' "collides" property makes the walls, and their "cost" property the mud.
const { grid } = fromTiled(village, { costProperty: 'cost' });
const SMALL = { radius: 10, speed: 0.22, color: 0x1c7ed6 };
const LARGE = { radius: 26, speed: 0.16, color: 0x7048e8 };
/** One planner for each size of unit. They share the grid, and follow its edits by themselves. */
const planners = new Map([SMALL, LARGE].map((kind) => [kind, new Planner(grid, { radius: kind.radius })]));
const queue = new PathQueue();

class Unit {
  path: Point[] = [];
  readonly body: Phaser.GameObjects.Arc;
  private readonly planner: Planner;
  private readonly kind: typeof SMALL;
  private order: AbortController | undefined;

  constructor(scene: Phaser.Scene, kind: typeof SMALL, at: Point) {
    this.kind = kind;
    this.planner = planners.get(kind) as Planner;
    this.body = scene.add.circle(at.x, at.y, kind.radius, kind.color, 0.85).setStrokeStyle(2, 0xffffff).setDepth(2);
  }

  /** A new order replaces the last. `nearest` makes sense of a click on a wall, and `escape` of a building on top of the unit. */
  goTo(goal: Point): void {
    this.order?.abort();
    this.path = [];
    const { signal } = (this.order = new AbortController());
    const search = this.planner.search(this.body, goal, { nearest: true, escape: 4 * grid.cellSize });
    queue.add(search, { signal }).then(
      (route) => (this.path = route.path),
      (error: unknown) => signal.aborted || console.error(error),
    );
  }

  get isBlocked(): boolean {
    return !this.planner.isClear([this.body, ...this.path]);
  }

  walk(milliseconds: number): void {
    const { body, path } = this;
    if (path.length === 0) return;
    const { col, row } = grid.cellAt(body);
    const stride = (this.kind.speed * milliseconds) / (grid.isBlocked(col, row) ? 1 : grid.getCost(col, row));
    const share = Math.min(1, stride / Phaser.Math.Distance.BetweenPoints(body, path[0]));
    body.setPosition(Phaser.Math.Linear(body.x, path[0].x, share), Phaser.Math.Linear(body.y, path[0].y, share));
    if (share === 1) path.shift();
  }
}

class Village extends Phaser.Scene {
  private units: Unit[] = [];
  private flag: Point | undefined;
  private buildings = 0;
  private lines!: Phaser.GameObjects.Graphics;

  preload(): void {
    this.load.image('tiles', tilesUrl);
    this.load.tilemapTiledJSON('village', village);
  }

  create(): void {
    const map = this.make.tilemap({ key: 'village' });
    const tiles = map.addTilesetImage('tiles') as Phaser.Tilemaps.Tileset;
    for (const layer of map.layers) map.createLayer(layer.name, tiles);
    this.lines = this.add.graphics().setDepth(1);
    this.units = [SMALL, SMALL, SMALL, SMALL, LARGE, LARGE].map(
      (kind, index) => new Unit(this, kind, { x: 64 + 64 * (index % 2), y: 400 + 56 * (index >> 1) }),
    );
    this.input.mouse?.disableContextMenu();
    this.input.on('pointerdown', (pointer: Phaser.Input.Pointer) => {
      const point = { x: pointer.worldX, y: pointer.worldY };
      if (pointer.rightButtonDown()) this.build(point);
      else this.flag = point;
      for (const unit of this.units)
        if (!pointer.rightButtonDown() || unit.isBlocked) unit.goTo(this.flag ?? unit.body);
    });
  }

  update(_time: number, milliseconds: number): void {
    queue.update({ ms: 2 });
    this.lines.clear().lineStyle(2, 0xffffff, 0.7);
    for (const unit of this.units) {
      unit.walk(milliseconds);
      this.lines.strokePoints([unit.body, ...unit.path]);
    }
    const { flag, units } = this;
    const walking = units.filter((unit) => unit.path.length > 0).length;
    const arrived = units.filter((unit) => flag && Phaser.Math.Distance.BetweenPoints(unit.body, flag) < 1).length;
    (document.getElementById('status') as HTMLElement).textContent =
      `${walking} walking, ${arrived} at the flag. Buildings: ${this.buildings}`;
  }

  /** Two cells by two. */
  private build(point: Point): void {
    const { col, row } = grid.cellAt(point);
    const cells = [0, 1, 2, 3].map((corner) => ({ col: col + (corner & 1), row: row + (corner >> 1) }));
    if (cells.some((cell) => grid.isBlocked(cell.col, cell.row))) return;
    for (const cell of cells) grid.setBlocked(cell.col, cell.row, true);
    const side = grid.cellSize;
    this.add.rectangle((col + 1) * side, (row + 1) * side, 2 * side, 2 * side, 0xb5532a).setStrokeStyle(2, 0x5c2a15);
    this.buildings++;
  }
}

new Phaser.Game({
  type: Phaser.CANVAS,
  width: grid.width * grid.cellSize,
  height: grid.height * grid.cellSize,
  banner: false,
  audio: { noAudio: true },
  scene: Village,
});
