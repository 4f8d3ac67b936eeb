import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import { NumberField, Select } from '../controls.tsx';
import { report } from '../model/address.ts';
import { download, mapFile } from '../model/exports.ts';
import { GENERATORS, seeded } from '../model/generators.ts';
import { onMap } from '../model/maps.ts';
import { openFiles } from '../model/opening.ts';
import { placedFiles } from '../model/pile.ts';
import { replace, scenario } from '../model/store.ts';

const SIZES = [
  [20, 12],
  [41, 26],
  [80, 50],
  [200, 125],
  [512, 320],
];
const recipe = signal<{ kind: keyof typeof GENERATORS; size: number; seed: number }>({
  kind: 'Scattered walls',
  size: 1,
  seed: 1,
});

function choose({ currentTarget: input }: { currentTarget: HTMLInputElement }): void {
  openFiles(placedFiles(input.files)).catch(report);
  input.value = '';
}

function generate(changes: Partial<typeof recipe.value>): void {
  const { kind, size, seed } = (recipe.value = { ...recipe.value, ...changes });
  replace(
    onMap(scenario.value, {
      name: `${kind}, seed ${seed}`,
      grid: GENERATORS[kind](SIZES[size][0], SIZES[size][1], seeded(seed)),
      notes: [],
    }),
  );
}

export function MapCard(): JSX.Element {
  const { kind, size, seed } = recipe.value;
  return (
    <section class="card" aria-label="Map">
      <h2>Another map</h2>
      <div class="row">
        <Select
          label="Generator"
          value={kind}
          choices={(Object.keys(GENERATORS) as (typeof kind)[]).map((name) => ({ value: name, label: name }))}
          onChange={(name) => {
            generate({ kind: name });
          }}
        />
        <Select
          label="Size"
          value={size}
          choices={SIZES.map((sides, index) => ({ value: index, label: sides.join(' × ') }))}
          onChange={(index) => {
            generate({ size: index });
          }}
        />
        <NumberField
          label="Seed"
          value={seed}
          onChange={(value) => {
            generate({ seed: Math.round(value) });
          }}
        />
        <button
          onClick={() => {
            generate({});
          }}
        >
          Generate
        </button>
      </div>
      <label class="drop">
        <input type="file" multiple aria-label="Open map files" onChange={choose} />
        <b>Drop a map or a folder anywhere, or choose files.</b> ROS, Tiled, LDtk, MovingAI, an image or a matrix. What
        it links to can come with it or after it. Nothing leaves your browser.
      </label>
      <div class="row">
        <label class="chooser">
          <input type="file" {...{ webkitdirectory: true }} onChange={choose} />
          Choose a folder
        </label>
        <button
          onClick={() => {
            mapFile(scenario.value).then(download).catch(report);
          }}
        >
          Export this map
        </button>
      </div>
    </section>
  );
}
