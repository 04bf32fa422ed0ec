import type { Message } from '../../text/messages';
import type { Subject } from '../model';
import type { OpenPrompt } from './address';

/** A change to a prompt that is tried on its cases. */
export interface Rewording {
  /** In place of the template's text. */
  text?: string;
  /** Of the turns that it renders, those to send, in their order. */
  turns?: (messages: Message[]) => Message[];
}

/** What the model is sent when `text` stands in for the case's own. */
export function conversationOf(
  { prompt, defaults }: OpenPrompt,
  text: string,
  { field = 'text', fields, values }: Partial<Subject> = {},
  { text: template = prompt.text, turns = (messages) => messages }: Rewording = {},
): Message[] {
  const given = { ...defaults?.values, ...values, ...fields, [field]: text };
  if (prompt.variables.includes(field)) return turns(prompt.render(template, given));
  // The text goes to the one variable that has no value, whatever its name.
  const [variable] = [...prompt.required, ...prompt.variables].filter((name) => !Object.hasOwn(given, name));
  if (variable !== undefined) return turns(prompt.render(template, { ...given, [variable]: text }));

  const messages = prompt.render(template, given);
  const opening =
    messages.length === 1 ? messages.map(({ content }): Message => ({ role: 'system', content })) : messages;
  return turns([...opening, { role: 'user', content: text }]);
}
