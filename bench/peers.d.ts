declare module 'l1-path-finder' {
  import type { NdArray } from 'ndarray';

  export default function createPlanner(walls: NdArray): {
    search(startX: number, startY: number, goalX: number, goalY: number, path?: number[]): number;
  };
}

// Its own declarations import without extensions, which Node's resolution refuses.
declare module 'recast-navigation' {
  export function init(): Promise<void>;
  export class NavMeshQuery {
    constructor(mesh: object, options: { maxNodes: number });
    computePath<V>(start: V, end: V, options: object): { path: V[] };
    destroy(): void;
  }
}

declare module 'recast-navigation/generators' {
  export function generateTiledNavMesh(
    positions: number[],
    indices: number[],
    config: object,
  ): { success: true; navMesh: { destroy(): void } } | { success: false; error: string };
}
