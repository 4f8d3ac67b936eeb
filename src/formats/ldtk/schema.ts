// The parts of LDtk's files that are read.
import * as v from 'valibot';

const Entity = v.object({
  __identifier: v.string(),
  iid: v.optional(v.string(), ''),
  px: v.optional(v.tuple([v.number(), v.number()]), [0, 0]),
  fieldInstances: v.nullish(v.array(v.object({ __identifier: v.string(), __value: v.optional(v.unknown()) })), []),
});
const Layer = v.object({
  __identifier: v.string(),
  __type: v.string(),
  __cWid: v.number(),
  __cHei: v.number(),
  __gridSize: v.number(),
  __pxTotalOffsetX: v.optional(v.number(), 0),
  __pxTotalOffsetY: v.optional(v.number(), 0),
  layerDefUid: v.optional(v.number()),
  intGridCsv: v.nullish(v.array(v.number())),
  intGrid: v.nullish(v.array(v.object({ coordId: v.number(), v: v.number() }))),
  entityInstances: v.nullish(v.array(Entity), []),
  gridTiles: v.nullish(v.array(v.unknown()), []),
});
export const Level = v.object({
  identifier: v.string(),
  iid: v.optional(v.string()),
  worldX: v.optional(v.number(), 0),
  worldY: v.optional(v.number(), 0),
  pxWid: v.optional(v.number(), Infinity),
  pxHei: v.optional(v.number(), Infinity),
  externalRelPath: v.nullish(v.string()),
  layerInstances: v.nullish(v.array(Layer)),
});
const World = v.object({
  identifier: v.optional(v.string()),
  worldLayout: v.nullish(v.string()),
  levels: v.array(Level),
});
const ValueNames = v.array(v.object({ value: v.optional(v.number()), identifier: v.nullish(v.string()) }));
export const Project = v.object({
  ...World.entries,
  worlds: v.optional(v.array(World), []),
  defs: v.object({ layers: v.array(v.object({ uid: v.number(), intGridValues: v.optional(ValueNames, []) })) }),
});
export type Layer = v.InferOutput<typeof Layer>;
export type Level = v.InferOutput<typeof Level>;
export type Project = v.InferOutput<typeof Project>;
