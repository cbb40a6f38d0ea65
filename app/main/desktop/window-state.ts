import { readFileSync, writeFileSync } from 'node:fs';
import type { Rectangle } from 'electron';
import type { Preferences } from '../contract/settings';

/** What the window needs before the core has loaded. Losing it costs nothing, so its faults are not reported. */
export interface WindowState {
  bounds?: Rectangle;
  maximized?: boolean;
  theme?: Preferences['theme'];
}

export function readWindowState(path: string): WindowState {
  try {
    const { bounds, maximized, theme } = JSON.parse(readFileSync(path, 'utf8'));
    const { x, y, width, height } = bounds;
    return {
      bounds: [x, y, width, height].every(Number.isInteger) ? { x, y, width, height } : undefined,
      maximized: maximized === true,
      theme: theme === 'light' || theme === 'dark' ? theme : 'system',
    };
  } catch {
    return {};
  }
}

export function writeWindowState(path: string, state: WindowState): void {
  try {
    writeFileSync(path, JSON.stringify(state));
  } catch {
    // The window opens in its default place next time.
  }
}

const clamp = (value: number, low: number, high: number): number => Math.max(low, Math.min(value, high));

/** Moves and shrinks a window into a screen's work area: the screen that it was closed on may be gone. */
export function fitInto(area: Rectangle, bounds: Rectangle): Rectangle {
  const width = Math.min(bounds.width, area.width);
  const height = Math.min(bounds.height, area.height);
  return {
    x: clamp(bounds.x, area.x, area.x + area.width - width),
    y: clamp(bounds.y, area.y, area.y + area.height - height),
    width,
    height,
  };
}
