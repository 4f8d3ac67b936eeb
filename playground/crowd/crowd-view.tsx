import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import { Segments } from '../controls.tsx';
import { HordeScene } from './horde-scene.tsx';
import { TeamsScene } from './teams-scene.tsx';

const SCENES = {
  Teams: {
    Scene: TeamsScene,
    lead: 'Units of two sizes give way to each other, keep formation, and go round what you build and those that hold their ground.',
  },
  Horde: {
    Scene: HordeScene,
    lead: 'Thousands chase the pointer. They share one field of directions, and spread out where it is crowded.',
  },
};
const scene = signal<keyof typeof SCENES>('Teams');

export function CrowdView(): JSX.Element {
  const { Scene, lead } = SCENES[scene.value];
  return (
    <main class="crowd">
      <div class="lead">
        <h1>A crowd</h1>
        <Segments
          label="Scene"
          value={scene.value}
          choices={(['Teams', 'Horde'] as const).map((value) => ({ value, label: value }))}
          onChange={(name) => (scene.value = name)}
        />
        <p>{lead}</p>
      </div>
      <Scene />
    </main>
  );
}
