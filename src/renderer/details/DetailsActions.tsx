import { call, isDesktop } from '../service/client.ts';
import { attempt, copyText } from '../state/notices.ts';
import { Button } from '../widgets/Button.tsx';
import styles from './DetailsPanel.module.css';
import type { DetailsProps } from './DetailsPanel.tsx';
import { writeJson } from './json.ts';

interface DetailsActionsProps extends DetailsProps {
  showsRaw: boolean;
  onShowRaw: (showsRaw: boolean) => void;
}

/** The message that makes the same call again. */
const requestFor = ({ record, fields }: DetailsProps) => ({
  jsonrpc: '2.0',
  id: 1,
  method: 'tools/call',
  params: { name: record.tool, arguments: fields.arguments ?? undefined },
});

export function DetailsActions({ record, fields, showsRaw, onShowRaw }: DetailsActionsProps) {
  return (
    <div className={styles.actions}>
      <Button onClick={() => copyText(showsRaw ? record.raw : writeJson(fields))}>
        {showsRaw ? 'Copy line' : 'Copy JSON'}
      </Button>
      {record.kind === 'call' && record.tool !== null && (
        <Button
          title="Copy as a JSON-RPC request"
          onClick={() => copyText(JSON.stringify(requestFor({ record, fields })))}
        >
          Copy request
        </Button>
      )}
      <Button aria-pressed={showsRaw} onClick={() => onShowRaw(!showsRaw)}>
        Raw line
      </Button>
      {isDesktop ? (
        <Button title={record.file} onClick={() => attempt(call('showRecordFile', { id: record.id }))}>
          Show file
        </Button>
      ) : (
        <Button title={record.file} onClick={() => copyText(record.file)}>
          Copy path
        </Button>
      )}
    </div>
  );
}
