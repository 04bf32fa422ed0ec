import { useEffect, useState } from 'preact/hooks';
import type { ReportAction, ReportChoices } from '../../server/lsp/reportState';
import { plural } from '../../server/numbers';
import type { SavedReport } from '../../server/workspace/reportContents';
import { Note } from '../text';
import { ReportView } from './reportView';
import { isSample, IsSaved } from './saved';
import { countOf } from './wording';

/** The report outside the editor. It keeps the reader's choices itself. */
export function SavedPage({ saved }: { saved: SavedReport }) {
  const { file, model, report, audit, negatives, caveats, version } = saved;
  const [choices, setChoices] = useState<ReportChoices>({ tab: 'model' });
  useEffect(() => {
    document.title = `${file}: Flipword report`;
  }, []);
  const act = (action: ReportAction) => {
    if (action.type === 'tab') setChoices({ ...choices, tab: action.tab });
    if (action.type === 'label') setChoices({ ...choices, label: action.label });
  };
  const chosen = audit.map?.content?.labels.findIndex((label) => label === choices.label) ?? -1;
  return (
    <IsSaved.Provider value={true}>
      <header>
        <h1>{file}</h1>
        <Note>Model: {model}</Note>
        <p>{[coverageOf(report.rows), ...caveats].join(' ')}</p>
      </header>
      <ReportView
        state={{ ...saved, choices, audit: { ...audit, negatives: negatives[chosen] } }}
        act={act}
      />
      <footer class="note">Made with Flipword {version}.</footer>
    </IsSaved.Provider>
  );
}

function coverageOf(rows: SavedReport['report']['rows']): string {
  const { total, predicted, complete } = rows;
  if (complete >= total) return `Checked ${plural(total, 'row')}.`;
  return isSample(rows)
    ? `Checked a sample: ${countOf(complete, total, 'row')}.`
    : `The check was not finished: it predicted ${countOf(predicted, total, 'row')}, and attacked a sample of ${complete.toLocaleString('en')}.`;
}
