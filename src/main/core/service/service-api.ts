import type { ExportRequest } from '@shared/contract/queries.ts';
import type { ServiceCalls, ServiceEvent } from '@shared/contract/service.ts';

export interface ServiceOptions {
  /** Opens these files and folders in place of the saved sources. */
  paths?: string[];
  /** Keeps following the sources after they are caught up. */
  live: boolean;
}

export interface ExportOptions {
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

/** What the fronts call. Only `calls` may be passed on to a page, since the rest takes paths. */
export interface Service {
  calls: ServiceCalls;
  /** Returns the function that ends the subscription. */
  subscribe(listener: (event: ServiceEvent) => void): () => void;
  /** Saves files and folders as sources, and shows the saved sources. */
  addSources(paths: string[]): Promise<void>;
  /** Shows files and folders without saving them. */
  openPaths(paths: string[]): Promise<void>;
  /** The file that holds a record. */
  fileOf(id: string): Promise<string>;
  /** The source that would pick up a file written to this path, and so show its records twice. */
  sourceWatching(path: string): Promise<string | undefined>;
  /** Resolves with the number of records. A failed or cancelled export leaves the target as it was. */
  exportToFile(request: ExportRequest, path: string, options?: ExportOptions): Promise<number>;
  close(): Promise<void>;
}
