// A `sensor_msgs/PointCloud2` is rows of points, each point a record of bytes whose layout `fields` gives.
//
//    | x y z ... padding | x y z ... padding | padding |
//    |<-- point_step --->|
//    |<------------------- row_step ------------------>|
import * as v from 'valibot';
import { listed, parse, quoted } from '../reading.ts';
import { bytes, count, fromBase64 } from './fields.ts';

/** The parts of a `sensor_msgs/PointCloud2` that are read. */
export interface PointCloud2 {
  height: number;
  width: number;
  fields: readonly { name: string; offset: number; datatype: number; count?: number }[];
  is_bigendian: boolean;
  point_step: number;
  row_step: number;
  /** Bytes, as numbers or in base64. */
  data: ArrayLike<number> | string;
}

const NAME = 'The PointCloud2';
const Message = v.object({
  height: count,
  width: count,
  fields: v.array(v.object({ name: v.string(), offset: count, datatype: count })),
  is_bigendian: v.boolean(),
  point_step: count,
  row_step: count,
  data: bytes,
});
type Message = v.InferOutput<typeof Message>;

interface Datatype {
  readonly size: number;
  read(view: DataView, at: number, isLittleEndian: boolean): number;
}

/** By the numbers that `sensor_msgs/PointField` gives them. */
const DATATYPES = new Map<number, Datatype>([
  [1, { size: 1, read: (view, at) => view.getInt8(at) }],
  [2, { size: 1, read: (view, at) => view.getUint8(at) }],
  [3, { size: 2, read: (view, at, isLittleEndian) => view.getInt16(at, isLittleEndian) }],
  [4, { size: 2, read: (view, at, isLittleEndian) => view.getUint16(at, isLittleEndian) }],
  [5, { size: 4, read: (view, at, isLittleEndian) => view.getInt32(at, isLittleEndian) }],
  [6, { size: 4, read: (view, at, isLittleEndian) => view.getUint32(at, isLittleEndian) }],
  [7, { size: 4, read: (view, at, isLittleEndian) => view.getFloat32(at, isLittleEndian) }],
  [8, { size: 8, read: (view, at, isLittleEndian) => view.getFloat64(at, isLittleEndian) }],
]);

/**
 * The x, y and z of each point in turn, row by row, in the message's own TF frame. A point with no return stays NaN or
 * infinite, and `anyangle/3d` leaves those out.
 */
export function fromPointCloud2(message: PointCloud2): Float64Array {
  const cloud = parse(Message, message, NAME);
  const { width, height, point_step: pointStep } = cloud;
  if (width * height === 0) return new Float64Array(0);
  const axes = ['x', 'y', 'z'].map((name) => fieldOf(cloud, name));
  const data = bytesOf(cloud.data);
  checkLength(cloud, data.byteLength);

  const points = new Float64Array(3 * width * height);
  for (const [axis, { offset, datatype }] of axes.entries()) {
    for (let row = 0, next = axis; row < height; row++) {
      const first = row * cloud.row_step + offset;
      for (let col = 0; col < width; col++, next += 3)
        points[next] = datatype.read(data, first + col * pointStep, !cloud.is_bigendian);
    }
  }
  return points;
}

function fieldOf({ fields, point_step: pointStep }: Message, name: string): { offset: number; datatype: Datatype } {
  const field = fields.find((each) => each.name === name);
  if (!field) {
    const names = listed(fields.map((each) => quoted(each.name)));
    throw new Error(`${NAME} has no field "${name}". It has ${names}.`);
  }
  const { offset } = field;
  const datatype = DATATYPES.get(field.datatype);
  if (!datatype)
    throw new Error(`${NAME}'s field "${name}" has the datatype ${field.datatype}, but only 1 to 8 exist.`);
  if (offset + datatype.size > pointStep)
    throw new Error(
      `${NAME}'s field "${name}" ends at byte ${offset + datatype.size}, but its point_step is ${pointStep}.`,
    );
  return { offset, datatype };
}

function bytesOf(data: Message['data']): DataView {
  const array = typeof data === 'string' ? fromBase64(NAME, data) : data;
  const { buffer, byteOffset, byteLength } = array instanceof Uint8Array ? array : Uint8Array.from(array);
  return new DataView(buffer, byteOffset, byteLength);
}

/**
 * Throws if the data is too short for the points.
 * `row_step` matters only in a cloud of several rows. Many drivers leave it wrong when there is just one.
 */
function checkLength({ width, height, point_step: pointStep, row_step: rowStep }: Message, length: number): void {
  const rowLength = width * pointStep;
  if (height > 1 && rowStep < rowLength)
    throw new Error(`${NAME} has rows of ${width} points of ${pointStep} bytes, but its row_step is only ${rowStep}.`);
  const needed = (height - 1) * rowStep + rowLength;
  if (length < needed)
    throw new Error(`${NAME}'s ${width} × ${height} points need ${needed} bytes, but its data has ${length}.`);
}
