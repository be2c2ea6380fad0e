import { app, screen, type BrowserWindow, type Rectangle } from 'electron';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';

const stateSchema = z.object({
  bounds: z.object({ x: z.int(), y: z.int(), width: z.int().positive(), height: z.int().positive() }),
  isMaximized: z.boolean(),
});

const stateFile = () => join(app.getPath('userData'), 'window.json');

function isOnScreen(bounds: Rectangle): boolean {
  const { x, y, width, height } = screen.getDisplayMatching(bounds).workArea;
  return (
    bounds.x < x + width &&
    x < bounds.x + bounds.width &&
    bounds.y < y + height &&
    y < bounds.y + bounds.height
  );
}

export function recallWindowState(): { bounds: Partial<Rectangle>; isMaximized: boolean } {
  try {
    const state = stateSchema.parse(JSON.parse(readFileSync(stateFile(), 'utf8')));
    if (isOnScreen(state.bounds)) return state;
  } catch {
    // A first start, or a damaged file: the default serves for both.
  }
  const { width, height } = screen.getPrimaryDisplay().workAreaSize;
  return { bounds: { width: Math.min(1440, width), height: Math.min(900, height) }, isMaximized: false };
}

export function rememberWindowState(window: BrowserWindow): void {
  const state = { bounds: window.getNormalBounds(), isMaximized: window.isMaximized() };
  try {
    writeFileSync(stateFile(), JSON.stringify(state));
  } catch (error) {
    console.warn('The size of the window could not be saved.', error);
  }
}
