import type { Rule } from 'anyangle';
import type { JSX } from 'preact';
import { Check, NumberField, Segments } from '../controls.tsx';
import { withFooting } from '../model/footing.ts';
import { type Scenario, unitOf } from '../model/scenario.ts';
import { change, scenario } from '../model/store.ts';

const RULES: Record<Rule, string> = {
  touch: 'Paths turn at corners and may touch walls, but not pass where two meet diagonally.',
  squeeze: 'Paths turn at corners, may touch walls, and may pass where two meet diagonally.',
  centers: 'Paths turn at cell centres, and touch no wall at all.',
};

/** Another rule has other vertices, so the ends go to those. A radius moves only an end at which it does not fit. */
function changeFooting(changes: Partial<Scenario>): void {
  change(withFooting({ ...scenario.value, ...changes }, 'rule' in changes));
}

function hintOnRadius(rule: Rule, radius: number): string {
  if (rule !== 'touch') return 'A radius needs the rule touch.';
  return radius > 0 ? 'The other rules take no radius.' : '';
}

export function AgentCard(): JSX.Element {
  const { rule, radius, margin, query, grid } = scenario.value;
  const step = grid.cellSize / 10;
  const rules = (Object.keys(RULES) as Rule[]).map((name) => ({
    value: name,
    label: name,
    whyNot: radius > 0 && name !== 'touch' ? 'A radius needs the rule touch.' : undefined,
  }));
  return (
    <section class="card" aria-label="Agent">
      <h2>
        Ends, rule and agent <small>in {unitOf(grid)}</small>
      </h2>
      <div class="row">
        {(['start', 'goal'] as const).flatMap((end) =>
          (['x', 'y'] as const).map((axis) => (
            <NumberField
              label={`${end === 'start' ? 'Start' : 'Goal'} ${axis}`}
              value={scenario.value[end][axis]}
              min={-1e9}
              step={grid.cellSize / 2}
              onChange={(value) => {
                change({ [end]: { ...scenario.value[end], [axis]: value } });
              }}
            />
          )),
        )}
      </div>
      <Segments
        label="Rule"
        value={rule}
        choices={rules}
        onChange={(name) => {
          changeFooting({ rule: name });
        }}
      />
      <p class="hint">
        {RULES[rule]} {hintOnRadius(rule, radius)}
      </p>
      <div class="row">
        <NumberField
          label="Radius"
          value={radius}
          step={step}
          whyNot={rule === 'touch' ? undefined : 'A radius needs the rule touch.'}
          onChange={(value) => {
            changeFooting({ radius: value });
          }}
        />
        <NumberField
          label="Wall margin"
          value={margin?.distance ?? 0}
          max={64 * grid.cellSize}
          step={5 * step}
          onChange={(distance) => {
            change({ margin: distance > 0 ? { distance, cost: margin?.cost ?? 3 } : undefined });
          }}
        />
        <NumberField
          label="Margin cost"
          value={margin?.cost ?? 3}
          min={1}
          step={0.5}
          whyNot={margin ? undefined : 'Set a wall margin first.'}
          onChange={(cost) => {
            change({ margin: margin && { ...margin, cost } });
          }}
        />
        <NumberField
          label="Stop within"
          value={query.within ?? 0}
          step={5 * step}
          onChange={(within) => {
            change({ query: { ...query, within: within || undefined } });
          }}
        />
        <NumberField
          label="Escape up to"
          value={query.escape ?? 0}
          step={5 * step}
          onChange={(escape) => {
            change({ query: { ...query, escape: escape || undefined } });
          }}
        />
      </div>
      <Check
        label="If there is no path, go as near as possible"
        checked={Boolean(query.nearest)}
        onChange={(nearest) => {
          change({ query: { ...query, nearest: nearest || undefined } });
        }}
      />
    </section>
  );
}
