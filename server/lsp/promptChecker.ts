import path from 'node:path';
import type { PromptStudy } from '../analyses/prompts/study';
import { type Example, parseDataSet } from '../documents/dataSet';
import { inFile, readSource } from '../documents/file';
import { readPromptFile } from '../documents/prompts/promptFile';
import type { Prompt, PromptFile } from '../documents/prompts/prompt';
import { badInput } from '../errors';
import { hashOf } from '../installation';
import { Priority, type Scheduling } from '../models/model';
import { isExternal, type ModelSource } from '../models/source';
import { subjectKey } from '../models/storedResults';
import { contains, type Span } from '../text/spans';
import { columnsOf, examinerOptionsOf, findConfig } from '../workspace/config';
import { Examiner, type ExaminerOptions } from '../workspace/examiner';
import {
  bindingOfPrompt,
  casesFileOf,
  isOtherTemplate,
  modelOfPrompt,
  type PromptPlace,
  promptsIn,
  withVariables,
} from '../workspace/promptBinding';
import { type PromptFinding, promptFindingsOf } from '../workspace/promptFindings';
import { type DataFile, orNothing } from './dataFile';
import type { Services } from './services';
import { fileOf } from './uris';

/** A prompt of an open file, as the file and flipword.json now stand. */
export interface BoundPrompt extends Pick<PromptFile, 'notices' | 'models'> {
  place: PromptPlace;
  prompt: Prompt;
  source?: ModelSource;
  options: ExaminerOptions;
  /** The file with its cases, which may be its own. */
  casesFile: string;
  cases: () => Promise<Example[]>;
}

export interface Studied {
  /** All that it depends on. */
  key: string;
  /** What shows without opening a model that it still holds. */
  about: string;
  cases: string;
  study: PromptStudy;
  isDone: boolean;
}

/** Varies the prompts of one open file, and keeps what it has found. */
export class PromptChecker {
  /** The other files that its results depend on. */
  files: string[] = [];
  private readonly studied = new Map<string | undefined, Studied>();

  constructor(
    private readonly file: DataFile,
    private readonly services: Services,
    private readonly onChange: () => void,
  ) {}

  /** For each place that is a prompt, what reads it. They throw if it cannot be read, as this does for flipword.json. */
  private readers(): (() => BoundPrompt[])[] {
    const file = fileOf(this.file.live.uri);
    if (file === undefined) return [];
    const config = findConfig(path.dirname(file));
    if (isOtherTemplate(config, file)) return [];
    const unsaved = this.services.openText.bind(this.services);
    return promptsIn(config, file).map(({ name }) => () => {
      const promptFile = readPromptFile(this.file.live.getText(), file, name);
      const { prompts, notices, models } = promptFile;
      return prompts.map((prompt) => {
        const place = { file, name: prompt.name };
        const binding = bindingOfPrompt(config, place);
        const casesFile = casesFileOf(config, binding, promptFile) ?? file;
        const cases = async () => {
          if (casesFile === file) return this.file.snapshot().examples();
          const columns = withVariables(columnsOf(binding), place, unsaved);
          const text = unsaved(casesFile);
          const { source, fileName } =
            text === undefined ? await readSource(casesFile, columns) : { source: text, fileName: casesFile };
          return inFile(casesFile, () => parseDataSet(source, fileName, columns)).examples;
        };
        const source = modelOfPrompt(config, binding, place, {}, unsaved);
        return {
          place,
          prompt,
          notices,
          models,
          source,
          options: examinerOptionsOf(config, binding),
          casesFile,
          cases,
        };
      });
    });
  }

  /** Those that can be read. The file's diagnostics say what is wrong with any other. */
  readable(): BoundPrompt[] {
    return (orNothing(() => this.readers()) ?? []).flatMap((read) => orNothing(read) ?? []);
  }

  at(selection: Span): BoundPrompt | undefined {
    return this.readable().find(({ prompt }) => contains(prompt.span, selection));
  }

  of(bound: BoundPrompt): Studied | undefined {
    const studied = this.studied.get(bound.place.name);
    return studied?.about === aboutOf(bound) ? studied : undefined;
  }

  findingsOf(bound: BoundPrompt): PromptFinding[] {
    const { prompt, source, options } = bound;
    const { severity } = this.services.settings.diagnostics;
    const study = this.of(bound)?.study;
    const findings = study && source ? promptFindingsOf(prompt, study, source.name, options.ignore) : [];
    return findings.filter(({ code }) => severity[code] !== 'off');
  }

  /** Findings hold only for the cases that they were made on. */
  async forgetOutdated(): Promise<void> {
    for (const bound of this.studied.size > 0 ? this.readable() : []) {
      const known = this.of(bound);
      if (known && known.cases !== keyOf(await bound.cases())) this.studied.delete(bound.place.name);
    }
  }

  /** A server is never asked unbidden: one edit would cost hundreds of calls. */
  async check(signal: AbortSignal): Promise<void> {
    const { background } = this.services;
    const all = this.readers().flatMap((read) => read());
    this.files = all.flatMap(({ casesFile, prompt }) => [casesFile, prompt.written.file]);
    for (const bound of all) {
      const { source } = bound;
      if (
        !source ||
        isExternal(source) ||
        background.obstacleTo(source) ||
        (await bound.cases()).length === 0
      )
        continue;
      await background.whenFree(
        (stop) => this.study(bound, { priority: Priority.visible, signal: stop }),
        signal,
      );
    }
  }

  async study(
    bound: BoundPrompt,
    scheduling: Scheduling,
    onProgress?: (study: PromptStudy) => void,
  ): Promise<PromptStudy> {
    const { registry, language } = this.services;
    const { place, source, options } = bound;
    const cases = await bound.cases();
    if (!source || cases.length === 0)
      throw badInput(
        'This prompt has no test cases. Add some, or name a data file as "cases" in its binding in flipword.json.',
      );
    const examiner = await Examiner.open(await registry.open(source, cases), cases, options);
    const { isMismatch, notice = '' } = examiner.labels;
    if (isMismatch) throw badInput(`${notice} Map them with "labels" in the prompt's binding.`);
    const helpers = language.isOnDisk() ? language : undefined;
    const terms = { ...options, ignore: undefined };
    const casesKey = keyOf(cases);
    const key = hashOf([examiner.model.cacheKey, casesKey, terms, !helpers]);
    const known = this.of(bound);
    if (known?.key === key && known.isDone) return known.study;

    const keep = (study: PromptStudy, isDone = false) => {
      if (scheduling.signal?.aborted) return;
      const last = this.of(bound);
      // A study that starts again goes over known ground first, and its findings should not flicker.
      if (isDone || last?.key !== key || last.study.variations.length <= study.variations.length)
        this.studied.set(place.name, { key, about: aboutOf(bound), cases: casesKey, study, isDone });
      onProgress?.(study);
      this.onChange();
    };
    const study = await examiner.studyPrompt({ ...scheduling, language: helpers, onProgress: keep });
    keep(study, true);
    return study;
  }
}

function aboutOf({ prompt, source, casesFile }: BoundPrompt): string {
  return JSON.stringify([prompt.text, source, casesFile]);
}

function keyOf(cases: Example[]): string {
  return hashOf(cases.map((each) => [subjectKey(each), each.label]));
}
