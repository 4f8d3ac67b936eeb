import { effect, type Signal, signal } from '@preact/signals';
import * as v from 'valibot';

/**
 * A piece of state that outlives a reload: in this tab, or with `'localStorage'` in all. Where the browser allows no
 * storage, or what it holds is not of the schema, the state begins as `initial`.
 */
export function kept<T>(
  name: string,
  schema: v.GenericSchema<unknown, T>,
  initial: T,
  store: 'sessionStorage' | 'localStorage' = 'sessionStorage',
): Signal<T> {
  const key = `anyangle.${name}`;
  const state = signal(attempt(() => v.parse(schema, JSON.parse(globalThis[store].getItem(key) ?? ''))) ?? initial);
  effect(() => {
    const json = JSON.stringify(state.value);
    attempt(() => {
      globalThis[store].setItem(key, json);
    });
  });
  return state;
}

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
