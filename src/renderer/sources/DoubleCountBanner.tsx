import { excludeTerm, findTerms } from '@shared/filter/edit.ts';
import type { Term } from '@shared/filter/terms.ts';
import { CopyMinus, TriangleAlert, X } from 'lucide-react';
import { useState } from 'react';
import { useSidePaced } from '../service/side-rounds.ts';
import { useServiceQuery } from '../service/use-service-query.ts';
import { editFilter, useFilter } from '../state/navigation.ts';
import { useStatus } from '../state/service-state.ts';
import styles from './Banner.module.css';

/** Either leaves each call in view at most once, or shows that the user has the matter in hand. */
const choosesOrigin = (term: Term) =>
  term.type === 'is' ? term.value === 'copy' : term.type === 'field' && term.key === 'origin';

/** Warns of servers whose calls are read both from their own log and from a client's. */
export function DoubleCountBanner() {
  const sequence = useStatus((status) => status.sequence);
  const revision = useSidePaced(sequence);
  const servers = useServiceQuery('findDoubledServers', {}, { revision }).result?.join(', ') ?? '';
  const isChosen = findTerms(useFilter(), choosesOrigin).length > 0;
  const [dismissed, setDismissed] = useState('');
  if (servers === '' || servers === dismissed || isChosen) return null;

  return (
    <div className={styles.warning} role="group" aria-label="Calls counted twice">
      <TriangleAlert />
      <strong>Calls may be counted twice</strong>
      <span title={servers}>Both the server and a client log the calls to {servers}.</span>
      <button onClick={() => editFilter((filter) => excludeTerm(filter, 'is:copy'))}>
        <CopyMinus />
        Hide the client’s copies
      </button>
      <button onClick={() => setDismissed(servers)}>
        <X />
        Dismiss
      </button>
    </div>
  );
}
