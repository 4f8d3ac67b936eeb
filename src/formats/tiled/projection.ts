// Tiled draws on a screen, and paths are planned on the ground. On isometric and oblique maps the two differ.
import type { Point } from '../../grid/point.ts';
import type { TiledMap } from './schema.ts';

/** The linear maps between three kinds of coordinates: those of saved objects, the screen's and the ground's. */
export interface Projection {
  /** The size of a tile on the ground: its pixels, or 1 on an isometric map. */
  readonly tile: Point;
  /** From the coordinates in which objects are saved. */
  objectToScreen(point: Point): Point;
  toGround(screen: Point): Point;
  toScreen(ground: Point): Point;
  /** How far a layer's offset moves its tiles' squares. On an isometric map it is a height, and moves nothing. */
  tileShift(offset: Point): Point;
  /** Where the picture of the tile at (0, 0) has its bottom-left corner. */
  readonly tileFoot: Point;
}

type Layout = Pick<TiledMap, 'orientation' | 'height' | 'tilewidth' | 'tileheight' | 'skewx' | 'skewy'>;

export function projectionOf({ orientation, height, tilewidth, tileheight, skewx, skewy }: Layout): Projection {
  if (orientation === 'isometric') {
    // The ground's origin is the top of the diamond. Objects count in tile heights along both of its sides.
    const top = (height * tilewidth) / 2;
    return {
      tile: { x: 1, y: 1 },
      objectToScreen: ({ x, y }) => ({ x: top + ((x - y) * tilewidth) / (2 * tileheight), y: (x + y) / 2 }),
      toGround: ({ x, y }) => ({
        x: y / tileheight + (x - top) / tilewidth,
        y: y / tileheight - (x - top) / tilewidth,
      }),
      toScreen: ({ x, y }) => ({ x: top + ((x - y) * tilewidth) / 2, y: ((x + y) * tileheight) / 2 }),
      tileShift: () => ({ x: 0, y: 0 }),
      tileFoot: { x: top - tilewidth / 2, y: tileheight },
    };
  }
  const [xPerY, yPerX] = orientation === 'oblique' ? [skewx / tileheight, skewy / tilewidth] : [0, 0];
  const area = 1 - xPerY * yPerX;
  if (area === 0) throw new Error('The skew of the oblique map folds it into a line.');
  const toGround = ({ x, y }: Point): Point => ({ x: (x - xPerY * y) / area, y: (y - yPerX * x) / area });
  const toScreen = ({ x, y }: Point): Point => ({ x: x + xPerY * y, y: y + yPerX * x });
  return {
    tile: { x: tilewidth, y: tileheight },
    objectToScreen: toScreen,
    toScreen,
    toGround,
    tileShift: toGround,
    tileFoot: { x: xPerY * tileheight, y: tileheight },
  };
}
