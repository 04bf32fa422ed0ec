import type { Message } from '../../text/messages';
import { shortName } from '../../text/excerpts';

const MAX_DROPPED = 6;

export interface TurnChange {
  kind: 'dropped-turn' | 'turn-order' | 'example-order';
  title: string;
  turns: (messages: Message[]) => Message[];
}

/** Changes to all that a chat says before the turn that is answered. `messages` are those of one case. */
export function turnChangesOf(messages: Message[], areExamples: boolean): TurnChange[] {
  const changing = (change: (earlier: Message[][]) => Message[][]) => (all: Message[]) => {
    const last = all.findLastIndex(({ role }) => role === 'user');
    return [...change(exchangesOf(all.slice(0, last))).flat(), ...all.slice(last)];
  };
  const earlier = exchangesOf(
    messages.slice(
      0,
      Math.max(
        0,
        messages.findLastIndex(({ role }) => role === 'user'),
      ),
    ),
  );
  const isSystem = ([first]: Message[]) => first?.role === 'system';
  const dropped = earlier.slice(0, MAX_DROPPED).map(([first], index): TurnChange => ({
    kind: 'dropped-turn',
    title: `Without the ${first?.role === 'system' ? 'system message' : 'exchange'} "${shortName(first?.content.trim() ?? '')}"`,
    turns: changing((all) => all.toSpliced(index, 1)),
  }));
  const reversed: TurnChange = {
    kind: areExamples ? 'example-order' : 'turn-order',
    title: `${areExamples ? 'Examples' : 'Earlier exchanges'} in reverse`,
    turns: changing((all) => [...all.filter(isSystem), ...all.filter((each) => !isSystem(each)).reverse()]),
  };
  return earlier.filter((each) => !isSystem(each)).length > 1 ? [reversed, ...dropped] : dropped;
}

/** A turn with the replies to it. They move together, since many models insist that roles alternate. */
function exchangesOf(messages: Message[]): Message[][] {
  const exchanges: Message[][] = [];
  for (const message of messages) {
    const last = exchanges.at(-1);
    if (message.role === 'assistant' && last?.[0]?.role === 'user') last.push(message);
    else exchanges.push([message]);
  }
  return exchanges;
}
