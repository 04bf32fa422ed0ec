import { capitalised } from '../text/casing';
import { wordsOf } from '../text/words';
import { type Form, inflect, readingsOf } from './inflection';
import { tag } from './tagger';

const ASKING =
  /\b(?:how (?:many|much|long|old|far|large|big|often|tall|high)|what|which|who|whom|whose|when|where|why|how)\b/i;
const AUXILIARY =
  /\b(?:is|are|was|were|do|does|did|has|have|had|can|could|will|would|should|must|may|might)\b/;
const PREPOSITION =
  /(?:^|\s)(?:about|after|against|as|at|before|between|by|during|for|from|in|into|of|on|since|through|to|under|until|with)\s*$/i;
const TENSES: Record<string, Form> = { did: 'past', does: 'third', do: 'base' };
/** What joins such an answer to its sentence. */
const LINKS: Record<string, string> = {
  when: 'in',
  where: 'in',
  why: 'because of',
  how: 'by means of',
  'how long': 'for',
};

/** The word that a question asks with, in lower case: "who", "how many". */
export function askingWordOf(question: string): string | undefined {
  return ASKING.exec(question)?.[0].toLowerCase();
}

/** The sentence that gives `answer` to an English question. Undefined where its form is not clear. */
export async function statementOf(question: string, answer: string): Promise<string | undefined> {
  const text = question.trim().replace(/[\s?.]+$/, '');
  const asking = ASKING.exec(text);
  if (!asking || /[?]/.test(text)) return undefined;
  const word = asking[0].toLowerCase();
  const lead = text.slice(0, asking.index);
  const rest = text.slice(asking.index + word.length).replace(/^['’]s/, ' is');
  const preposition = PREPOSITION.exec(lead)?.[0].trim().toLowerCase();
  const opening = lead.replace(PREPOSITION, '').trim();
  const sentence = (...parts: (string | undefined)[]) =>
    `${capitalised(parts.join(' ').replace(/\s+/g, ' ').trim())}.`;

  const verb = await firstVerbIn(`${lead}${asking[0]}`, rest, !/^(what|which|whose|how m)/.test(word));
  // "What year" goes, but "how many people" keeps its noun.
  const [noun, clause] = [rest.slice(0, verb?.start), rest.slice(verb?.start ?? rest.length)];
  const given = /^(how m|whose)/.test(word) ? `${answer}${word === 'whose' ? "'s" : ''}${noun}` : answer;
  const link =
    preposition ?? LINKS[word] ?? (/^ (year|decade|century|month)\b/.test(noun) ? 'in' : undefined);
  if (!verb) return lead.trim() ? sentence(lead, given) : undefined;
  // A wh-word within the sentence may open a clause of its own, and ask nothing.
  if (opening && !opening.endsWith(',')) return undefined;

  const auxiliary = AUXILIARY.exec(verb.text)?.[0];
  const after = clause.slice(verb.text.length);
  const main = auxiliary ? await mainVerbIn(auxiliary, after) : undefined;
  const isSubject =
    !auxiliary || main?.start === 1 || /^ (not|also|often|in|at|on|to|for|from)\b/.test(after);
  if (isSubject) return link ? undefined : sentence(opening, given, clause);

  const tail = PREPOSITION.test(after) ? given : `${link ?? ''} ${given}`;
  const tense = TENSES[auxiliary];
  if (!main) {
    // "What is it made of?" ends with its predicate, and "What is it?" has none.
    const [kept = ''] =
      (PREPOSITION.test(after) ? / \p{Ll}+ \p{Ll}+$/u : / \p{Ll}+ed$| done$/u).exec(after) ?? [];
    return tense
      ? undefined
      : sentence(opening, after.slice(0, after.length - kept.length), auxiliary, kept, tail);
  }
  const [subject, predicate] = [after.slice(0, main.start), after.slice(main.end)];
  const inflected =
    tense && !subject.endsWith(' not ') && inflect({ lemma: main.text, pos: 'v', form: tense });
  const verbs = inflected || `${auxiliary} ${main.text}`;
  // An object follows its verb, and anything else comes last.
  return link || PREPOSITION.test(after) || !tense
    ? sentence(opening, subject, verbs, predicate, tail)
    : sentence(opening, subject, verbs, given, predicate);
}

async function firstVerbIn(left: string, text: string, mustComeFirst: boolean) {
  const words = wordsOf(text);
  if (mustComeFirst) return words[0];
  for (const word of words) {
    if (AUXILIARY.test(word.text)) return word;
    const { pos, form } = await tag(left + text.slice(0, word.start), word.text, text.slice(word.end));
    const isBeforeAuxiliary = AUXILIARY.test(text.slice(word.end).split(' ', 3).join(' '));
    if (pos === 'v' && form !== 'gerund' && !isBeforeAuxiliary) return word;
  }
  return undefined;
}

/** The verb that `auxiliary` goes with, in the words after it. */
async function mainVerbIn(auxiliary: string, text: string) {
  const wantsBase = !/^(is|are|was|were|has|have|had)$/.test(auxiliary);
  const forms: Form[] = wantsBase ? ['base'] : ['participle', 'past'];
  const candidates = wordsOf(text).filter(
    (word) =>
      /^\p{Ll}/u.test(word.text) &&
      !/\b(the|an?|of|to|that|who|which|his|her|its|their|was|were|being) $|['’]s $|-$/.test(
        text.slice(0, word.start),
      ) &&
      !(auxiliary in TENSES && word.start === 1) &&
      readingsOf(word.text).some(({ pos, form }) => pos === 'v' && forms.includes(form)),
  );
  for (const word of candidates) {
    const { pos } = await tag(
      `What ${auxiliary}${text.slice(0, word.start)}`,
      word.text,
      text.slice(word.end),
    );
    if (pos === 'v' || (word.start === 1 && /^( (when|as|by|to|in|for)\b|$)/.test(text.slice(word.end))))
      return word;
  }
  return wantsBase ? candidates.at(-1) : undefined;
}
