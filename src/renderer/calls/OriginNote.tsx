import type { DetailsProps } from '../details/DetailsPanel.tsx';
import { Aside } from '../details/parts.tsx';

/** Says what the log that a call was converted from cannot tell. */
export function OriginNote({ record, fields: { origin } }: DetailsProps) {
  if (origin === 'claude-desktop' && record.tool === null) {
    return (
      <Aside>
        Claude Desktop logged only a summary, without the tool, its arguments or its result. To see them,
        start the server through <code>tooltrail-wrap</code>.
      </Aside>
    );
  }
  if (origin === 'claude-code' && record.durationMs !== null) {
    return <Aside>Timed by Claude Code, so the duration may include the wait for your approval.</Aside>;
  }
  if (origin === 'mcpcat') return <Aside>MCPCat logs neither arguments nor responses.</Aside>;
  return null;
}
