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
  opened: OpenPrompt,
  text: string,
  { field = 'text', fields, values }: Partial<Subject> = {},
  { text: template = opened.prompt.text, turns = (messages) => messages }: Rewording = {},
): Message[] {
  const { prompt } = opened;
  const given = { ...values, ...fields, [field]: text };
  const variable = variableFor(opened, field, given);
  if (variable !== undefined) return turns(prompt.render(template, { ...given, [variable]: text }));

  const messages = prompt.render(template, given);
  const opening =
    messages.length === 1 ? messages.map(({ content }): Message => ({ role: 'system', content })) : messages;
  return turns([...opening, { role: 'user', content: text }]);
}

/** The variable that takes the text of the column `field`. Without one, the text follows the prompt as a user's turn. */
export function variableFor(
  { prompt: { variables, required }, defaults }: OpenPrompt,
  field: string,
  given: object = {},
): string | undefined {
  if (variables.includes(field)) return field;
  const withDefaults = variables.filter((name) => Object.hasOwn(defaults?.values ?? {}, name));
  // In code, a name in capitals is another constant, and no place for a case.
  const [open, another] = (required.length > 0 ? required : withDefaults).filter(
    (name) => !Object.hasOwn(given, name) && !/^[A-Z\d]+(_[A-Z\d]+)+$/.test(name),
  );
  return required.length === 0 && another !== undefined ? undefined : open;
}
