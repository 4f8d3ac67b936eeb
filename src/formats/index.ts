/**
 * Map readers, ROS messages and pictures. It runs anywhere.
 *
 * @module anyangle/formats
 */
export { type NavPath, type NavPathOptions, type Stamp, toNavPath } from './nav-path.ts';
export { toPng } from './picture/png.ts';
export type { PictureOptions } from './picture/scene.ts';
export { toSvg } from './picture/svg.ts';
export { readQueries } from './queries.ts';
export type { QueryList, QueryRow } from './query-list.ts';
export { readMap, readVoxelMap } from './read-map.ts';
export type { LdtkOptions, MapObject, MapOptions, MapReading, Read, RosOptions, TiledOptions } from './reading.ts';
export { fromOccupancyGrid, type OccupancyGrid } from './ros.ts';
export { fromTiled } from './tiled/index.ts';
