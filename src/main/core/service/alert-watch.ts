import type { Alert } from '@shared/contract/triage.ts';
import { AlertTracker } from '../triage/alerts.ts';
import type { Workspace } from './workspace.ts';

const PAUSE_MS = 2000;

/** Looks for alerts after changes, with a pause between looks. What was in the logs before the first look raises none. */
export class AlertWatch {
  readonly #watched: () => Workspace | undefined;
  readonly #announce: (alerts: [Alert, ...Alert[]]) => void;
  #tracked: { workspace: Workspace; tracker: AlertTracker } | undefined;
  #state: 'idle' | 'busy' | 'behind' = 'idle';

  /** `watched` gives nothing while alerts are switched off. */
  constructor(watched: () => Workspace | undefined, announce: (alerts: [Alert, ...Alert[]]) => void) {
    this.#watched = watched;
    this.#announce = announce;
  }

  mayHaveChanged() {
    const workspace = this.#watched();
    if (workspace !== this.#tracked?.workspace) this.#tracked = undefined;
    if (!workspace || (!this.#tracked && !workspace.ingestion.isCaughtUp)) return;
    if (this.#state !== 'idle') {
      this.#state = 'behind';
      return;
    }
    this.#state = 'busy';
    const { tracker } = (this.#tracked ??= { workspace, tracker: new AlertTracker() });
    // A failing index shows in the status, and the next change brings another look.
    void this.#look(workspace, tracker)
      .catch(() => undefined)
      .then(() => setTimeout(() => this.#endPause(), PAUSE_MS).unref());
  }

  #endPause() {
    const isBehind = this.#state === 'behind';
    this.#state = 'idle';
    if (isBehind) this.mayHaveChanged();
  }

  async #look(workspace: Workspace, tracker: AlertTracker) {
    const [first, ...others] = await workspace.query(undefined, (context) => tracker.look(context));
    if (first) this.#announce([first, ...others]);
  }
}
