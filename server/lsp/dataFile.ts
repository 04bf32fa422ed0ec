import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { type DataSet, type Example, parseDataSet } from '../documents/dataSet';
import type { Model } from '../models/model';
import type { ModelSource } from '../models/source';
import { overlaps } from '../text/spans';
import type { Binding } from '../workspace/config';
import { Examiner } from '../workspace/examiner';
import type { Bindings } from './bindings';

/** One version of an open data file, read under its binding. Later edits do not change it. */
export class Snapshot {
  readonly document: TextDocument;
  readonly dataSet: DataSet;
  private examiner?: Examiner;

  constructor(
    live: TextDocument,
    readonly binding: Binding | undefined,
    readonly source: ModelSource | undefined,
  ) {
    this.document = TextDocument.create(live.uri, live.languageId, live.version, live.getText());
    this.dataSet = parseDataSet(live.getText(), URI.parse(live.uri).path, binding);
  }

  isExaminedBy(model: Model): boolean {
    return this.examiner?.model === model;
  }

  examinerFor(model: Model): Examiner {
    if (this.examiner?.model !== model) {
      this.examiner = new Examiner(model, this.dataSet.examples, { labels: this.binding?.labels });
    }
    return this.examiner;
  }

  examplesOnLines(firstLine: number, lastLine: number): Example[] {
    const startOf = (line: number) => this.document.offsetAt({ line, character: 0 });
    const lines = { start: startOf(firstLine), end: startOf(lastLine + 1) };
    return this.dataSet.examples.filter(({ span }) => overlaps(span, lines));
  }
}

/** About a screenful, until the client says what is in view. */
const FIRST_SCREEN = { firstLine: 0, lastLine: 50 };

/** A data file that is open in the editor. */
export class DataFile {
  viewport = FIRST_SCREEN;
  private latest?: { key: string; snapshot: Snapshot };

  constructor(
    readonly live: TextDocument,
    private readonly bindings: Bindings,
  ) {}

  /** Throws if flipword.json cannot be read. */
  isBound(): boolean {
    return this.bindings.of(this.live.uri).source !== undefined;
  }

  /** Parses again only after an edit or a change of binding. Throws if the file or flipword.json cannot be read. */
  snapshot(): Snapshot {
    const { binding, source } = this.bindings.of(this.live.uri);
    const key = JSON.stringify([this.live.version, binding, source]);
    if (this.latest?.key !== key) this.latest = { key, snapshot: new Snapshot(this.live, binding, source) };
    return this.latest.snapshot;
  }
}
