import type { LinkData } from 'anyangle';
import type { JSX } from 'preact';
import { Check, NumberField } from '../controls.tsx';
import { unitOf } from '../model/scenario.ts';
import { change, scenario } from '../model/store.ts';
import { place } from '../model/words.ts';

/** Only the newest links are listed. */
const MOST_LISTED = 100;

export function LinksCard(): JSX.Element | null {
  const { grid, links = [] } = scenario.value;
  if (links.length === 0) return null;
  /** With no changes, it removes the link. */
  const edit = (link: LinkData, changes?: Partial<LinkData>): void => {
    const replacement = changes ? [{ ...link, ...changes }] : [];
    change({ links: links.flatMap((each) => (each === link ? replacement : each)) });
  };
  return (
    <section class="card links" aria-label="Links">
      <h2>
        Links <small>with costs in {unitOf(grid)}</small>
      </h2>
      {links.slice(-MOST_LISTED).map((link) => (
        <div class="row">
          <NumberField
            label={`Cost from ${place(link.from)} to ${place(link.to)}`}
            value={link.cost}
            step={grid.cellSize / 2}
            onChange={(cost) => {
              edit(link, { cost });
            }}
          />
          <Check
            label="One way"
            checked={link.oneWay}
            onChange={(oneWay) => {
              edit(link, { oneWay });
            }}
          />
          <button
            onClick={() => {
              edit(link);
            }}
          >
            Remove
          </button>
        </div>
      ))}
    </section>
  );
}
