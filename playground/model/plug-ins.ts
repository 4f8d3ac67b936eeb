// The algorithms that `anyangle play --plugin` adds. The command lists their modules in the page.
import type { PathAlgorithm } from 'anyangle';
import { messageOf } from './words.ts';

export const plugIns = new Map<string, PathAlgorithm>();

export async function loadPlugIns(): Promise<void> {
  for (const { content } of document.querySelectorAll<HTMLMetaElement>('meta[name="plug-in"]')) {
    const exported = (await import(/* @vite-ignore */ content).catch((cause: unknown) => {
      throw new Error(
        `A plug-in cannot be loaded. Here it must be one file that imports only anyangle. ${messageOf(cause)}`,
        { cause },
      );
    })) as Record<string, unknown>;
    // An algorithm that can be saved is a built-in one.
    // It is listed by its export's name, and any other by its own name.
    for (const [key, values] of Object.entries(exported))
      for (const value of [values].flat() as (PathAlgorithm | undefined)[])
        if (value?.supports) plugIns.set(value.supports.save ? key : value.name, value);
  }
}

export const firstPlugIn = (): string | undefined => [...plugIns.keys()].at(0);
