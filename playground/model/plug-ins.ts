// The algorithms that `anyangle play --plugin` adds. The command lists their modules in the page.
import { algorithms, type PathAlgorithm } from 'anyangle';
import { messageOf } from './words.ts';

export const plugIns = new Map<string, PathAlgorithm>();

export async function loadPlugIns(): Promise<void> {
  for (const { content } of document.querySelectorAll<HTMLMetaElement>('meta[name="plug-in"]')) {
    const exported = (await import(/* @vite-ignore */ content).catch((cause: unknown) => {
      throw new Error(
        `A plug-in cannot be loaded. Here it must be one file that imports only anyangle. ${messageOf(cause)}`,
        { cause },
      );
    })) as Record<string, Partial<PathAlgorithm> | undefined>;
    for (const value of Object.values(exported).flat())
      if (value?.name !== undefined && value.supports && !Object.hasOwn(algorithms, value.name))
        plugIns.set(value.name, value as PathAlgorithm);
  }
}

export const firstPlugIn = (): string | undefined => [...plugIns.keys()].at(0);
