import { QueryClientProvider } from '@tanstack/react-query';
import { Tabs } from 'radix-ui';
import { useEffect } from 'react';
import { ExportDialog } from '../export/ExportDialog.tsx';
import { ValueMenu } from '../filter/ValueMenu.tsx';
import { SideRounds } from '../service/side-rounds.ts';
import { queryClient } from '../service/use-service-query.ts';
import { AddServerDialog } from '../setup/AddServerDialog.tsx';
import { DoubleCountBanner } from '../sources/DoubleCountBanner.tsx';
import { DropZone } from '../sources/DropZone.tsx';
import { OpenedBanner } from '../sources/OpenedBanner.tsx';
import { SourcesDialog } from '../sources/SourcesDialog.tsx';
import { showView, useNavigation } from '../state/navigation.ts';
import { useOverlay } from '../state/overlay.ts';
import { followAlerts } from '../triage/alerts.ts';
import styles from './App.module.css';
import { useCommands } from './commands.ts';
import { DisconnectedDialog } from './DisconnectedDialog.tsx';
import { HelpDialog } from './HelpDialog.tsx';
import { NoticeToast } from './NoticeToast.tsx';
import { StatusBar } from './StatusBar.tsx';
import { TopBar } from './TopBar.tsx';
import { VIEWS } from './views.ts';

function showTab(id: string) {
  const view = VIEWS.find((known) => known.id === id);
  if (view) showView(view.id);
}

function Layout() {
  const view = useNavigation((navigation) => navigation.view);
  const shown = VIEWS.find(({ id }) => id === view);
  const overlay = useOverlay();
  useCommands();
  useEffect(() => followAlerts(), []);

  return (
    <Tabs.Root className={styles.app} value={view} onValueChange={showTab}>
      <header>
        <TopBar />
        <OpenedBanner />
        <DoubleCountBanner />
      </header>
      <ValueMenu>
        <main className={styles.main}>
          {VIEWS.map(({ id, Content }) => (
            <Tabs.Content key={id} className={styles.view} value={id} tabIndex={-1}>
              {/* A tab that is left stays for one more render, in which it would ask for new figures. */}
              {id === view && <Content />}
            </Tabs.Content>
          ))}
        </main>
      </ValueMenu>
      <StatusBar />
      <NoticeToast />
      <DropZone />
      {overlay === 'sources' && <SourcesDialog />}
      {overlay === 'export' && shown && <ExportDialog useChoices={shown.useExports} />}
      {overlay === 'help' && <HelpDialog />}
      {overlay === 'addServer' && <AddServerDialog />}
      <DisconnectedDialog />
    </Tabs.Root>
  );
}

export const App = () => (
  <QueryClientProvider client={queryClient}>
    <Layout />
    <SideRounds />
  </QueryClientProvider>
);
