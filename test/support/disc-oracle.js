// A disc's shortest path by brute force: every tangent and every arc round the walls' corners, and then Dijkstra.
import { clearance, gap, isWall } from './oracle.js';

/** The lines that touch two circles, as pairs of points. A radius may be 0. */
function tangents(a, b) {
  const heading = Math.atan2(b.y - a.y, b.x - a.x);
  return [1, -1].flatMap((flip) => {
    const cosine = (a.radius - flip * b.radius) / gap(a, b);
    if (!(Math.abs(cosine) <= 1)) return [];
    return [1, -1].map((side) => {
      const angle = heading + side * Math.acos(cosine);
      return [onCircle(a, angle), onCircle(b, flip > 0 ? angle : angle + Math.PI)];
    });
  });
}

function onCircle(circle, angle) {
  return { x: circle.x + circle.radius * Math.cos(angle), y: circle.y + circle.radius * Math.sin(angle), circle };
}

/** Returns the function that gives the length of the shortest path between two points, or Infinity. */
export function discLengths(rows, trueRadius) {
  // A little is taken off, so that an exact fit passes.
  const radius = trueRadius - 2e-7;
  const isClear = (a, b) => clearance(rows, a, b, trueRadius) >= trueRadius - 3e-7;
  const circles = [];
  for (let y = 1; y < rows.length; y++) {
    for (let x = 1; x < rows[0].length; x++) {
      const walls = [-1, 0]
        .flatMap((dx) => [-1, 0].map((dy) => [dx, dy]))
        .filter(([dx, dy]) => isWall(rows, x + dx, y + dy));
      if (walls.length === 1)
        circles.push({ x, y, radius, middle: Math.atan2(-0.5 - walls[0][1], -0.5 - walls[0][0]) });
    }
  }
  const bearing = ({ x, y }, circle) => {
    const angle = Math.atan2(y - circle.y, x - circle.x) - circle.middle;
    return Math.atan2(Math.sin(angle), Math.cos(angle));
  };
  const isOnArc = (point) => point.circle.radius === 0 || Math.abs(bearing(point, point.circle)) < Math.PI / 4 + 1e-7;
  const clearTangents = (a, b) => tangents(a, b).filter(([p, q]) => isOnArc(p) && isOnArc(q) && isClear(p, q));
  /** An arc comes nearest to a wall at one of its ends, or where it points at a corner. */
  const isArcClear = (circle, from, to) =>
    circles.every((other) => {
      const angle = bearing(other, circle);
      const point = onCircle(circle, circle.middle + angle);
      return other === circle || angle <= from || angle >= to || gap(point, other) > radius - 1e-7;
    });
  const fixed = circles.flatMap((a, index) => circles.slice(0, index).flatMap((b) => clearTangents(a, b)));

  return (start, goal) => {
    if (!isClear(start, start) || !isClear(goal, goal)) return Infinity;
    if (isClear(start, goal)) return gap(start, goal);
    const [first, last] = [start, goal].map((point) => ({ ...point, radius: 0 }));
    const lines = [
      ...fixed,
      ...circles.flatMap((circle) => [first, last].flatMap((end) => clearTangents(end, circle))),
    ];
    const edges = new Map(lines.flat().map((point) => [point, []]));
    const join = (a, b, length) => edges.get(a).push([b, length]) && edges.get(b).push([a, length]);
    for (const [a, b] of lines) join(a, b, gap(a, b));
    for (const circle of circles) {
      const stops = lines.flat().filter((point) => point.circle === circle);
      stops.sort((a, b) => bearing(a, circle) - bearing(b, circle));
      for (let index = 1; index < stops.length; index++) {
        const [from, to] = [stops[index - 1], stops[index]].map((point) => bearing(point, circle));
        if (isArcClear(circle, from, to)) join(stops[index - 1], stops[index], radius * (to - from));
      }
    }
    const open = new Map([...edges.keys()].filter((point) => point.circle === first).map((point) => [point, 0]));
    for (const closed = new Set(); open.size > 0;) {
      const [point, length] = [...open].reduce((best, entry) => (entry[1] < best[1] ? entry : best));
      if (point.circle === last) return length;
      open.delete(point);
      closed.add(point);
      for (const [next, step] of edges.get(point))
        if (!closed.has(next) && length + step < (open.get(next) ?? Infinity)) open.set(next, length + step);
    }
    return Infinity;
  };
}
