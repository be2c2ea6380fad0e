import { Command } from 'commander';
import { pathOption, type PathOptions } from './arguments.ts';

async function serve({ path, allowTriage = false }: PathOptions & { allowTriage?: boolean }) {
  // Loaded late, since no other command needs the MCP SDK.
  const { serveLogs } = await import('../mcp/server.ts');
  await serveLogs({ paths: path, allowTriage });
}

export const mcpCommand = () =>
  new Command('mcp')
    .description('let a coding agent query the logs: an MCP server on stdio')
    .addOption(pathOption())
    .option('--allow-triage', 'also let it set the status of an item')
    .addHelpText('after', '\nExample:\n  claude mcp add tooltrail -- tooltrail mcp --allow-triage')
    .action(serve);
