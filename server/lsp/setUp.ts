import path from 'node:path';
import { readDataSet, readSource } from '../documents/file';
import { isCancellation } from '../errors';
import { proposalOf } from '../models/external/approval';
import { DEMONSTRATION_MODEL, isExternal, SMALL_WRITER } from '../models/source';
import { whyNoModel } from '../workspace/promptBinding';
import type { Bound } from './bindings';
import * as protocol from './protocol';
import { answering } from './requests';
import type { Services } from './services';
import { fileOf } from './uris';

/** Answers the requests by which the user gives a file its model, columns and labels. */
export function handleSetUp(services: Services): void {
  const { connection, checkers, registry, language, bindings, approvals } = services;
  const fileAt = (uri: string) => checkers.get(uri)?.file;
  /** Null if the user declined or cancelled. */
  const changing = async <T>(change: Promise<T>) => {
    try {
      return await change;
    } catch (error) {
      if (isCancellation(error)) return null;
      throw error;
    } finally {
      services.refresh();
    }
  };

  connection.onRequest(
    protocol.FileSetUpRequest,
    answering(({ uri }): protocol.FileSetUp => {
      const { textColumn, labelColumn, pair, columns } = fileAt(uri)?.readable()?.outline ?? {};
      const [prompt] = checkers.get(uri)?.prompts.readable() ?? [];
      return {
        named: bindings.namedModels(uri),
        demonstration: DEMONSTRATION_MODEL,
        ...bindings.modelFacts(uri),
        ...(prompt && { writer: SMALL_WRITER }),
        ...(prompt && !prompt.source && { whyNoModel: whyNoModel(prompt) }),
        ...(labelColumn !== undefined && { ownFit: `fit:${fileOf(uri) ?? ''}` }),
        // Any file with columns has a first, whatever is wrong with its binding.
        columns: columns ?? fileAt(uri)?.readableWith({ textColumn: '1' })?.columns ?? [],
        ...{ textColumn, labelColumn, pair },
      };
    }),
  );

  connection.onRequest(
    protocol.BindRequest,
    answering(async (params) => {
      const { uri, changes } = params;
      const tryOut = async (bound: Bound) => {
        if (changes.textColumn) fileAt(uri)?.readWith(bound.columns);
        if (changes.reference && bound.reference)
          await readDataSet(bound.reference.file, bound.reference.columns);
        if (changes.model && bound.source)
          await registry.open(bound.source, fileAt(uri)?.readableWith(bound.columns)?.examples);
      };
      return (await changing(bindings.bind(params, tryOut))) !== null;
    }),
  );

  const examinerOf = async (uri: string) => {
    const file = fileAt(uri);
    const snapshot = file?.snapshot();
    const source = snapshot?.bound.source;
    return source && file?.examinerFor(await registry.open(source, snapshot.examples()), snapshot);
  };
  connection.onRequest(
    protocol.OpenHelpersRequest,
    answering(() => changing(language.models()).then(() => null)),
  );
  connection.onRequest(
    protocol.OpenModelRequest,
    answering(({ uri }) => changing(examinerOf(uri)).then(() => null)),
  );
  connection.onRequest(
    protocol.LabelsRequest,
    answering(async ({ uri }) => {
      const { notice, choices, isMismatch = false } = (await changing(examinerOf(uri)))?.labels ?? {};
      return notice && choices ? { ...choices, notice, isMismatch } : null;
    }),
  );

  connection.onRequest(
    protocol.ReapproveRequest,
    answering(async ({ uri }) => {
      const { source } = bindings.of(uri);
      if (source && isExternal(source)) await changing(approvals.ask(proposalOf(source)));
      return null;
    }),
  );
  connection.onNotification(protocol.ForgetApprovalsNotification, () => {
    approvals.reset();
    for (const checker of checkers.values()) checker.isScanning = false;
    registry.closeExternalModels();
    services.refresh();
  });

  connection.onRequest(
    protocol.TextViewRequest,
    answering(async ({ uri }) => {
      const { source, fileName } = await readSource(fileOf(uri) ?? '', bindings.of(uri).columns);
      return { text: source, extension: path.extname(fileName) };
    }),
  );
}
