import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { builtFile } from '../installation';
import type { Audited } from './reportAudit';
import type { ReportState } from './reportContents';
import { type Gaps, savedReportOf } from './reportSaved';

/** The editor's own page, with its script, its style sheet and its figures inside it. */
export async function htmlOf(state: ReportState, audited: Audited, gaps: Gaps): Promise<string> {
  // Users' text is only ever in this JSON, and without "<" it can neither end its element nor open a comment.
  const figures = JSON.stringify(await savedReportOf(state, audited, gaps)).replaceAll('<', '\\u003c');
  const script = readFileSync(builtFile('report.js'), 'utf8');
  const style = readFileSync(builtFile('report.css'), 'utf8');
  const policy = [
    "default-src 'none'",
    `script-src ${allowing(script)}`,
    // The UI toolkit tests the browser with an empty style sheet.
    `style-src ${allowing(style)} ${allowing('')}`,
    // For the empty icon, without which a browser asks the server for one.
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta name="color-scheme" content="light dark">
    <link rel="icon" href="data:,">
    <title>Flipword report</title>
    <style>${style}</style>
  </head>
  <body class="saved">
    <p id="no-script">This report needs JavaScript. If this is a preview, download the file and open it in a browser.</p>
    <script type="application/json" id="saved-report">${figures}</script>
    <script>${script}</script>
  </body>
</html>`;
}

function allowing(inline: string): string {
  return `'sha256-${createHash('sha256').update(inline).digest('base64')}'`;
}
