import type { JSX } from 'preact';
import { Check, Select } from '../controls.tsx';
import { asked, chooseLevel, chooseOptions, giveUpWaiting, shown } from '../model/opening.ts';
import { nameOf } from '../model/pile.ts';
import { levelOf } from '../model/project.ts';
import { type Option, questionOf, QUESTIONS } from '../model/questions.ts';
import { message } from '../model/store.ts';

/** The choices that the map's files leave open. Each is applied at once. */
export function ReaderBar(): JSX.Element | null {
  const project = asked.value;
  if (project?.path === undefined) return null;
  const { maps, path, options, choices } = project;
  const questions = (Object.keys(QUESTIONS) as Option[]).filter((name) => {
    const needsCandidates = ['several', 'one'].includes(QUESTIONS[name][1]);
    return choices[name] && (!needsCandidates || choices[name].length > 0);
  });
  if (questions.length === 0 && maps.length < 2) return null;
  const choose = (name: Option, value: unknown): void => {
    // A costmap has other options.
    const others = name === 'costmap' ? { unknown: options.unknown } : options;
    if (name === 'level') chooseLevel(path, value as string);
    else chooseOptions({ ...others, [name]: value });
  };
  const isShown = shown.value?.id === project.id && levelOf(shown.value) === levelOf(project);
  return (
    <details class="card reader" key={project.id} open>
      <summary>How {nameOf(path)} is read</summary>
      <div class="row">
        <Select
          label="Map file"
          value={path}
          choices={maps.map((value) => ({ value, label: value }))}
          onChange={chooseLevel}
        />
        {questions.map((name) => (
          <Question
            question={questionOf(name, choices)}
            hasDefault={name !== 'level'}
            candidates={choices[name] ?? []}
            value={name === 'level' ? (options.level ?? choices.level?.at(0)) : options[name]}
            onChange={choose.bind(undefined, name)}
          />
        ))}
      </div>
      {!isShown && message.value && (
        <p class="row hint">
          This level cannot be shown yet, so the panes still have the last map.
          <button onClick={giveUpWaiting}>Keep the last map</button>
        </p>
      )}
    </details>
  );
}

function Question({
  question: [label, kind],
  hasDefault,
  candidates,
  value,
  onChange,
}: {
  question: (typeof QUESTIONS)[Option];
  hasDefault: boolean;
  candidates: string[];
  value: unknown;
  onChange: (value: unknown) => void;
}): JSX.Element {
  if (kind === 'flag')
    return (
      <Check
        label={label}
        checked={value === true}
        onChange={(checked) => {
          onChange(checked || undefined);
        }}
      />
    );
  if (kind === 'one') {
    const choices = [
      ...(hasDefault ? [{ value: undefined, label: 'default' }] : []),
      ...candidates.map((each) => ({ value: each, label: each })),
    ];
    return <Select<unknown> {...{ label, value, choices, onChange }} />;
  }
  if (kind === 'several') {
    const chosen = [value ?? []].flat() as string[];
    const toggle = (candidate: string, checked: boolean): void => {
      const next = candidates.filter((each) => (each === candidate ? checked : chosen.includes(each)));
      onChange(next.length > 0 ? next : undefined);
    };
    return (
      <fieldset class="row">
        <legend>{label}</legend>
        {candidates.map((candidate) => (
          <Check label={candidate} checked={chosen.includes(candidate)} onChange={toggle.bind(undefined, candidate)} />
        ))}
      </fieldset>
    );
  }
  return (
    <label class="field">
      <span>{label}</span>
      <input
        type="text"
        key={String(value)}
        placeholder={kind === 'numbers' ? '3, 4, 17' : 'default'}
        defaultValue={[(value ?? []) as number[]].flat().join(', ')}
        onChange={({ currentTarget: { value: text } }) => {
          if (text.trim() === '') onChange(undefined);
          else onChange(kind === 'number' ? Number(text) : text.split(',').map(Number));
        }}
      />
    </label>
  );
}
