// Draws vehicles and their routes. All is in cells.
import type { Point } from 'anyangle';
import type { Pose, VehiclePose } from 'anyangle/vehicle';
import { arrowhead } from './draw-map.ts';
import type { Pen } from './pen.ts';

export function boxOf(back: number, front: number, width: number): Point[] {
  return [
    { x: front, y: -width / 2 },
    { x: front, y: width / 2 },
    { x: back, y: width / 2 },
    { x: back, y: -width / 2 },
  ];
}

/** Where a point of a body lies on the map, when the body has this pose. */
export function carried({ x, y, yaw }: Pose, point: Point): Point {
  return {
    x: x + Math.cos(yaw) * point.x - Math.sin(yaw) * point.y,
    y: y + Math.sin(yaw) * point.x + Math.cos(yaw) * point.y,
  };
}

function outlineAt(pose: Pose, footprint: readonly Point[]): Point[] {
  return [...footprint, footprint[0]].map((corner) => carried(pose, corner));
}

/** A body, with an arrowhead at its front. */
export function drawBody(pen: Pen, pose: Pose, footprint: readonly Point[], color: string, opacity: number): void {
  const outline = outlineAt(pose, footprint);
  const nose = carried(pose, { x: 0.8 * Math.max(...footprint.map(({ x }) => x)), y: 0 });
  pen.areas([outline], color, opacity);
  pen.lines([outline, arrowhead(pen, pose, nose, 9)], color, 2);
}

/** Draws the ground that the body sweeps, and the way of its origin. The way is dashed where the vehicle reverses. */
export function drawDrive(pen: Pen, poses: readonly VehiclePose[], footprint: readonly Point[]): void {
  const { palette } = pen;
  pen.areas(
    poses.map((pose) => outlineAt(pose, footprint)),
    palette.path,
    0.14,
  );
  const stretches: { points: Point[]; reverse: boolean }[] = [];
  for (const [index, pose] of poses.slice(1).entries()) {
    if (stretches.at(-1)?.reverse !== pose.reverse) stretches.push({ points: [poses[index]], reverse: pose.reverse });
    stretches[stretches.length - 1].points.push(pose);
  }
  for (const { points, reverse } of stretches)
    pen.lines([points], reverse ? palette.shortest : palette.path, 3, reverse ? [6, 6] : []);
}
