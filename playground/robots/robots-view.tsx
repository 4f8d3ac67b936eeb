import type { JSX } from 'preact';
import { scenesView } from '../scenes-view.tsx';
import { ForkliftScene } from './forklift-scene.tsx';
import { WarehouseScene } from './warehouse-scene.tsx';

export const RobotsView: () => JSX.Element = scenesView('Robots', {
  Forklift: {
    Scene: ForkliftScene,
    lead: 'Its whole body keeps clear of the walls, and it turns no tighter than it can.',
  },
  Warehouse: {
    Scene: WarehouseScene,
    lead: 'Robots fetch from the shelves and take turns at the stations. No two ever touch.',
  },
});
