import type { ComponentChildren } from 'preact';
import type { AuditPart, PartState, RowLink } from '../../server/workspace/reportContents';
import type { ReportAction } from '../../server/lsp/reportState';
import { Button, LinkButton } from '../controls';
import { Note } from '../text';
import { useIsSaved } from './saved';

const REMEDIES = { scan: 'Check Whole File', download: 'Download…', findRules: 'Find Rules' };

export interface Acting {
  act: (action: ReportAction) => void;
}

interface PartProps<Content> extends Acting {
  part: AuditPart;
  state?: PartState<Content>;
  children: (content: Content) => ComponentChildren;
}

/** One of the audit's slow parts, or why it is not there. */
export function Part<Content>({ part, state, act, children }: PartProps<Content>) {
  if (!state) return <Note>Working it out…</Note>;
  const { content, note, remedy, error } = state;
  if (content !== undefined) return <>{children(content)}</>;
  if (error !== undefined)
    return (
      <p class="warning text">
        {error} <LinkButton onClick={() => act({ type: 'retry', part })}>Try again</LinkButton>
      </p>
    );
  return (
    <div class="row">
      <Note>{note}</Note>
      {remedy && <Remedy remedy={remedy} act={act} />}
    </div>
  );
}

export function Remedy({ remedy, act }: Acting & { remedy: keyof typeof REMEDIES }) {
  if (useIsSaved()) return null;
  return <Button onClick={() => act({ type: remedy })}>{REMEDIES[remedy]}</Button>;
}

export function revealing({ row, opening }: Pick<RowLink, 'row' | 'opening'>): ReportAction {
  return { type: 'reveal', row, text: opening };
}

export function textOf({ opening, isCut }: RowLink): string {
  return isCut ? `${opening}…` : opening;
}

/** A row's text, which leads to the row if there is an editor. */
export function RowButton({ link, act }: Acting & { link: RowLink }) {
  if (useIsSaved())
    return (
      <>
        <span class="note">Line {link.line}:</span> <bdi>{textOf(link)}</bdi>
      </>
    );
  return (
    <LinkButton title={`Go to line ${link.line}`} onClick={() => act(revealing(link))}>
      <bdi>{textOf(link)}</bdi>
    </LinkButton>
  );
}
