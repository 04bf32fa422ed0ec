import { randomInt } from 'node:crypto';
import type { Message } from '../../text/messages';
import { spansOf } from '../../text/spans';
import { type Language, TemplateFault, Uses } from './languages/language';

type Role = Message['role'];

const ROLES = new Map<string, Role>([
  ['system', 'system'],
  ['developer', 'system'],
  ['user', 'user'],
  ['function', 'user'],
  ['tool', 'user'],
  ['assistant', 'assistant'],
  ['model', 'assistant'],
]);

/** Goes on both sides of a role's name in a filled template. No value can guess it, and no change of case alters it. */
const FENCE = `\uE000${randomInt(2 ** 47)}\uE000`;

export function roleOf(name: string): Role | undefined {
  return ROLES.get(name.toLowerCase());
}

export function roleMark(name: string): string {
  return FENCE + name + FENCE;
}

/** The turns of a filled template. Empty ones are dropped. */
export function messagesIn(filled: string, firstRole: Role): Message[] {
  let last: Message = { role: firstRole, content: '' };
  const messages = [last];
  filled.split(FENCE).forEach((piece, index) => {
    const role = index % 2 === 1 && roleOf(/^[\s#]*(\w+)\s*(?:\[.*\]\s*)?:?\s*$/.exec(piece)?.[1] ?? '');
    if (role) messages.push((last = { role, content: '' }));
    else last.content += piece;
  });
  return messages.filter(({ content }) => content.trim());
}

const LOGIC = String.raw`(?:[ \t]*(?:\{%[^%\n]*%\}|\{\{[#/^][^{}\n]*\}\}))*`;
/** A role that the author takes from the data, as in `{{turn.role}}:`. */
const GIVEN_ROLE = String.raw`\{\{[^{}\n]{0,80}(?:role|speaker|sender)[^{}\n]{0,80}\}\}`;
const ROLE_LINE = new RegExp(
  String.raw`^(${LOGIC})([ \t]*(?:#[ \t]*)?(?:system|developer|user|function|assistant|${GIVEN_ROLE})(?:\[[^\]\n]*\])?[ \t]*:)(${LOGIC}[ \t]*)$`,
  'gim',
);

/** Prompty's turns, each after a line such as `user:`. They are found before the values go in. */
export function withRoleLines({ syntaxOf, compile }: Language): Language {
  return {
    syntaxOf: (text) => [
      ...syntaxOf(text),
      // A mark is one only while it has its line to itself.
      ...spansOf(text, ROLE_LINE).map(({ start, end }) => ({
        start: Math.max(0, start - 1),
        end: Math.min(text.length, end + 1),
      })),
    ],
    compile(text) {
      try {
        return compile(text.replace(ROLE_LINE, `$1${roleMark('$2')}$3`));
      } catch (error) {
        // This gives the same fault, at its place in the text as it is written.
        compile(text);
        throw error;
      }
    },
  };
}

export const HEADING = /\n?⟦(system|user|assistant)⟧\n/g;

export function headingOf(role: Role, isFirst: boolean): string {
  return `${isFirst ? '' : '\n'}⟦${role}⟧\n`;
}

/** A list of messages as one text, each under a heading. Each is a template of its own. */
export function withHeadings({ syntaxOf, compile }: Language): Language {
  const partsOf = (text: string) => {
    const headings = [...text.matchAll(HEADING)];
    return [undefined, ...headings].map((heading, index) => {
      const start = heading ? heading.index + heading[0].length : 0;
      return { role: heading?.[1] ?? 'user', start, text: text.slice(start, headings[index]?.index) };
    });
  };
  return {
    syntaxOf: (text) => [
      ...spansOf(text, HEADING),
      ...partsOf(text).flatMap((part) =>
        syntaxOf(part.text).map(({ start, end }) => ({ start: part.start + start, end: part.start + end })),
      ),
    ],
    compile(text) {
      const uses = new Uses();
      const parts = partsOf(text).map((part) => {
        try {
          const { variables, required, fill } = compile(part.text);
          for (const name of variables) uses.add(name, required.includes(name));
          return { mark: roleMark(part.role), fill };
        } catch (error) {
          throw error instanceof TemplateFault
            ? new TemplateFault(part.start + error.offset, error.reason)
            : error;
        }
      });
      return { ...uses.names, fill: (values) => parts.map(({ mark, fill }) => mark + fill(values)).join('') };
    },
  };
}
