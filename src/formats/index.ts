/**
 * Map readers, ROS messages and pictures. It runs anywhere.
 *
 * @module anyangle/formats
 */
export { type FleetPoint, type NavPath, type NavPathOptions, type Stamp, toNavPath } from './ros/nav-path.ts';
export { choicesOf, type MapChoices } from './choices.ts';
export { toPng } from './picture/png.ts';
export type { PictureOptions } from './picture/scene.ts';
export { toSvg } from './picture/svg.ts';
export { readQueries } from './queries.ts';
export type { QueryList, QueryRow } from './query-list.ts';
export { readMap, readVoxelMap } from './read-map.ts';
export type { LdtkOptions, MapObject, MapOptions, MapReading, Read, RosOptions, TiledOptions } from './reading.ts';
export { type CostmapOptions, fromCostmap, fromOccupancyGrid, hasSameLayout, updateOccupancyGrid } from './ros/live.ts';
export { type KeepoutOptions, type SpeedMaskOptions, withKeepoutMask, withSpeedMask } from './ros/masks.ts';
export type { Costmap, CostmapUpdate, MapMessage, OccupancyGrid, OccupancyGridUpdate, Pose } from './ros/messages.ts';
export { fromPointCloud2, type PointCloud2 } from './ros/point-cloud.ts';
export { fromTiled } from './tiled/index.ts';
