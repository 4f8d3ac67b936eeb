import { computed, signal } from '@preact/signals';
import * as v from 'valibot';
import { kept } from './kept.ts';

/** The user's choice, if there has been one. */
export const chosenTheme = kept('theme', v.nullable(v.picklist(['light', 'dark'])), null, 'localStorage');
export const systemIsDark = signal(false);
export const dark = computed(() => (chosenTheme.value ? chosenTheme.value === 'dark' : systemIsDark.value));
