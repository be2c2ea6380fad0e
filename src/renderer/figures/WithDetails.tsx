import type { ReactNode } from 'react';
import { Group, Panel } from 'react-resizable-panels';
import { DetailsPanel, type DetailsBody } from '../details/DetailsPanel.tsx';
import { LIST_KEYS } from '../grid/list-keys.ts';
import { isTextField, useKeys } from '../keys/use-keys.ts';
import { PanelSeparator } from '../records/FacetedLayout.tsx';

interface WithDetailsProps {
  id: string | undefined;
  Body: DetailsBody;
  onClose: () => void;
  children: ReactNode;
}

/** Shows a record's details beside a view. */
export function WithDetails({ id, Body, onClose, children }: WithDetailsProps) {
  useKeys({ close: LIST_KEYS.clear }, { close: onClose }, (_, target) => !isTextField(target));
  return (
    <Group>
      <Panel id="view" minSize={240}>
        {children}
      </Panel>
      {id !== undefined && (
        <>
          <PanelSeparator label="Width of the details" />
          <Panel id="details" defaultSize={380} minSize={364}>
            <DetailsPanel id={id} Body={Body} onClose={onClose} />
          </Panel>
        </>
      )}
    </Group>
  );
}
