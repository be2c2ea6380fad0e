import type { ServiceCalls } from '@shared/contract/service.ts';
import { countNewer, countRecords, countSlower, facets, suggestValues } from '../store/count-queries.ts';
import { countExtract } from '../store/export-queries.ts';
import { histogram } from '../store/histogram-query.ts';
import { findFailure, listRecords, locateRecord } from '../store/list-queries.ts';
import { findDoubledServers } from '../store/overlap-query.ts';
import type { QueryContext } from '../store/query-context.ts';
import { serversByFile } from '../store/source-queries.ts';
import { command, queryOn } from './call-kinds.ts';
import { addClients, findClients } from './clients.ts';
import { defaultLogFolders } from './folders.ts';
import { createInsightCalls } from './insight-calls.ts';
import { getRecord } from './read-record.ts';
import { RightOfWay } from './right-of-way.ts';
import { unpackSamples } from './samples.ts';
import { describeSource } from './source-report.ts';
import { createTriageCalls } from './triage-calls.ts';
import type { UserData } from './user-data.ts';
import type { Workspace } from './workspace.ts';
import type { Workspaces } from './workspaces.ts';

async function describeSources(context: QueryContext, _: unknown, { ingestion, store }: Workspace) {
  const rows = await serversByFile(context);
  return ingestion.sources.map((source) => describeSource(source, store.files, rows));
}

export function createCalls(
  workspaces: Workspaces,
  userData: UserData,
  status: ServiceCalls['status'],
): ServiceCalls {
  const query = queryOn(workspaces);
  const way = new RightOfWay();
  const { settings } = userData;

  return {
    status,
    ...createInsightCalls(query, way),
    ...createTriageCalls(query, userData, way),
    listRecords: way.for('rows', query(listRecords)),
    locateRecord: query((context, { scope, sort, id }) => locateRecord(context, scope, sort, id)),
    findFailure: query(findFailure),
    countRecords: way.for(
      'count',
      query((context, { scope }) => countRecords(context, scope)),
    ),
    countNewer: query((context, { scope }) => countNewer(context, scope)),
    countExport: query(countExtract),
    countSlower: way.for('extras', query(countSlower)),
    facets: way.for('extras', query(facets)),
    histogram: way.for('extras', query(histogram)),
    suggestValues: query(suggestValues),
    getRecord: query(getRecord),
    findDoubledServers: way.for('extras', query(findDoubledServers)),
    findClients: () => findClients(settings),
    addClients: command(({ origins }) => addClients(settings, origins)),
    describeSources: query(describeSources),
    listProblems: query((context, { offset, limit }, { problems }) => problems.page(context, offset, limit)),
    removeSource: command(({ path }) => {
      const { openedPaths } = workspaces;
      return openedPaths
        ? workspaces.show(openedPaths.filter((opened) => opened !== path))
        : settings.setSources([path], false);
    }),
    restoreDefaultSources: command(() => settings.setSources(defaultLogFolders(), true)),
    openSamples: command(async () => workspaces.show([await unpackSamples()])),
    closeOpenedPaths: command(() => workspaces.show()),
    getSettings: () => Promise.resolve(settings.settings),
    setPreferences: command((preferences) => settings.setPreferences(preferences)),
    saveFilter: command(({ name, filter }) => settings.setFilter(name, filter)),
    deleteFilter: command(({ name }) => settings.setFilter(name, null)),
  };
}
