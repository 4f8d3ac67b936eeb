import type { JSX } from 'preact';
import { NumberField, Segments } from '../controls.tsx';
import { report, updateAddress } from '../model/address.ts';
import { brushCost, laneWidth, linkCost, tool, TOOLS } from '../model/tools.ts';
import { future, message, past, redo, undo } from '../model/store.ts';

const HINTS = {
  Move: 'Drag S and G. Hold Alt to place them freely.',
  Wall: 'Draw walls on either map.',
  Erase: 'Rub out walls, costs, lanes and links.',
  Cost: '',
  Lane: 'Drag its way. Against it, cells cost 10.',
  Link: 'Drag from one end to the other, or tap each.',
};

async function copyLink(): Promise<void> {
  if (!updateAddress()) throw new Error('This map is too detailed to fit in a link. Export it instead.');
  // A page that is not served securely has no clipboard at all.
  const copied = await Promise.resolve()
    .then(() => navigator.clipboard.writeText(location.href))
    .then(
      () => true,
      () => false,
    );
  const isLocal = ['127.0.0.1', 'localhost', '[::1]'].includes(location.hostname);
  const sentences = [
    copied
      ? 'The link is copied. It holds the map and all settings.'
      : 'The address bar holds the link. Copy it from there.',
    isLocal
      ? `It works only on this machine, while this server runs. Elsewhere, put the part from # on after any playground's address.`
      : '',
  ];
  message.value = { kind: 'note', text: sentences.join(' ').trim() };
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
      {tool.value === 'Link' && (
        <NumberField
          label="A new link costs, in cells"
          value={linkCost.value}
          onChange={(cost) => (linkCost.value = cost)}
        />
      )}
      {tool.value === 'Lane' && (
        <NumberField
          label="Width, in cells"
          value={laneWidth.value}
          min={1}
          max={64}
          onChange={(width) => (laneWidth.value = Math.round(width))}
        />
      )}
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
