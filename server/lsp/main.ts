import { createConnection } from 'vscode-languageserver/node';
import { servePlainly } from './plain/server';
import { serve } from './server';

// `flipword lsp` passes this for editors that know only the standard protocol.
(process.argv.includes('--plain') ? servePlainly : serve)(createConnection());
