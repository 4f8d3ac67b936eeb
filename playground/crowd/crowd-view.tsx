import type { JSX } from 'preact';
import { scenesView } from '../scenes-view.tsx';
import { HordeScene } from './horde-scene.tsx';
import { TeamsScene } from './teams-scene.tsx';

export const CrowdView: () => JSX.Element = scenesView('A crowd', {
  Teams: {
    Scene: TeamsScene,
    lead: 'Soldiers and tanks give way to each other, and go round what you build and the foe at the gate.',
  },
  Horde: {
    Scene: HordeScene,
    lead: 'Thousands chase the pointer. They share one field of directions, and spread out where it is crowded.',
  },
});
