import { createRequire } from 'node:module';
import type { Command } from '@commander-js/extra-typings';
import { builtFile } from '../installation';
import { wholeNumberFrom } from './options';

export function addLspCommand(program: Command): void {
  program
    .command('lsp')
    .description('serve an editor over standard input and output')
    .option('--stdio', 'the only transport, so it may be left out')
    .option('--clientProcessId <pid>', 'end when that process does', wholeNumberFrom(1))
    .action(() => {
      // The server is the extension's own bundle, which reads its transport and its client from the arguments.
      process.argv.push('--stdio', '--plain');
      createRequire(__filename)(builtFile('server.js'));
    });
}
