import '../base.css';
import './report.css';
import './audit.css';
import './rules.css';
import './saved.css';
import { render } from 'preact';
import type { ReportAction, ReportPageState } from '../../server/lsp/reportState';
import type { SavedReport } from '../../server/workspace/reportContents';
import { Button } from '../controls';
import { useHost } from '../host';
import { Note } from '../text';
import { ScanProgress } from './progress';
import { ReportView } from './reportView';
import { SavedPage } from './savedPage';

function ReportPage() {
  const [state, send] = useHost<ReportPageState, ReportAction>();
  if (!state) return <Note>Loading the report…</Note>;
  const { file, model, isScanning, report, error } = state;
  return (
    <>
      <header>
        <div class="title">
          <h1>{file}</h1>
          <Button onClick={() => send({ type: 'export' })}>Export as HTML…</Button>
        </div>
        <Note>Model: {model}</Note>
        <ScanProgress
          rows={report.rows}
          isScanning={isScanning}
          hasFailed={!!error}
          onToggle={() => {
            send({ type: isScanning ? 'stop' : 'scan' });
          }}
        />
        {error && (
          <p class="error text" role="alert">
            {error}
          </p>
        )}
      </header>
      <ReportView state={state} act={send} />
    </>
  );
}

// A saved report carries its own figures, and a notice for viewers that block its script.
document.getElementById('no-script')?.remove();
const saved = document.getElementById('saved-report')?.textContent;
render(
  saved ? <SavedPage saved={JSON.parse(saved) as SavedReport} /> : <ReportPage />,
  document.body.appendChild(document.createElement('div')),
);
