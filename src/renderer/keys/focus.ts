/** The ids of the elements that keys jump between. */
export const FOCUS_IDS = { filter: 'filter-box', list: 'record-list', details: 'record-details' } as const;

export const moveFocus = (place: keyof typeof FOCUS_IDS) =>
  document.getElementById(FOCUS_IDS[place])?.focus();
