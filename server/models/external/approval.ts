import { hashOf } from '../../installation';
import type { ExternalSource } from '../source';

/** What a user is asked to approve. */
export interface Proposal {
  /** Changes with anything that would make it another question. */
  id: string;
  model: string;
  /** The file that names the model. */
  namedBy: string;
  /** Such as `run python serve.py in /project`. */
  action: string;
}

export function proposalOf(source: ExternalSource): Proposal {
  const { name, namedBy = '', settings } = source;
  const quotedIfNeeded = (word: string) => (/^[\w./:=@+-]+$/.test(word) ? word : JSON.stringify(word));
  const action =
    source.kind === 'command'
      ? `run ${source.argv.map(quotedIfNeeded).join(' ')} in ${source.folder}`
      : `send your text to ${source.url}${source.kind === 'chat' && source.chatModel ? `, for the model ${source.chatModel}` : ''}`;
  return { id: hashOf([namedBy, action, settings.headers, settings.body]), model: name, namedBy, action };
}
