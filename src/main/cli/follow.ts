import { EventEmitter, once } from 'node:events';
import type { Status } from '@shared/contract/status.ts';
import type { Service } from '../core/service/service-api.ts';
import { warn } from './terminal.ts';

/** Calls `handleNew` for each stretch of sequence numbers that is loaded after `from`, until the signal ends it. */
export async function follow(
  service: Service,
  from: Status,
  signal: AbortSignal,
  handleNew: (status: Status, after: number) => Promise<void>,
) {
  const events = new EventEmitter();
  service.subscribe(() => events.emit('change'));
  let handled = from;
  for (;;) {
    const changed = once(events, 'change', { signal });
    // Listening starts before the work so that no change is missed, and the work may throw first.
    changed.catch(() => undefined);
    const status = await service.calls.status({});
    if (status.workspaceId !== handled.workspaceId) {
      throw new Error(
        'The index had to be rebuilt, so it is unknown which records are new. Start again with since:.',
      );
    }
    if (status.problems > handled.problems) warn('A log has a new problem. "tooltrail check" lists it.');
    if (status.sequence > handled.sequence) {
      // Each record is matched only once, so a decision or rule that came before it must already count.
      await service.reloadUserData();
      await handleNew(status, handled.sequence);
    }
    handled = status;
    await changed;
  }
}
