// Small labelled controls that the views share.
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

export interface Choice<T> {
  value: T;
  label: string;
  /** Disables the choice. */
  whyNot?: string;
}

interface ChoiceProps<T> {
  label: string;
  value: T;
  choices: Choice<T>[];
  onChange: (value: T) => void;
}

export function Select<T>({
  label,
  value,
  choices,
  onChange,
  whyNot,
}: ChoiceProps<T> & { whyNot?: string }): JSX.Element {
  const isByKeys = useRef(false);
  return (
    <label class="field" title={whyNot}>
      <span>{label}</span>
      <select
        onKeyDown={() => (isByKeys.current = true)}
        onPointerDown={() => (isByKeys.current = false)}
        aria-label={label}
        disabled={whyNot !== undefined}
        value={choices.findIndex((choice) => choice.value === value)}
        onChange={(event) => {
          onChange(choices[Number(event.currentTarget.value)].value);
          // After a click, give up the focus, so that keys control the race again.
          if (!isByKeys.current) event.currentTarget.blur();
        }}
      >
        {choices.map((choice, index) => (
          <option value={index} disabled={choice.whyNot !== undefined}>
            {choice.whyNot && choice.value !== value ? `${choice.label} (${choice.whyNot})` : choice.label}
          </option>
        ))}
      </select>
    </label>
  );
}

/** A row of buttons, one of which is pressed. */
export function Segments<T>({ label, value, choices, onChange }: ChoiceProps<T>): JSX.Element {
  return (
    <div class="segments" role="group" aria-label={label}>
      {choices.map((choice) => (
        <button
          aria-pressed={choice.value === value}
          disabled={choice.whyNot !== undefined}
          title={choice.whyNot}
          onClick={() => {
            onChange(choice.value);
          }}
        >
          {choice.label}
        </button>
      ))}
    </div>
  );
}

interface NumberProps {
  label: string;
  value: number;
  min?: number;
  max?: number;
  step?: number;
  whyNot?: string;
  onChange: (value: number) => void;
}

export function NumberField({
  label,
  value,
  min = 0,
  max = 1e9,
  step = 1,
  whyNot,
  onChange,
}: NumberProps): JSX.Element {
  // What is being typed belongs to the field, and is not overwritten when something else is drawn again.
  const input = useRef<HTMLInputElement>(null);
  const text = String(Number(value.toPrecision(10)));
  useLayoutEffect(() => {
    if (input.current) input.current.value = input.current.defaultValue = text;
  }, [text]);
  return (
    <label class="field" title={whyNot}>
      <span>{label}</span>
      <input
        ref={input}
        type="number"
        {...{ min, max, step }}
        disabled={whyNot !== undefined}
        onChange={({ currentTarget: field }) => {
          const wanted = Number.isNaN(field.valueAsNumber)
            ? Math.max(min, Math.min(0, max))
            : Math.max(min, Math.min(max, field.valueAsNumber));
          field.value = String(wanted);
          onChange(wanted);
        }}
      />
    </label>
  );
}

export function Check({
  label,
  checked,
  onChange,
}: {
  label: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}): JSX.Element {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={checked}
        onChange={(event) => {
          onChange(event.currentTarget.checked);
        }}
      />
      {label}
    </label>
  );
}

export function Slider({
  label,
  value,
  min = 0,
  max,
  step,
  onChange,
  children,
}: NumberProps & { children?: ComponentChildren }): JSX.Element {
  return (
    <label class="slider">
      <span>{label}</span>
      <input
        type="range"
        aria-label={label}
        {...{ min, max, step, value }}
        onInput={(event) => {
          onChange(event.currentTarget.valueAsNumber);
        }}
      />
      <output aria-live="off">{children ?? value}</output>
    </label>
  );
}

/** `unit` is that of the length. */
export function Figures({ figures, unit }: { figures: Record<string, string>; unit: string }): JSX.Element {
  return (
    <dl class="figures">
      {Object.entries(figures).map(([name, value]) => (
        <div>
          <dt>{name === 'length' ? `length, ${unit}` : name}</dt>
          <dd data-figure={name}>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export const KEYS = {
  path: 'path',
  shortest: 'shortest path',
  closed: 'closed',
  open: 'open',
  current: 'being expanded',
  pointer: 'towards parent',
  clear: 'in sight',
  blocked: 'hidden',
  wedge: 'interval or window',
  dear: 'dearer ground',
  cheap: 'cheaper ground',
  margin: 'margin',
  unknown: 'unknown space',
  lane: 'lane',
  link: 'link',
};

const KEY_SYMBOLS: Partial<Record<string, string>> = { clear: '✓', blocked: '✗', lane: '›' };

/** A word-sized picture of one kind of mark, with its name. */
export function Key({
  kind,
  children,
}: {
  kind: keyof typeof KEYS | 'rival' | 'empty' | 'loaded';
  children: ComponentChildren;
}): JSX.Element {
  return (
    <span class="key">
      <i class={kind} aria-hidden="true">
        {KEY_SYMBOLS[kind] ?? ''}
      </i>
      {children}
    </span>
  );
}
