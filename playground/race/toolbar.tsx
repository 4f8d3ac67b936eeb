import { computed, signal } from '@preact/signals';
import type { JSX } from 'preact';
import { NumberField, Segments } from '../controls.tsx';
import { report, updateAddress } from '../model/address.ts';
import { future, message, past, redo, undo } from '../model/store.ts';

const TOOLS = ['Move', 'Wall', 'Erase', 'Cost'] as const;
const tool = signal<(typeof TOOLS)[number]>('Move');
const brushCost = signal(3);

/** The cost that the tool paints, if it is a brush. */
export const brush = computed(() => ({ Move: undefined, Wall: Infinity, Erase: 1, Cost: brushCost.value })[tool.value]);

const HINTS = {
  Move: 'Drag S and G. Hold Alt to place them freely.',
  Wall: 'Draw walls on either map.',
  Erase: 'Rub out walls and costs.',
  Cost: '',
};

async function copyLink(): Promise<void> {
  if (!updateAddress()) throw new Error('This map is too detailed to fit in a link. Export it instead.');
  const copied = await navigator.clipboard.writeText(location.href).then(
    () => true,
    () => false,
  );
  message.value = {
    kind: 'note',
    text: copied
      ? 'The link is copied. It holds the map and all settings.'
      : 'The address bar holds the link. Copy it from there.',
  };
}

export function Toolbar(): JSX.Element {
  return (
    <div class="toolbar">
      <Segments
        label="Tool"
        value={tool.value}
        choices={TOOLS.map((name) => ({ value: name, label: name }))}
        onChange={(name) => (tool.value = name)}
      />
      {tool.value === 'Cost' ? (
        <NumberField
          label="Cost to paint"
          value={brushCost.value}
          min={0.1}
          max={1000}
          step={0.1}
          onChange={(cost) => (brushCost.value = cost)}
        />
      ) : (
        <span class="hint">{HINTS[tool.value]}</span>
      )}
      <div class="row end">
        <button title="Ctrl+Z" disabled={past.value.length === 0} onClick={undo}>
          Undo
        </button>
        <button title="Ctrl+Shift+Z" disabled={future.value.length === 0} onClick={redo}>
          Redo
        </button>
        <button onClick={() => void copyLink().catch(report)}>Copy link</button>
      </div>
    </div>
  );
}
