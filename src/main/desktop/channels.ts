/** The IPC channels behind the contract's `Transport`. */
export const CHANNELS = {
  call: 'tooltrail:call',
  cancel: 'tooltrail:cancel',
  drop: 'tooltrail:drop',
  event: 'tooltrail:event',
} as const;
