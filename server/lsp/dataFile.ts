import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { type DataSet, type Example, parseDataSet } from '../documents/dataSet';
import type { Model } from '../models/model';
import type { ModelSource } from '../models/source';
import { overlaps } from '../text/spans';
import { Examiner } from '../workspace/examiner';
import type { Bindings, Bound } from './bindings';

/** One version of an open data file, read under its binding. Later edits do not change it. */
export class Snapshot {
  readonly document: TextDocument;
  readonly dataSet: DataSet;
  readonly source: ModelSource | undefined;
  private examiner?: { modelKey: string; opening: Promise<Examiner> };

  constructor(
    live: TextDocument,
    readonly bound: Bound,
  ) {
    this.source = bound.source;
    this.document = TextDocument.create(live.uri, live.languageId, live.version, live.getText());
    this.dataSet = parseDataSet(live.getText(), URI.parse(live.uri).path, bound.columns);
  }

  isExaminedBy(model: Model): boolean {
    return this.examiner?.modelKey === model.cacheKey;
  }

  examinerFor(model: Model): Promise<Examiner> {
    if (this.examiner?.modelKey === model.cacheKey) return this.examiner.opening;
    const opening = Examiner.open(model, this.dataSet.examples, this.bound.options);
    opening.catch(() => (this.examiner = undefined));
    this.examiner = { modelKey: model.cacheKey, opening };
    return opening;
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
    const bound = this.bindings.of(this.live.uri);
    const key = JSON.stringify([this.live.version, bound]);
    if (this.latest?.key !== key) this.latest = { key, snapshot: new Snapshot(this.live, bound) };
    return this.latest.snapshot;
  }
}
