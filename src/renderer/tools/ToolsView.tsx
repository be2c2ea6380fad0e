import type { InsightScope } from '@shared/contract/insights.ts';
import { isAboutField, onlyValue, replaceTerms } from '@shared/filter/edit.ts';
import { ChevronLeft } from 'lucide-react';
import { useMemo } from 'react';
import page from '../figures/Page.module.css';
import { useLiveScope } from '../figures/use-live-scope.ts';
import { countOf } from '../format/numbers.ts';
import { EmptyList, FailedList } from '../grid/EmptyList.tsx';
import { useServiceQuery } from '../service/use-service-query.ts';
import { goTo } from '../state/navigation.ts';
import { createStore, useStore } from '../state/store.ts';
import { Button } from '../widgets/Button.tsx';
import { Comparison } from './Comparison.tsx';
import { Findings } from './Findings.tsx';
import { Overview } from './Overview.tsx';
import { ToolPage } from './ToolPage.tsx';
import { ToolTable } from './ToolTable.tsx';

const modeStore = createStore<'table' | 'comparison'>('table');

function AllTools({ scope }: { scope: InsightScope }) {
  const mode = useStore(modeStore);
  const { answer, error } = useServiceQuery('toolFigures', { scope });
  const latest = useServiceQuery('compareVersions', { scope });
  const comparisons = useMemo(() => latest.result ?? [], [latest.result]);

  if (error) return <FailedList error={error} />;
  if (answer?.result.length === 0)
    return <EmptyList kind="call" scope={{ ...answer.request.scope, kind: 'call' }} />;
  return (
    <div className={page.page}>
      <Overview scope={scope} />
      <div className={page.bar}>
        <Button aria-pressed={mode === 'table'} onClick={() => modeStore.set('table')}>
          {answer ? countOf(answer.result.length, 'tool') : 'Tools'}
        </Button>
        <Button aria-pressed={mode === 'comparison'} onClick={() => modeStore.set('comparison')}>
          Compare versions
        </Button>
        <Findings
          comparisons={latest.result}
          error={latest.error}
          onShow={() => modeStore.set('comparison')}
        />
      </div>
      <div>
        {mode === 'table' && answer && (
          <ToolTable
            scope={answer.request.scope}
            figures={answer.result}
            comparisons={comparisons}
            isOutdated={answer.request.scope.filter !== scope.filter}
          />
        )}
        {mode === 'comparison' && latest.answer && (
          <Comparison scope={latest.answer.request.scope} latest={latest.answer.result} />
        )}
      </div>
    </div>
  );
}

function OneTool({ scope, server, tool }: { scope: InsightScope; server: string; tool: string }) {
  const withoutTool = replaceTerms(
    scope.filter,
    (term) => isAboutField('server')(term) || isAboutField('tool')(term),
    [],
  );
  return (
    <div className={page.page}>
      <div className={page.bar}>
        <Button onClick={() => goTo('tools', withoutTool)}>
          <ChevronLeft />
          All tools
        </Button>
        <h2>
          <code>{tool}</code>
        </h2>
        <span className={page.note}>{server}</span>
      </div>
      <ToolPage key={`${server} ${tool}`} scope={scope} />
    </div>
  );
}

/** A filter that names one server and one tool opens that tool, so that Back and saved filters lead to it too. */
export function ToolsView() {
  const scope = useLiveScope([
    'toolFigures',
    'toolExtras',
    'overview',
    'toolTrends',
    'compareVersions',
    'toolProfile',
  ]);
  const [server, tool] = [onlyValue(scope.filter, 'server'), onlyValue(scope.filter, 'tool')];
  return server !== undefined && tool !== undefined ? (
    <OneTool scope={scope} server={server} tool={tool} />
  ) : (
    <AllTools scope={scope} />
  );
}
