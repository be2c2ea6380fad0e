import { useEffect, useEffectEvent } from 'react';
import { matchesKeys } from './keys.ts';

type KeyTable<Action extends string> = Record<Action, { keys: readonly string[] }>;

/** Decides for a key that was pressed on an element. */
type Reach = (keys: string, target: Element) => boolean;

export const isTextField = (target: Element) =>
  target.matches('textarea, input:not([type=checkbox], [type=radio])');

/** Runs an action for each entry of a table of keys. Dialogs and menus keep their keys to themselves. */
export function useKeys<Action extends string>(
  table: KeyTable<Action>,
  actions: Record<Action, () => void>,
  isInReach: Reach,
): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const { target } = event;
    if (event.defaultPrevented || event.isComposing || !(target instanceof Element)) return;
    if (document.querySelector('[role=dialog], [role=menu]')) return;
    for (const action in table) {
      if (!table[action].keys.some((keys) => matchesKeys(event, keys) && isInReach(keys, target))) continue;
      event.preventDefault();
      actions[action]();
      return;
    }
  });

  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKeyDown(event);
    window.addEventListener('keydown', listener);
    return () => window.removeEventListener('keydown', listener);
  }, []);
}
