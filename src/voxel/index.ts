/**
 * Paths through voxels.
 *
 * @module anyangle/3d
 */
export type { VoxelAlgorithm } from './search.ts';
export { type PointCloud, type PointCloudOptions, type ScanOptions, type VoxelFrame, VoxelGrid } from './voxel-grid.ts';
export { VoxelPlanner, type VoxelPlannerOptions, type VoxelQueryOptions, type VoxelRoute } from './voxel-planner.ts';
export type { Point3 } from './voxels.ts';
