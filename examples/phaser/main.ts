// A small strategy scene: two teams, two sizes, mud, a road, a gate and buildings. All distances are in pixels.
import { Planner, type Point } from 'anyangle';
import { Crowd, spread, type Unit } from 'anyangle/crowd';
import { fromTiled } from 'anyangle/formats';
import Phaser from 'phaser';
import tilesUrl from '../maps/tiles.png';
import village from '../maps/village.json';

// The tiles' "collides" property makes the walls, and their "cost" property the mud.
const { grid } = fromTiled(village, { costProperty: 'cost' });
const ROAD = { x: 32, y: 480, width: 896, height: 64 };
const GATE = { x: 448, y: 480, width: 64, height: 64 };
grid.addZone({ rect: ROAD }, { cost: 0.5 });

// The gate is a wall on the red team's view of the map, and only there.
const redView = grid.view((_col, _row, cost) => cost);
redView.addZone({ rect: GATE });
const TEAMS = [
  { map: grid, color: 0x1c7ed6, home: { x: 130, y: 390 } },
  { map: redView, color: 0xe03131, home: { x: 830, y: 390 } },
];
const SIZES = [
  { radius: 15, speed: 80, count: 4 },
  { radius: 8, speed: 100, count: 36 },
];

class Village extends Phaser.Scene {
  private readonly crowd = new Crowd();
  private readonly sprites = new Map<Unit, Phaser.GameObjects.Arc>();
  private selected: Unit[] = [];
  private buildings = 0;
  private marks!: Phaser.GameObjects.Graphics;

  preload(): void {
    this.load.image('tiles', tilesUrl);
    this.load.tilemapTiledJSON('village', village);
  }

  create(): void {
    const map = this.make.tilemap({ key: 'village' });
    const tiles = map.addTilesetImage('tiles') as Phaser.Tilemaps.Tileset;
    for (const layer of map.layers) map.createLayer(layer.name, tiles);
    this.paint(ROAD, 0xe9d8a6);
    this.paint(GATE, TEAMS[0].color).setAlpha(0.35);
    this.marks = this.add.graphics().setDepth(3);

    for (const { map: ground, color, home } of TEAMS) {
      for (const { radius, speed, count } of SIZES) {
        // One planner for each kind of unit. It follows the edits of its map by itself.
        const planner = new Planner(ground, { radius });
        for (const place of spread(planner, home, count)) {
          const sprite = this.add.circle(place.x, place.y, radius, color).setDepth(2);
          this.sprites.set(this.crowd.add(planner, place, { speed }), sprite);
        }
      }
    }
    this.input.mouse?.disableContextMenu();
    this.input.on('pointerup', (pointer: Phaser.Input.Pointer) => {
      if (pointer.rightButtonReleased()) this.build(pointer);
      else if (pointer.getDistance() > 8) this.select(boxOf(pointer));
      else this.crowd.moveGroup(this.selected, pointer, { formation: pointer.event.shiftKey ? 'keep' : undefined });
    });
    this.input.keyboard?.on('keydown-H', () => {
      for (const unit of this.selected) unit.hold();
    });
  }

  update(_time: number, milliseconds: number): void {
    this.crowd.update(milliseconds / 1000, { ms: 2 });
    for (const [{ position }, sprite] of this.sprites) sprite.setPosition(position.x, position.y);

    this.marks.clear().lineStyle(2, 0xffffff);
    for (const { position, radius } of this.selected) this.marks.strokeCircle(position.x, position.y, radius - 1);
    const pointer = this.input.activePointer;
    if (pointer.leftButtonDown()) this.marks.strokeRectShape(boxOf(pointer));

    const count = (state: string): number => this.crowd.units.filter((unit) => unit.state === state).length;
    (document.getElementById('status') as HTMLElement).textContent =
      `${this.selected.length} selected, ${count('moving') + count('waiting')} moving, ${count('arrived')} arrived. Buildings: ${this.buildings}`;
  }

  private select(box: Phaser.Geom.Rectangle): void {
    this.selected = this.crowd.units.filter(({ position }) => box.contains(position.x, position.y));
  }

  /** Two cells by two. Units under it step out, and those whose way it blocks go round. */
  private build(point: Point): void {
    const [x, y] = [point.x, point.y].map((value) => (Math.round(value / grid.cellSize) - 1) * grid.cellSize);
    const rect = { x, y, width: 2 * grid.cellSize, height: 2 * grid.cellSize };
    grid.addZone({ rect });
    this.paint(rect, 0xb5532a).setStrokeStyle(2, 0x5c2a15);
    this.buildings++;
  }

  private paint({ x, y, width, height }: typeof ROAD, color: number): Phaser.GameObjects.Rectangle {
    return this.add.rectangle(x, y, width, height, color).setOrigin(0);
  }
}

function boxOf({ downX, downY, x, y }: Phaser.Input.Pointer): Phaser.Geom.Rectangle {
  return Phaser.Geom.Rectangle.FromXY(downX, downY, x, y);
}

new Phaser.Game({
  type: Phaser.CANVAS,
  width: grid.width * grid.cellSize,
  height: grid.height * grid.cellSize,
  banner: false,
  audio: { noAudio: true },
  scene: Village,
});
