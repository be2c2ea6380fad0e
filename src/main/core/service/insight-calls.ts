import { compareVersions } from '../insights/compare-versions.ts';
import { overview } from '../insights/overview.ts';
import { listSessions } from '../insights/session-list.ts';
import { callStanding, toolProfile } from '../insights/tool-profile.ts';
import { toolExtras, toolFigures, toolStats, toolTrends } from '../insights/tool-stats.ts';
import { locateStep, sessionOutline, sessionSteps } from '../insights/waterfall.ts';
import type { Query } from './call-kinds.ts';
import type { RightOfWay } from './right-of-way.ts';

/** The calls behind the Tools and Sessions views. */
export const createInsightCalls = (query: Query, way: RightOfWay) => ({
  toolStats: query(toolStats),
  toolFigures: way.for('rows', query(toolFigures)),
  toolExtras: way.for('count', query(toolExtras)),
  toolTrends: way.for('extras', query(toolTrends)),
  overview: query(overview),
  toolProfile: query(toolProfile),
  compareVersions: way.for('extras', query(compareVersions)),
  callStanding: query(callStanding),
  listSessions: way.for('rows', query(listSessions)),
  sessionOutline: query(sessionOutline),
  sessionSteps: query(sessionSteps),
  locateStep: query(locateStep),
});
