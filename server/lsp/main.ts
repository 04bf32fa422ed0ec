import { createConnection } from 'vscode-languageserver/node';
import { LanguageServer } from './server';

new LanguageServer(createConnection()).listen();
