import { messageOf } from '../errors';
import { hashOf } from '../installation';
import { PLANS } from '../workspace/reportAudit';
import type { PartState } from '../workspace/reportContents';
import { auditedOf } from './auditParts';
import { AuditRequest, OpenFlagModelsRequest } from './auditProtocol';
import type { Checker } from './checker';
import { downloadFlagModels } from './panelFlags';
import { answering, signalOf } from './requests';
import type { Services } from './services';

/** Answers the requests for the report's slow parts. The client keeps each, and its stamp says if it still holds. */
export function handleAudit(services: Services, checkerOf: (uri: string) => Checker): void {
  const { connection, registry, background } = services;

  connection.onRequest(
    AuditRequest,
    answering(async ({ uri, part, stamp: known, ...choices }, token) => {
      const checker = checkerOf(uri);
      await checker.file.whenWorthReading();
      const snapshot = checker.file.snapshot();
      const signal = signalOf(token);
      const changed = (state: Omit<PartState<never>, 'stamp'>) => {
        const stamp = hashOf([state]);
        return stamp === known ? null : { ...state, stamp };
      };
      if (background.activity !== 'on')
        return known ? null : changed({ note: 'Checking is paused.', remedy: 'scan' });

      let state: PartState<unknown> | null;
      let stamp = '';
      try {
        const audited = auditedOf(checker, registry, choices, signal);
        const plan = await PLANS[part](audited);
        if ('note' in plan) return changed(plan);
        stamp = hashOf([audited.corpus.fingerprint, snapshot.version, plan.inputs]);
        state = stamp === known ? null : { stamp, content: await plan.work() };
      } catch (error) {
        signal.throwIfAborted();
        // With its stamp, a part that fails is not tried again at every refresh.
        state = stamp ? { stamp, error: messageOf(error) } : changed({ error: messageOf(error) });
      }
      // After an edit, its places may be other rows'. The edit brings a status, and the client asks again.
      return checker.file.live.version === snapshot.version ? state : null;
    }),
  );

  connection.onRequest(
    OpenFlagModelsRequest,
    answering(async () => {
      await downloadFlagModels(registry).finally(services.refresh.bind(services));
      return null;
    }),
  );
}
