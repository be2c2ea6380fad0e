import { settingsStore } from './service-state.ts';
import { createStore, useStore } from './store.ts';

const prefersDark = matchMedia('(prefers-color-scheme: dark)');
const themeStore = createStore<'light' | 'dark'>('light');

function applyTheme() {
  const { theme } = settingsStore.get();
  const system = prefersDark.matches ? 'dark' : 'light';
  const resolved = theme === 'system' ? system : theme;
  document.documentElement.dataset.theme = resolved;
  themeStore.set(resolved);
}

applyTheme();
settingsStore.subscribe(applyTheme);
prefersDark.addEventListener('change', applyTheme);

/** For a canvas, which has to be drawn again when the colour tokens change. */
export const useTheme = () => useStore(themeStore);
