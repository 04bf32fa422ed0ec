import '../base.css';
import './report.css';
import './audit.css';
import { render } from 'preact';
import type { ReportAction, ReportPageState } from '../../server/lsp/reportState';
import { useHost } from '../host';
import { Note } from '../text';
import { ScanProgress } from './progress';
import { ReportView } from './reportView';

function ReportPage() {
  const [state, send] = useHost<ReportPageState, ReportAction>();
  if (!state) return <Note>Loading the report…</Note>;
  const { file, model, isScanning, report, error } = state;
  return (
    <>
      <header>
        <h1>{file}</h1>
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

render(<ReportPage />, document.body.appendChild(document.createElement('div')));
