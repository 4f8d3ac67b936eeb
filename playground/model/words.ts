import type { NoPathReason, Point } from 'anyangle';

export const length = (value: number): string => (Number.isFinite(value) ? value.toFixed(2) : '–');
/** Whole numbers in full, and others to three digits. */
export const brief = (value: number): string => String(value >= 100 ? Math.round(value) : Number(value.toPrecision(3)));
export const whole = (value: number): string => value.toLocaleString('en');
export const counted = (value: number, noun: string): string => `${whole(value)} ${noun}${value === 1 ? '' : 's'}`;
export const place = ({ x, y }: Point): string => `(${Number(x.toFixed(2))}, ${Number(y.toFixed(2))})`;

/** How much greater `value` is than `best`, in percent. */
export function excess(value: number, best: number): string {
  const percent = 100 * (value / best - 1) || 0;
  if (percent > 1e-6 && percent < 0.005) return 'under 0.01%';
  return `${percent.toFixed(percent > 1e-6 && percent < 0.1 ? 2 : 1)}%`;
}

export const REASONS: Record<NoPathReason, string> = {
  'start-outside': 'The start is off the map.',
  'start-blocked': 'The agent does not fit at the start.',
  'goal-outside': 'The goal is off the map.',
  'goal-blocked': 'The agent does not fit at the goal.',
  'no-room': 'The vehicle finds no room to get there.',
  'too-far': 'Every way costs more than the limit.',
  unreachable: 'No way leads to the goal.',
};

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
