/** The MCP clients whose own logs can be read, by the `origin` of their records. */
export const CLIENT_ORIGINS = ['claude-desktop', 'claude-code', 'codex'] as const;
export type ClientOrigin = (typeof CLIENT_ORIGINS)[number];

export const CLIENT_NAMES: Record<ClientOrigin, string> = {
  'claude-desktop': 'Claude Desktop',
  'claude-code': 'Claude Code',
  codex: 'Codex',
};

/** A client's log folders that exist and are not among the sources. */
export interface ClientOffer {
  origin: ClientOrigin;
  folders: string[];
}
