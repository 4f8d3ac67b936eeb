declare module 'l1-path-finder' {
  import type { NdArray } from 'ndarray';

  export default function createPlanner(walls: NdArray): {
    search(startX: number, startY: number, goalX: number, goalY: number, path?: number[]): number;
  };
}
