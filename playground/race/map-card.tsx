import { signal } from '@preact/signals';
import type { MapOptions } from 'anyangle/formats';
import type { JSX } from 'preact';
import { NumberField, Select } from '../controls.tsx';
import { report, showMap } from '../model/address.ts';
import { download, mapFile } from '../model/exports.ts';
import { GENERATORS, seeded } from '../model/generators.ts';
import { onMap, openFiles } from '../model/maps.ts';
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

const list = (text: string): string[] => text.split(',').map((item) => item.trim());
/** The readers' options, and how each is read from its field. */
const READER_OPTIONS: Record<keyof MapOptions, (text: string) => unknown> = {
  layer: list,
  property: String,
  tiles: (text) => list(text).map(Number),
  shapes: (text) => /^(true|yes|1)$/i.test(text),
  costProperty: String,
  project: String,
  subdivide: Number,
  level: String,
  values: list,
  unknown: (text) => (Number.isNaN(Number(text)) ? text : Number(text)),
  costmap: (text) => text === 'true',
  weight: Number,
  threshold: Number,
};
const chosenFiles = signal<File[]>([]);
const typed = signal<Partial<Record<keyof MapOptions, string>>>({});
const needsOptions = signal(false);

function readChosen(): void {
  const entries = Object.entries(typed.value).filter(([, text]) => text.trim() !== '');
  const options = Object.fromEntries(
    entries.map(([name, text]) => [name, READER_OPTIONS[name as keyof MapOptions](text.trim())]),
  );
  openFiles(chosenFiles.value, options)
    .then(showMap)
    .catch((error: unknown) => {
      needsOptions.value ||= String(error).includes('option');
      report(error);
    });
}

export function chooseFiles(files: FileList | null | undefined): void {
  if (!files?.length) return;
  chosenFiles.value = [...files];
  typed.value = {};
  needsOptions.value = false;
  readChosen();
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
        <input
          type="file"
          multiple
          aria-label="Open map files"
          onChange={(event) => {
            chooseFiles(event.currentTarget.files);
            event.currentTarget.value = '';
          }}
        />
        <b>Drop a map anywhere, or choose one.</b> ROS, Tiled, LDtk, MovingAI, an image or a matrix, together with the
        files that it links to. Nothing leaves your browser.
      </label>
      {chosenFiles.value.length > 0 && (
        <details open={needsOptions.value}>
          <summary>Reader options</summary>
          <form
            class="row"
            onSubmit={(event) => {
              event.preventDefault();
              readChosen();
            }}
          >
            {(Object.keys(READER_OPTIONS) as (keyof MapOptions)[]).map((name) => (
              <label class="field">
                <span>{name}</span>
                <input
                  type="text"
                  value={typed.value[name] ?? ''}
                  onInput={(event) => (typed.value = { ...typed.value, [name]: event.currentTarget.value })}
                />
              </label>
            ))}
            <button>Read again</button>
          </form>
        </details>
      )}
      <div class="row">
        <button
          onClick={() => {
            download(mapFile(scenario.value));
          }}
        >
          Export this map
        </button>
      </div>
    </section>
  );
}
