import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import { Segments } from './controls.tsx';

interface Scene {
  Scene: () => JSX.Element;
  lead: string;
}

/** Makes a view that shows one of some scenes at a time. It remembers which while other views are shown. */
export function scenesView(title: string, scenes: Record<string, Scene>): () => JSX.Element {
  const names = Object.keys(scenes);
  const chosen = signal(names[0]);
  return function ScenesView() {
    const { Scene, lead } = scenes[chosen.value];
    return (
      <main class="scenes">
        <div class="lead">
          <h1>{title}</h1>
          <Segments
            label="Scene"
            value={chosen.value}
            choices={names.map((value) => ({ value, label: value }))}
            onChange={(name) => (chosen.value = name)}
          />
          <p>{lead}</p>
        </div>
        <Scene />
      </main>
    );
  };
}
