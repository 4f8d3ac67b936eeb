import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { Select, Slider } from '../controls.tsx';
import { race, seek, speed, SPEEDS, step, togglePlay } from '../model/race.ts';
import { frame, playing, redo, undo } from '../model/store.ts';
import { whole } from '../model/words.ts';

function jump(to: number): void {
  playing.value = false;
  seek(to);
}

const ACTIONS: Record<string, () => void> = {
  Home: () => {
    jump(0);
  },
  ArrowLeft: () => {
    step(-1);
  },
  ' ': togglePlay,
  ArrowRight: () => {
    step(1);
  },
  End: () => {
    jump(Infinity);
  },
  '-': () => (speed.value = Math.max(0, speed.value - 1)),
  '+': () => (speed.value = Math.min(SPEEDS.length - 1, speed.value + 1)),
};
const SYNONYMS: Partial<Record<string, string>> = { ',': 'ArrowLeft', '.': 'ArrowRight', '=': '+', k: ' ' };

/** Does a key belong to the control that has the focus, and not to the race? */
function isForControl(event: KeyboardEvent): boolean {
  const target = event.target as HTMLElement;
  // A field keeps every key. But while nothing is being typed in it, it has nothing of its own to undo.
  const isField = target.matches('input:not([type=range], [type=checkbox], [type=file])');
  const isUndo = (event.ctrlKey || event.metaKey) && /^[yz]$/i.test(event.key);
  const isTyping = target instanceof HTMLInputElement && target.value !== target.defaultValue;
  if (isField && (isTyping || !isUndo)) return true;
  // A drop-down keeps all keys but those that step.
  if (target.matches('select') && !/^(ArrowLeft|ArrowRight|,|\.)$/.test(event.key)) return true;
  // A control that Space presses keeps Space.
  if (event.key === ' ' && target.matches('button, summary, input:not([type=range])')) return true;
  // A slider keeps the keys that move it.
  return target.matches('[type=range]') && /^(Arrow|Home|End)/.test(event.key);
}

function onKey(event: KeyboardEvent): void {
  if (isForControl(event) || event.altKey) return;
  const key = SYNONYMS[event.key] ?? event.key;
  const history = { z: event.shiftKey ? redo : undo, y: redo }[key.toLowerCase()];
  const playback = Object.hasOwn(ACTIONS, key) ? ACTIONS[key] : undefined;
  const action = event.ctrlKey || event.metaKey ? history : playback;
  if (action) event.preventDefault();
  action?.();
}

function Button({ label, hotkey, icon }: { label: string; hotkey: string; icon: string }): JSX.Element {
  const name = { ' ': 'Space', ArrowLeft: '←', ArrowRight: '→' }[hotkey] ?? hotkey;
  return (
    <button
      class={hotkey === ' ' ? 'primary' : ''}
      aria-label={label}
      title={`${label} (${name})`}
      onClick={ACTIONS[hotkey]}
    >
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d={icon} />
      </svg>
    </button>
  );
}

export function Transport(): JSX.Element {
  const { frames, ready } = race.value;
  const labelAtEnd = ready ? 'finished' : 'recording…';
  useEffect(() => {
    addEventListener('keydown', onKey);
    return () => {
      removeEventListener('keydown', onKey);
    };
  }, []);
  return (
    <div class="transport" role="group" aria-label="Playback" data-ready={ready}>
      <div class="row">
        <Button label="Reset" hotkey="Home" icon="M1 3h2v10H1zM9 3v10L3 8zM15 3v10L9 8z" />
        <Button label="Step back" hotkey="ArrowLeft" icon="M3 3h2v10H3zM13 3v10L5 8z" />
        <Button
          label={playing.value ? 'Pause' : 'Play'}
          hotkey=" "
          icon={playing.value ? 'M3 2h4v12H3zM9 2h4v12H9z' : 'M4 2v12l10-6z'}
        />
        <Button label="Step" hotkey="ArrowRight" icon="M11 3h2v10h-2zM3 3v10l8-5z" />
        <Button label="Run to the end" hotkey="End" icon="M13 3h2v10h-2zM1 3v10l6-5zM7 3v10l6-5z" />
      </div>
      <Slider
        label="Progress"
        value={frame.value ?? frames + 1}
        max={frames + 1}
        onChange={(to) => {
          jump(to > frames ? Infinity : to);
        }}
      >
        {frame.value === null ? labelAtEnd : `${whole(frame.value)} of ${whole(frames)}`}
      </Slider>
      <Select
        label="Speed"
        value={speed.value}
        choices={SPEEDS.map((rate, index) => ({ value: index, label: `${whole(rate)} / s` }))}
        onChange={(index) => (speed.value = index)}
      />
    </div>
  );
}
