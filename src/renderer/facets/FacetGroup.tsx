import { findTerms, replaceTerms } from '@shared/filter/edit.ts';
import type { Term } from '@shared/filter/terms.ts';
import type { ReactNode } from 'react';
import { editFilter, useFilter } from '../state/navigation.ts';
import { Button } from '../widgets/Button.tsx';
import { Section } from '../widgets/Section.tsx';

interface FacetGroupProps {
  title: string;
  /** Tells the terms that this facet stands for. */
  ownsTerm: (term: Term) => boolean;
  children: ReactNode;
}

export function FacetGroup({ title, ownsTerm, children }: FacetGroupProps) {
  const reset = findTerms(useFilter(), ownsTerm).length > 0 && (
    <Button look="link" onClick={() => editFilter((filter) => replaceTerms(filter, ownsTerm, []))}>
      Reset
    </Button>
  );
  return (
    <Section title={title} aside={reset}>
      <div>{children}</div>
    </Section>
  );
}
