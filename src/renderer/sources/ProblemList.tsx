import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useState } from 'react';
import { countOf, formatCount } from '../format/numbers.ts';
import { useServiceQuery } from '../service/use-service-query.ts';
import { Button } from '../widgets/Button.tsx';
import { Callout } from '../widgets/Callout.tsx';
import { Section } from '../widgets/Section.tsx';
import styles from './ProblemList.module.css';

const PAGE_SIZE = 50;

export function ProblemList({ count, revision }: { count: number; revision: string }) {
  const [wantedPage, setPage] = useState(0);
  const lastPage = Math.ceil(count / PAGE_SIZE) - 1;
  const page = Math.min(wantedPage, lastPage);
  const offset = page * PAGE_SIZE;
  const { result = [], error } = useServiceQuery('listProblems', { offset, limit: PAGE_SIZE }, { revision });

  const pager = lastPage > 0 && (
    <div className={styles.pager}>
      {formatCount(offset + 1)}–{formatCount(Math.min(count, offset + PAGE_SIZE))}
      <Button look="icon" title="Previous problems" disabled={page === 0} onClick={() => setPage(page - 1)}>
        <ChevronLeft />
      </Button>
      <Button
        look="icon"
        title="Next problems"
        disabled={page === lastPage}
        onClick={() => setPage(page + 1)}
      >
        <ChevronRight />
      </Button>
    </div>
  );

  return (
    <Section title={countOf(count, 'problem')} aside={pager}>
      {error && <Callout tone="failure">{error.message}</Callout>}
      <ul className={styles.problems}>
        {result.map(({ file, line, cause }, index) => (
          <li key={index}>
            <p>{cause}</p>
            <code>
              {file}
              {line !== null && `, line ${formatCount(line)}`}
            </code>
          </li>
        ))}
      </ul>
    </Section>
  );
}
